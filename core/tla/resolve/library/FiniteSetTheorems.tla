---- MODULE FiniteSetTheorems ----
\* Finite sets and their cardinalities. Statements only.
EXTENDS FiniteSets, Integers, Functions, WellFoundedInduction

FiniteSubsetsOf(S) == {part \in SUBSET S : IsFiniteSet(part)}
StrictSubsetOrdering(S) == OpToRel(LAMBDA A, B : A # B /\ A \subseteq B, SUBSET S)

LOCAL HasSize(A, n) == IsFiniteSet(A) /\ Cardinality(A) = n
LOCAL AtMost(A, n) == IsFiniteSet(A) /\ Cardinality(A) <= n
LOCAL SameSize(A, B) == Cardinality(A) = Cardinality(B)

THEOREM FS_NatSurjection == \A A : (\E size \in Nat : ExistsSurjection(1..size, A)) <=> IsFiniteSet(A)
THEOREM FS_NatBijection == \A A : (\E size \in Nat : ExistsBijection(1..size, A)) <=> IsFiniteSet(A)
THEOREM FS_CountingElements == \A A : \A size \in Nat : ExistsBijection(1..size, A) => Cardinality(A) = size
THEOREM FS_SurjCardinalityBound == \A A : \A size \in Nat : ExistsSurjection(1..size, A) => Cardinality(A) <= size
THEOREM FS_CardinalityType ==
    \A A : IsFiniteSet(A) => \E size \in Nat : Cardinality(A) = size /\ ExistsBijection(1..size, A)

THEOREM FS_Bijection == \A A, B : IsFiniteSet(A) /\ ExistsBijection(A, B) => HasSize(B, Cardinality(A))
THEOREM FS_SameCardinalityBij == \A A, B : IsFiniteSet(A) /\ HasSize(B, Cardinality(A)) => ExistsBijection(A, B)
THEOREM FS_SurjSameCardinalityImpliesInj ==
    \A A, B : HasSize(A, Cardinality(B)) => Surjection(A, B) \subseteq Injection(A, B)
THEOREM FS_Surjection ==
    \A A, B : IsFiniteSet(A) =>
        \A u \in Surjection(A, B) : AtMost(B, Cardinality(A)) /\ (u \in Injection(A, B) <=> SameSize(A, B))
THEOREM FS_Injection ==
    \A A, B : IsFiniteSet(B) =>
        \A u \in Injection(A, B) : AtMost(A, Cardinality(B)) /\ (u \in Surjection(A, B) <=> SameSize(A, B))
THEOREM FS_Image == ASSUME NEW F(_) PROVE \A A : IsFiniteSet(A) => AtMost({F(a) : a \in A}, Cardinality(A))
THEOREM FS_PigeonHole ==
    \A A, B : IsFiniteSet(A) /\ IsFiniteSet(B) /\ Cardinality(A) > Cardinality(B) =>
        \A u \in [A -> B] : \E a \in A : \E b \in A \ {a} : u[a] = u[b]

THEOREM FS_EmptySet == \A A : HasSize(A, 0) <=> A = {}
THEOREM FS_Singleton == \A A : HasSize(A, 1) <=> \E a : A = {a}
THEOREM FS_AddElement == \A A, a : IsFiniteSet(A) => HasSize(A \cup {a}, Cardinality(A) + IF a \in A THEN 0 ELSE 1)
THEOREM FS_RemoveElement == \A A, a : IsFiniteSet(A) => HasSize(A \ {a}, Cardinality(A) - IF a \in A THEN 1 ELSE 0)
THEOREM FS_Subset == \A A : IsFiniteSet(A) => \A B \in SUBSET A : AtMost(B, Cardinality(A)) /\ (SameSize(A, B) => B = A)
THEOREM FS_Interval == \A low, high \in Int : HasSize(low..high, IF low <= high THEN 1 + high - low ELSE 0)
THEOREM FS_BoundedSetOfNaturals == \A high \in Nat : \A A \in SUBSET (0..high) : AtMost(A, high + 1)

THEOREM FS_Induction ==
    ASSUME NEW P(_)
    PROVE  \A A : IsFiniteSet(A) /\ P({}) /\ (\A B \in FiniteSubsetsOf(A) : \A a \in A \ B :
               P(B) => P(B \cup {a})) => P(A)
THEOREM FS_WFInduction ==
    ASSUME NEW P(_)
    PROVE  \A A : IsFiniteSet(A) /\ (\A B \in SUBSET A : P(B) \/ \E C \in SUBSET B : C # B /\ ~P(C)) => P(A)
THEOREM FS_FiniteSubsetsOfFinite == \A A : IsFiniteSet(A) => SUBSET A = FiniteSubsetsOf(A)
THEOREM FS_StrictSubsetOrderingWellFounded == \A A : IsWellFoundedOn(StrictSubsetOrdering(A), FiniteSubsetsOf(A))

THEOREM FS_Union ==
    \A A, B : IsFiniteSet(A) /\ IsFiniteSet(B) =>
        HasSize(A \cup B, (Cardinality(A) + Cardinality(B)) - Cardinality(A \cap B))
THEOREM FS_Intersection ==
    \A A, B : IsFiniteSet(A) => AtMost(A \cap B, Cardinality(A)) /\ AtMost(B \cap A, Cardinality(A))
THEOREM FS_Difference == \A A, B : IsFiniteSet(A) => HasSize(A \ B, Cardinality(A) - Cardinality(A \cap B))
THEOREM FS_MajoritiesIntersect ==
    \A All : IsFiniteSet(All) =>
        \A A, B \in SUBSET All : Cardinality(All) < Cardinality(A) + Cardinality(B) => \E a \in A : a \in B
THEOREM FS_UNION == \A Family : (\A A \in Family \cup {Family} : IsFiniteSet(A)) => IsFiniteSet(UNION Family)
THEOREM FS_Product == \A A, B : IsFiniteSet(A) /\ IsFiniteSet(B) => HasSize(A \X B, Cardinality(A) * Cardinality(B))
THEOREM FS_SUBSET == \A A : IsFiniteSet(A) => HasSize(SUBSET A, 2 ^ Cardinality(A))
====
