---- MODULE Integers ----
\* The natural numbers, and the negative integers.
EXTENDS Naturals

\* The set of all integers.
Int == NativeInt
\* The negative of a.
-. a == NativeNegate(a)
====
