---- MODULE Counter ----
EXTENDS Naturals
CONSTANT Top
VARIABLE n
Init == n = 0
Up == n < Top /\ n' = n + 1
====
