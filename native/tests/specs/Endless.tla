---- MODULE Endless ----
\* Never runs out of states, and has wide levels that keep every thread busy.
EXTENDS Naturals, TLC
VARIABLES a, b, c, d
Init == a = 0 /\ b = 0 /\ c = 0 /\ d = 0 /\ PrintT("started")
Next == \E i, j, k, l \in 0..1 : a' = a + i /\ b' = b + j /\ c' = c + k /\ d' = d + l
====
