---- MODULE FunctionTheorems ----
\* Injections, surjections and bijections, and folds and sums of functions. Statements only.
EXTENDS Functions, Integers, FiniteSets

LOCAL OneToOne(u, A) == \A a \in A : \A b \in A \ {a} : u[a] # u[b]
LOCAL Onto(u, A, B) == B \subseteq {u[a] : a \in A}
LOCAL Then(u, v, A) == [a \in A |-> v[u[a]]]
LOCAL Counts(size, A) == ExistsBijection(1..size, A)

THEOREM Fun_RestrictProperties ==
    \A A, B : \A u \in [A -> B], C \in SUBSET A : LET v == Restrict(u, C) IN v \in [C -> B] /\ \A c \in C : v[c] = u[c]
THEOREM Fun_RangeProperties ==
    \A A, B : \A u \in [A -> B] : Range(u) \in SUBSET B /\ Onto(u, A, Range(u)) /\ u \in Surjection(A, Range(u))
THEOREM Fun_InverseProperties ==
    \A A, B : \A u \in [A -> B] :
        LET v == Inverse(u, A, B) IN (A # {} \/ B = {} => v \in [B -> A]) /\ \A b \in Range(u) : u[v[b]] = b

THEOREM Fun_IsInj == \A A, B : {u \in [A -> B] : OneToOne(u, A)} \subseteq Injection(A, B)
THEOREM Fun_IsSurj == \A A, B : {u \in [A -> B] : Onto(u, A, B)} \subseteq Surjection(A, B)
THEOREM Fun_IsBij ==
    \A A, B : \A u \in [A -> B] :
        (OneToOne(u, A) \/ u \in Injection(A, B)) /\ (Onto(u, A, B) \/ u \in Surjection(A, B)) => u \in Bijection(A, B)
THEOREM Fun_InjectionProperties == \A A, B : Injection(A, B) \subseteq {u \in [A -> B] : OneToOne(u, A)}
THEOREM Fun_SurjectionProperties ==
    \A A, B : Surjection(A, B) \subseteq {u \in [A -> B] : Onto(u, A, B) /\ Range(u) = B}
THEOREM Fun_BijectionProperties ==
    \A A, B : \A u \in Bijection(A, B) :
        u \in [A -> B] \cap Injection(A, B) \cap Surjection(A, B) /\ OneToOne(u, A) /\ Onto(u, A, B)
THEOREM Fun_SmallestSurjectionIsBijection ==
    \A A, B : (\A C \in (SUBSET A) \ {A} : ~ExistsSurjection(C, B)) => Surjection(A, B) \subseteq Bijection(A, B)

THEOREM Fun_InjTransitive ==
    \A A, B, C : \A u \in Injection(A, B), v \in Injection(B, C) : Then(u, v, A) \in Injection(A, C)
THEOREM Fun_SurjTransitive ==
    \A A, B, C : \A u \in Surjection(A, B), v \in Surjection(B, C) : Then(u, v, A) \in Surjection(A, C)
THEOREM Fun_BijTransitive ==
    \A A, B, C : \A u \in Bijection(A, B), v \in Bijection(B, C) : Then(u, v, A) \in Bijection(A, C)
THEOREM Fun_SurjInverse == \A A, B : {Inverse(u, A, B) : u \in Surjection(A, B)} \subseteq Injection(B, A)
THEOREM Fun_InjInverse ==
    \A A, B : A # {} \/ B = {} => {Inverse(u, A, B) : u \in Injection(A, B)} \subseteq Surjection(B, A)
THEOREM Fun_BijInverse ==
    \A A, B : \A u \in Bijection(A, B) :
        LET v == Inverse(u, A, B) IN v \in Bijection(B, A) /\ Inverse(v, B, A) = u /\ \A a \in A : v[u[a]] = a
THEOREM Fun_BijRestrict ==
    \A A, B : \A u \in Bijection(A, B), C \in SUBSET A : LET v == Restrict(u, C) IN v \in Bijection(C, Range(v))
THEOREM Fun_InjMeansBijImage == \A A, B : \A u \in Injection(A, B) : u \in Bijection(A, Range(u))

THEOREM Fun_ExistsInj == \A A, B : (\E u : u \in Injection(A, B)) <=> ExistsInjection(A, B)
THEOREM Fun_ExistsSurj == \A A, B : (\E u : u \in Surjection(A, B)) <=> ExistsSurjection(A, B)
THEOREM Fun_ExistsBij == \A A, B : (\E u : u \in Bijection(A, B)) <=> ExistsBijection(A, B)
THEOREM Fun_ExistsSurjSubset == \A A : \A B \in (SUBSET A) \ {{}} : ExistsSurjection(A, B)
THEOREM Fun_ExistsSurjMeansExistsRevInj == \A A, B : ExistsSurjection(A, B) => ExistsInjection(B, A)

LOCAL Reflexive(Rel(_, _)) == \A A : Rel(A, A)
LOCAL Transitive(Rel(_, _)) == \A A, B, C : Rel(A, B) /\ Rel(B, C) => Rel(A, C)

THEOREM Fun_ExistsInjReflexive == Reflexive(ExistsInjection)
THEOREM Fun_ExistsSurjReflexive == Reflexive(ExistsSurjection)
THEOREM Fun_ExistsBijReflexive == Reflexive(ExistsBijection)
THEOREM Fun_ExistsInjTransitive == Transitive(ExistsInjection)
THEOREM Fun_ExistsSurjTransitive == Transitive(ExistsSurjection)
THEOREM Fun_ExistsBijTransitive == Transitive(ExistsBijection)
THEOREM Fun_ExistsBijSymmetric == \A A, B : ExistsBijection(A, B) => ExistsBijection(B, A)

THEOREM Fun_CantorBernsteinSchroeder_Lemma == \A A : \A B \in SUBSET A : ExistsInjection(A, B) => ExistsBijection(A, B)
THEOREM Fun_CantorBernsteinSchroeder ==
    \A A, B : ExistsInjection(A, B) /\ ExistsInjection(B, A) => ExistsBijection(A, B)
THEOREM Fun_ExistInjAndSurjThenBij == \A A, B : ExistsInjection(A, B) /\ ExistsSurjection(A, B) => ExistsBijection(A, B)
THEOREM Fun_ExistSurjAndSurjThenBij ==
    \A A, B : ExistsSurjection(A, B) /\ ExistsSurjection(B, A) => ExistsBijection(A, B)
THEOREM Fun_ExistsBijEquiv ==
    \A A, B :
        /\ ExistsBijection(B, A) <=> ExistsBijection(A, B)
        /\ \A notMore \in {ExistsInjection(A, B), ExistsSurjection(B, A)},
              notFewer \in {ExistsInjection(B, A), ExistsSurjection(A, B)} :
               notMore /\ notFewer <=> ExistsBijection(A, B)

THEOREM Fun_ExistsBijInterval == \A low, high \in Int : high >= low => Counts(1 + high - low, low..high)
THEOREM Fun_NatInjLeq == \A j, k \in Nat : j <= k <=> ExistsInjection(1..j, 1..k)
THEOREM Fun_NatSurjImpliesNatBij == \A A : \A k \in Nat : ExistsSurjection(1..k, A) => \E j \in 0..k : Counts(j, A)
THEOREM Fun_NatSurjEquivNatBij == \A A : (\E k \in Nat : Counts(k, A)) <=> \E k \in Nat : ExistsSurjection(1..k, A)
THEOREM Fun_NatBijSame == \A A : \A j, k \in Nat : Counts(j, A) /\ Counts(k, A) => j = k
THEOREM Fun_NatBijEmpty == \A A : A = {} <=> Counts(0, A)
THEOREM Fun_NatBijSingleton == \A A : (\E a : A = {a}) <=> Counts(1, A)
THEOREM Fun_NatBijSubset == \A A : \A k \in Nat : Counts(k, A) => \A B \in SUBSET A : \E j \in 0..k : Counts(j, B)
THEOREM Fun_NatBijAddElem == \A A, a : \A k \in Nat : Counts(k, A) /\ a \notin A => Counts(k + 1, A \cup {a})
THEOREM Fun_NatBijSubElem == \A A : \A k \in Nat, a \in A : Counts(k, A) => Counts(k - 1, A \ {a})

\* A is finite, and u takes it into V.
LOCAL Into(u, A, V) == IsFiniteSet(A) /\ \A a \in A : u[a] \in V
LOCAL Closed(V, Op(_, _), start) == start \in V /\ \A x, y \in V : Op(x, y) \in V
LOCAL AnyOrder(V, Op(_, _), start) ==
    Closed(V, Op, start) /\ \A x, y, z \in V : Op(x, y) = Op(y, x) /\ Op(Op(x, y), z) = Op(x, Op(y, z))

\* One more step, with x, after the fold over all of A but a.
LOCAL Last(Op(_, _), start, u, A, a, x) == Op(x, FoldFunctionOnSet(Op, start, u, A \ {a}))

THEOREM FoldFunctionOnSetEmpty == ASSUME NEW Op(_, _) PROVE \A start, u : start = FoldFunctionOnSet(Op, start, u, {})
THEOREM FoldFunctionOnSetNonempty ==
    ASSUME NEW Op(_, _)
    PROVE  \A start, u, A : IsFiniteSet(A) /\ A # {} =>
               FoldFunctionOnSet(Op, start, u, A) \in {Last(Op, start, u, A, a, u[a]) : a \in A}
THEOREM FoldFunctionOnSetType ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u, A : Closed(V, Op, start) /\ Into(u, A, V) => FoldFunctionOnSet(Op, start, u, A) \in V
THEOREM FoldFunctionOnSetEqual ==
    ASSUME NEW Op(_, _)
    PROVE  \A start, u, v, A : IsFiniteSet(A) /\ Restrict(u, A) = Restrict(v, A) =>
               FoldFunctionOnSet(Op, start, u, A) = FoldFunctionOnSet(Op, start, v, A)
THEOREM FoldFunctionOnSetAC ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u, A : AnyOrder(V, Op, start) /\ Into(u, A, V) =>
               \A a \in A : FoldFunctionOnSet(Op, start, u, A) = Last(Op, start, u, A, a, u[a])
THEOREM FoldFunctionOnSetACAddIndex ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u, A, a : AnyOrder(V, Op, start) /\ a \notin A /\ Into(u, A \cup {a}, V) =>
               FoldFunctionOnSet(Op, start, u, A \cup {a}) = Last(Op, start, u, A, a, u[a])
THEOREM FoldFunctionOnSetACExcept ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u, A, a : AnyOrder(V, Op, start) /\ A \subseteq DOMAIN u /\ Into(u, A, V) =>
               \A x \in V :
                   FoldFunctionOnSet(Op, start, [u EXCEPT ![a] = x], A) =
                       IF a \notin A THEN FoldFunctionOnSet(Op, start, u, A) ELSE Last(Op, start, u, A, a, x)
THEOREM FoldFunctionOnSetDisjointUnion ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u, A, B :
               LET Over(C) == FoldFunctionOnSet(Op, start, u, C)
               IN  AnyOrder(V, Op, start) /\ (\A x \in V : Op(start, x) = x) /\ A \cap B = {} /\ Into(u, A \cup B, V) =>
                       Over(A \cup B) = Op(Over(A), Over(B))

THEOREM FoldFunctionEmpty == ASSUME NEW Op(_, _) PROVE \A start, u : DOMAIN u = {} => start = FoldFunction(Op, start, u)
THEOREM FoldFunctionNonempty ==
    ASSUME NEW Op(_, _)
    PROVE  \A start, u : IsFiniteSet(DOMAIN u) /\ DOMAIN u # {} =>
               FoldFunction(Op, start, u) \in {Last(Op, start, u, DOMAIN u, a, u[a]) : a \in DOMAIN u}
THEOREM FoldFunctionType ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u : Closed(V, Op, start) /\ Into(u, DOMAIN u, V) => FoldFunction(Op, start, u) \in V
THEOREM FoldFunctionAC ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u : AnyOrder(V, Op, start) /\ Into(u, DOMAIN u, V) =>
               \A a \in DOMAIN u : FoldFunction(Op, start, u) = Last(Op, start, u, DOMAIN u, a, u[a])
THEOREM FoldFunctionACExcept ==
    ASSUME NEW Op(_, _)
    PROVE  \A V, start, u, a : AnyOrder(V, Op, start) /\ Into(u, DOMAIN u, V) =>
               \A x \in V :
                   FoldFunction(Op, start, [u EXCEPT ![a] = x]) =
                       IF a \notin DOMAIN u THEN FoldFunction(Op, start, u) ELSE Last(Op, start, u, DOMAIN u, a, x)

LOCAL Sum(u, A) == SumFunctionOnSet(u, A)
LOCAL NeverAbove(u, v, A) == Into(u, A, Int) /\ Into(v, A, Int) /\ \A a \in A : u[a] <= v[a]

THEOREM SumFunctionOnSetNat == \A u, A : Into(u, A, Nat) => Sum(u, A) \in Nat
THEOREM SumFunctionOnSetInt == \A u, A : Into(u, A, Int) => Sum(u, A) \in Int
THEOREM SumFunctionOnSetEqual == \A u, v, A : IsFiniteSet(A) /\ Restrict(u, A) = Restrict(v, A) => Sum(u, A) = Sum(v, A)
THEOREM SumFunctionOnSetEmpty == \A u : Sum(u, {}) = 0
THEOREM SumFunctionOnSetNonempty == \A u, A : Into(u, A, Int) => \A a \in A : Sum(u, A) = Sum(u, A \ {a}) + u[a]
THEOREM SumFunctionOnSetAddIndex ==
    \A u, A, a : a \notin A /\ Into(u, A \cup {a}, Int) => Sum(u, A \cup {a}) = Sum(u, A) + u[a]
THEOREM SumFunctionOnSetRemoveIndex == \A u, A : Into(u, A, Int) => \A a \in A : Sum(u, A \ {a}) = Sum(u, A) - u[a]
THEOREM SumFunctionOnSetExcept ==
    \A u, A, a : A \subseteq DOMAIN u /\ Into(u, A, Int) =>
        \A x \in Int : Sum([u EXCEPT ![a] = x], A) = Sum(u, A) + IF a \in A THEN x - u[a] ELSE 0
THEOREM SumFunctionOnSetDisjointUnion ==
    \A u, A, B : A \cap B = {} /\ Into(u, A \cup B, Int) => Sum(u, A \cup B) = Sum(u, A) + Sum(u, B)
THEOREM SumFunctionNatOnSubset == \A u, A : Into(u, A, Nat) => \A B \in SUBSET A : Sum(u, A) >= Sum(u, B)
THEOREM SumFunctionOnSetZero == \A u, A : Into(u, A, Nat) => (Into(u, A, {0}) <=> Sum(u, A) = 0)
THEOREM SumFunctionOnSetConst ==
    \A B : \A u \in [B -> Int], A \in SUBSET B, x \in Int : Into(u, A, {x}) => Sum(u, A) = Cardinality(A) * x
THEOREM SumFunctionOnSetMonotonic == \A u, v, A : NeverAbove(u, v, A) => Sum(u, A) <= Sum(v, A)
THEOREM SumFunctionOnSetStrictlyMonotonic ==
    \A u, v, A : NeverAbove(u, v, A) /\ (\E a \in A : u[a] < v[a]) => Sum(u, A) < Sum(v, A)

THEOREM SumFunctionNat == \A u : Into(u, DOMAIN u, Nat) => SumFunction(u) \in Nat
THEOREM SumFunctionInt == \A u : Into(u, DOMAIN u, Int) => SumFunction(u) \in Int
THEOREM SumFunctionEmpty == \A u : DOMAIN u = {} => SumFunction(u) = 0
THEOREM SumFunctionNonempty ==
    \A u : Into(u, DOMAIN u, Int) => \A a \in DOMAIN u : SumFunction(u) = Sum(u, (DOMAIN u) \ {a}) + u[a]
THEOREM SumFunctionExcept ==
    \A u, a : Into(u, DOMAIN u, Int) =>
        \A x \in Int : SumFunction([u EXCEPT ![a] = x]) = SumFunction(u) + IF a \in DOMAIN u THEN x - u[a] ELSE 0
THEOREM SumFunctionZero == \A u : Into(u, DOMAIN u, Nat) => (Into(u, DOMAIN u, {0}) <=> SumFunction(u) = 0)
THEOREM SumFunctionConst == \A A : \A x \in Int : IsFiniteSet(A) => SumFunction([a \in A |-> x]) = Cardinality(A) * x
THEOREM SumFunctionMonotonic ==
    \A u, v : DOMAIN u = DOMAIN v /\ NeverAbove(u, v, DOMAIN u) => SumFunction(u) <= SumFunction(v)
THEOREM SumFunctionStrictlyMonotonic ==
    \A u, v : DOMAIN u = DOMAIN v /\ NeverAbove(u, v, DOMAIN u) /\ (\E a \in DOMAIN u : u[a] < v[a]) =>
        SumFunction(u) < SumFunction(v)
====
