---- MODULE Claims ----
EXTENDS Integers
CONSTANT K
ASSUME Positive == K \in Nat /\ K > 0
THEOREM NotZero == K # 0 BY Positive
THEOREM Unproved == K = K + 1
THEOREM Steady == K' = K OBVIOUS
====
