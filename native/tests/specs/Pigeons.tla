---- MODULE Pigeons ----
\* Two pigeons always share a hole, and no SAT solver lives to show it.
EXTENDS Naturals
VARIABLE hole
Birds == 1..21
Holes == 1..20
TypeOK == hole \in [Birds -> Holes]
Init == hole = [b \in Birds |-> 1]
Next == \E b \in Birds, h \in Holes : hole' = [hole EXCEPT ![b] = h]
Shared == \E b, c \in Birds : b < c /\ hole[b] = hole[c]
====
