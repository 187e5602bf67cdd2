---- MODULE Tally ----
\* Has no invariant about types, and only a constraint ends its counting.
EXTENDS Naturals
VARIABLES sent, received
Init == sent = 0 /\ received = 0
Send == sent' = sent + 1 /\ UNCHANGED received
Receive == received < sent /\ received' = received + 1 /\ UNCHANGED sent
Next == Send \/ Receive
Few == sent <= 5
Causal == received <= sent
====
