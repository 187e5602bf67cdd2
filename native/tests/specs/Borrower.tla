---- MODULE Borrower ----
\* Needs the folder lib as a library.
EXTENDS Wheel
VARIABLE n
Init == n = 0
Next == n' = Turn(n)
====
