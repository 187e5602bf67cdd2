----------------------------- MODULE RingBuffer -----------------------------
(* A queue in a fixed array, with two indices that wrap around. We check   *)
(* that it refines Fifo: seen through Contents, each of its steps is a     *)
(* step of Fifo, or changes nothing.                                       *)
(*                                                                         *)
(* One slot always stays free. Remove the guard of Write to see why.       *)
EXTENDS Naturals

CONSTANTS Items, Slots

VARIABLES
    array,
    front,      \* the slot of the oldest item
    back,       \* the slot that is written next
    written     \* whether that slot has an item that is not published yet

vars == <<array, front, back, written>>

Wrap(i) == i % Slots

Init == /\ array \in [0..(Slots - 1) -> Items]      \* any old rubbish
        /\ front = 0 /\ back = 0 /\ written = FALSE

Write(x) == /\ Wrap(back + 1) # front
            /\ array' = [array EXCEPT ![back] = x]
            /\ written' = TRUE
            /\ UNCHANGED <<front, back>>

Publish == /\ written
           /\ back' = Wrap(back + 1)
           /\ written' = FALSE
           /\ UNCHANGED <<array, front>>

Consume == /\ front # back
           /\ front' = Wrap(front + 1)
           /\ UNCHANGED <<array, back, written>>

Next == Publish \/ Consume \/ \E x \in Items : Write(x)

Spec == Init /\ [][Next]_vars

\* The refinement mapping: the queue that this state stands for.
Contents == [i \in 1..Wrap(back + Slots - front) |-> array[Wrap(front + i - 1)]]

Abstract == INSTANCE Fifo WITH queue <- Contents, Capacity <- Slots - 1

BehavesLikeFifo == Abstract!Spec
=============================================================================
