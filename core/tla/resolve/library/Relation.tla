---- MODULE Relation ----
\* Properties of a relation on S, given as an operator op or as a function R from pairs to booleans.
EXTENDS Naturals, FiniteSets

LOCAL Compares(op(_, _), S) == \A a \in S : \A b \in S \ {a} : op(a, b) \/ op(b, a)

IsReflexiveUnder(op(_, _), S) == \A a \in S : op(a, a)
IsIrreflexiveUnder(op(_, _), S) == ~\E a \in S : op(a, a)
IsSymmetricUnder(op(_, _), S) == \A a, b \in S : op(a, b) => op(b, a)
IsAntiSymmetricUnder(op(_, _), S) == \A a \in S : \A b \in S \ {a} : op(a, b) => ~op(b, a)
IsAsymmetricUnder(op(_, _), S) == \A a, b \in S : op(a, b) => ~op(b, a)
IsTransitiveUnder(op(_, _), S) == \A a, b \in S : op(a, b) => \A c \in S : op(b, c) => op(a, c)
IsStrictlyPartiallyOrderedUnder(op(_, _), S) == IsAsymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
IsPartiallyOrderedUnder(op(_, _), S) == IsReflexiveUnder(op, S) /\ IsAntiSymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
IsStrictlyTotallyOrderedUnder(op(_, _), S) == IsStrictlyPartiallyOrderedUnder(op, S) /\ Compares(op, S)
IsTotallyOrderedUnder(op(_, _), S) == IsPartiallyOrderedUnder(op, S) /\ Compares(op, S)

IsReflexive(R, S) == IsReflexiveUnder(LAMBDA a, b : R[a, b], S)
IsIrreflexive(R, S) == IsIrreflexiveUnder(LAMBDA a, b : R[a, b], S)
IsSymmetric(R, S) == IsSymmetricUnder(LAMBDA a, b : R[a, b], S)
IsAntiSymmetric(R, S) == IsAntiSymmetricUnder(LAMBDA a, b : R[a, b], S)
IsAsymmetric(R, S) == IsAsymmetricUnder(LAMBDA a, b : R[a, b], S)
IsTransitive(R, S) == IsTransitiveUnder(LAMBDA a, b : R[a, b], S)
IsStrictlyPartiallyOrdered(R, S) == IsStrictlyPartiallyOrderedUnder(LAMBDA a, b : R[a, b], S)
IsPartiallyOrdered(R, S) == IsPartiallyOrderedUnder(LAMBDA a, b : R[a, b], S)
IsStrictlyTotallyOrdered(R, S) == IsStrictlyTotallyOrderedUnder(LAMBDA a, b : R[a, b], S)
IsTotallyOrdered(R, S) == IsTotallyOrderedUnder(LAMBDA a, b : R[a, b], S)

\* For each element, all that it leads to in one or more steps. Each element in turn becomes a possible stop on the way.
LOCAL Beyond(R, S) ==
    LET Allow(stop, known) == [a \in S |-> IF stop \in known[a] THEN known[a] \cup known[stop] ELSE known[a]]
    IN  NativeFold(Allow, [a \in S |-> {b \in S : R[a, b]}], S)

TransitiveClosure(R, S) == LET beyond == Beyond(R, S) IN [a, b \in S |-> b \in beyond[a]]
ReflexiveTransitiveClosure(R, S) == LET beyond == Beyond(R, S) IN [a, b \in S |-> b = a \/ b \in beyond[a]]
IsConnected(R, S) == LET beyond == Beyond(R, S) IN \A a \in S : S \ {a} \subseteq beyond[a]
====
