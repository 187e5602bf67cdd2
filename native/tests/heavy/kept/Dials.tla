---- MODULE Dials ----
\* The checkpoints beside this file were made from it, so it must not change.
EXTENDS Naturals, TLC
CONSTANTS N, Hands
VARIABLES dial, last
Init == dial = [h \in Hands |-> 0] /\ last = {}
Turn(h) ==
    /\ \E to \in {dial[h] + 1, 3 * dial[h]} : dial' = [dial EXCEPT ![h] = to % N]
    /\ last' = {[hand |-> h, parity |-> <<"is", ToString(dial'[h] % 2), 2^62>>]}
Next == \E h \in Hands : Turn(h)
Spec == Init /\ [][Next]_<<dial, last>> /\ WF_<<dial, last>>(Next)
Short == \E h \in Hands : dial[h] # N - 1
Returns == []<>Short
Settles == <>[]Short
====
