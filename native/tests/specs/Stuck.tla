---- MODULE Stuck ----
\* Spends minutes on its one state.
EXTENDS Naturals, TLC
VARIABLE n
Init == n = 0 /\ PrintT("started")
Next == n' = n /\ \A i, j \in 0..1000000000 : i + j + n >= 0
====
