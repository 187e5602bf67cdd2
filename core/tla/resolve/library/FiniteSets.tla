---- MODULE FiniteSets ----
\* The size of a set.

\* Whether S has finitely many elements.
IsFiniteSet(S) == NativeIsFiniteSet(S)
\* The number of elements of the finite set S.
Cardinality(S) == NativeCardinality(S)
====
