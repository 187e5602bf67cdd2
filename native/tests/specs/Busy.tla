---- MODULE Busy ----
\* One wide level of states, each of which takes real work.
EXTENDS Naturals
VARIABLE n
Init == n \in 1..10000
Next == n' = n /\ \A i \in n..(n + 10000) : i + n > 0
====
