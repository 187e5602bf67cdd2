---- MODULE Clash ----
\* Its variable is a number, and is then taken for a set.
EXTENDS Naturals
VARIABLE n
Init == n = 0
Next == n' = n \cup {1}
====
