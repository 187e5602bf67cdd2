----------------------------- MODULE TicketLock -----------------------------
(* A lock that works like a shop counter: draw a number, and wait until it *)
(* is called. Numbers wrap around, which is safe as long as there are as   *)
(* many numbers as threads. Try `--constant Numbers=2`.                    *)
EXTENDS Naturals, FiniteSets

CONSTANTS Threads, Numbers

VARIABLES
    dispenser,  \* the number that is drawn next
    called,     \* the number whose turn it is
    thread      \* what each thread is doing, and the number that it holds

vars == <<dispenser, called, thread>>

Number   == 0..(Numbers - 1)
After(n) == (n + 1) % Numbers
Idle     == [phase |-> "idle", number |-> 0]

TypeOK == /\ dispenser \in Number /\ called \in Number
          /\ thread \in [Threads -> [phase : {"idle", "waiting", "inside"},
                                     number : Number]]

Init == dispenser = 0 /\ called = 0 /\ thread = [t \in Threads |-> Idle]

Draw(t) == /\ thread[t].phase = "idle"
           /\ thread' = [thread EXCEPT ![t].phase = "waiting",
                                       ![t].number = dispenser]
           /\ dispenser' = After(dispenser) /\ UNCHANGED called

Enter(t) == /\ thread[t] = [phase |-> "waiting", number |-> called]
            /\ thread' = [thread EXCEPT ![t].phase = "inside"]
            /\ UNCHANGED <<dispenser, called>>

Leave(t) == /\ thread[t].phase = "inside"
            /\ thread' = [thread EXCEPT ![t] = Idle]
            /\ called' = After(called)
            /\ UNCHANGED dispenser

Next == \E t \in Threads : Draw(t) \/ Enter(t) \/ Leave(t)

Spec == Init /\ [][Next]_vars

AtMostOneInside ==
    Cardinality({t \in Threads : thread[t].phase = "inside"}) <= 1
=============================================================================
