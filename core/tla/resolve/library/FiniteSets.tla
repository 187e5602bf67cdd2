---- MODULE FiniteSets ----
IsFiniteSet(S) == NativeIsFiniteSet(S)
Cardinality(S) == NativeCardinality(S)
====
