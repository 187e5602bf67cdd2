-------------------------------- MODULE Fifo --------------------------------
(* What a bounded queue does, with no word on how. RingBuffer implements   *)
(* it.                                                                     *)
EXTENDS Naturals, Sequences

CONSTANTS Items, Capacity

VARIABLE queue

Init == queue = <<>>

Push(x) == Len(queue) < Capacity /\ queue' = Append(queue, x)
Pop     == queue # <<>> /\ queue' = Tail(queue)

Next == Pop \/ \E x \in Items : Push(x)

Spec == Init /\ [][Next]_queue
=============================================================================
