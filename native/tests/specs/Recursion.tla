---- MODULE Recursion ----
\* Recurses without end, once the search is wide enough to run on every thread.
EXTENDS Naturals
VARIABLE n
RECURSIVE Climb(_)
Climb(k) == 1 + Climb(k + 1)
Init == n \in 1..5000
Next == n' = IF n > 4000 THEN Climb(n) ELSE n
====
