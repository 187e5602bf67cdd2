---- MODULE FiniteSetsExtTheorems ----
\* Facts about the operators of FiniteSetsExt. Statements only.
EXTENDS FiniteSetsExt, FiniteSets, Integers

LOCAL Finite(V) == {A \in SUBSET V : IsFiniteSet(A)}
LOCAL Apart(A, B) == A \ B = A
LOCAL Closes(Op(_, _), V) == {Op(x, y) : x, y \in V} \subseteq V
LOCAL AnyOrder(Op(_, _), V) == Closes(Op, V) /\ \A x, y, z \in V : Op(x, y) = Op(y, x) /\ Op(Op(x, y), z) = Op(x, Op(y, z))
LOCAL Peels(Op(_, _), z, A, a) == Op(a, FoldSet(Op, z, A \ {a})) = FoldSet(Op, z, A)
LOCAL Sends(F(_), A, V) == IsFiniteSet(A) /\ {F(a) : a \in A} \subseteq V
LOCAL Tops(top, A) == top \in A /\ ~\E a \in A : a > top
LOCAL Bottoms(bottom, A) == bottom \in A /\ ~\E a \in A : a < bottom

THEOREM FoldSetEmpty == ASSUME NEW Op(_, _) PROVE \A z : z = FoldSet(Op, z, {})
THEOREM FoldSetNonempty ==
    ASSUME NEW Op(_, _) PROVE \A z, A : IsFiniteSet(A) => A = {} \/ \E a \in A : Peels(Op, z, A, a)
THEOREM FoldSetType ==
    ASSUME NEW Op(_, _) PROVE \A V : Closes(Op, V) => \A z \in V, A \in Finite(V) : FoldSet(Op, z, A) \in V
THEOREM FoldSetAC ==
    ASSUME NEW Op(_, _) PROVE \A V : AnyOrder(Op, V) => \A z \in V, A \in Finite(V) : \A a \in A : Peels(Op, z, A, a)
THEOREM FoldSetACAddElement ==
    ASSUME NEW Op(_, _), NEW V, AnyOrder(Op, V)
    PROVE  \A z \in V, A \in Finite(V) : \A a \in V \ A : Op(a, FoldSet(Op, z, A)) = FoldSet(Op, z, {a} \cup A)
THEOREM FoldSetDisjointUnion ==
    ASSUME NEW Op(_, _), NEW V, AnyOrder(Op, V), NEW z \in V, \A x \in V : x = Op(z, x)
    PROVE  \A A, B \in Finite(V) : Apart(A, B) => Op(FoldSet(Op, z, A), FoldSet(Op, z, B)) = FoldSet(Op, z, A \cup B)

THEOREM SumSetEmpty == 0 = SumSet({})
THEOREM SumSetNat == \A A \in Finite(Nat) : SumSet(A) \in Nat
THEOREM SumSetInt == \A A \in Finite(Int) : SumSet(A) \in Int
THEOREM SumSetNonempty == \A A \in Finite(Int) : \A a \in A : SumSet(A \ {a}) + a = SumSet(A)
THEOREM SumSetAddElement == \A A \in Finite(Int) : \A a \in Int \ A : SumSet(A) + a = SumSet({a} \cup A)
THEOREM SumSetDisjointUnion == \A A, B \in Finite(Int) : Apart(A, B) => SumSet(A) + SumSet(B) = SumSet(A \cup B)
THEOREM SumSetNatSubset == \A A, B \in Finite(Nat) : A \subseteq B => SumSet(B) >= SumSet(A)
THEOREM SumSetNatZero == \A A \in Finite(Nat) : A \in {{}, {0}} <=> SumSet(A) = 0

THEOREM ProductSetEmpty == 1 = ProductSet({})
THEOREM ProductSetNat == \A A \in Finite(Nat) : ProductSet(A) \in Nat
THEOREM ProductSetInt == \A A \in Finite(Int) : ProductSet(A) \in Int
THEOREM ProductSetNonempty == \A A \in Finite(Int) : \A a \in A : ProductSet(A \ {a}) * a = ProductSet(A)
THEOREM ProductSetAddElement == \A A \in Finite(Int) : \A a \in Int \ A : ProductSet(A) * a = ProductSet({a} \cup A)
THEOREM ProductSetDisjointUnion ==
    \A A, B \in Finite(Int) : Apart(A, B) => ProductSet(A) * ProductSet(B) = ProductSet(A \cup B)
THEOREM ProductSetNatSubset == \A A, B \in Finite(Nat \ {0}) : A \subseteq B => ProductSet(B) >= ProductSet(A)
THEOREM ProductSetNatOne == \A A \in Finite(Nat) : A \in {{}, {1}} <=> ProductSet(A) = 1
THEOREM ProductSetZero == \A A \in Finite(Int) : 0 \notin A <=> ProductSet(A) # 0

THEOREM MapThenSumSetEmpty == ASSUME NEW F(_) PROVE 0 = MapThenSumSet(F, {})
THEOREM MapThenSumSetNat == ASSUME NEW F(_) PROVE \A A : Sends(F, A, Nat) => MapThenSumSet(F, A) \in Nat
THEOREM MapThenSumSetInt == ASSUME NEW F(_) PROVE \A A : Sends(F, A, Int) => MapThenSumSet(F, A) \in Int
THEOREM MapThenSumSetNonempty ==
    ASSUME NEW F(_) PROVE \A A : Sends(F, A, Int) => \A a \in A : MapThenSumSet(F, A \ {a}) + F(a) = MapThenSumSet(F, A)
THEOREM MapThenSumSetAddElement ==
    ASSUME NEW F(_)
    PROVE  \A A, a : a \notin A /\ Sends(F, {a} \cup A, Int) => MapThenSumSet(F, A) + F(a) = MapThenSumSet(F, {a} \cup A)
THEOREM MapThenSumSetDisjointUnion ==
    ASSUME NEW F(_), NEW A, NEW B, Apart(A, B), Sends(F, A \cup B, Int)
    PROVE  MapThenSumSet(F, A) + MapThenSumSet(F, B) = MapThenSumSet(F, A \cup B)
THEOREM MapThenSumSetNatSubset ==
    ASSUME NEW F(_) PROVE \A A, B : Sends(F, B, Nat) /\ A \subseteq B => MapThenSumSet(F, B) >= MapThenSumSet(F, A)
THEOREM MapThenSumSetZero ==
    ASSUME NEW F(_) PROVE \A A : Sends(F, A, Nat) => (Sends(F, A, {0}) <=> MapThenSumSet(F, A) = 0)
THEOREM MapThenSumSetMonotonic ==
    ASSUME NEW F(_), NEW G(_), NEW A, Sends(F, A, Int), Sends(G, A, Int)
    PROVE  MapThenSumSet(F, A) > MapThenSumSet(G, A) => \E a \in A : F(a) > G(a)
THEOREM MapThenSumSetStrictlyMonotonic ==
    ASSUME NEW F(_), NEW G(_), NEW A, Sends(F, A, Int), Sends(G, A, Int), \A a \in A : G(a) >= F(a)
    PROVE  MapThenSumSet(G, A) > MapThenSumSet(F, A) \/ \A a \in A : G(a) = F(a)

THEOREM MaxInt == \A A \in SUBSET Int : \A a : Tops(a, A) => a = Max(A)
THEOREM MaxIntFinite == \A A \in Finite(Int) \ {{}} : Tops(Max(A), A)
THEOREM MaxIntBounded == \A A \in (SUBSET Int) \ {{}}, top \in Int : Tops(top, {top} \cup A) => Tops(Max(A), A)
THEOREM MaxInterval == \A low, high \in Int : low > high \/ high = Max(low..high)
THEOREM MinInt == \A A \in SUBSET Int : \A a : Bottoms(a, A) => a = Min(A)
THEOREM MinIntFinite == \A A \in Finite(Int) \ {{}} : Bottoms(Min(A), A)
THEOREM MinIntBounded ==
    \A A \in (SUBSET Int) \ {{}}, bottom \in Int : Bottoms(bottom, {bottom} \cup A) => Bottoms(Min(A), A)
THEOREM MinInterval == \A low, high \in Int : low > high \/ low = Min(low..high)
THEOREM MinNat == \A A \in (SUBSET Nat) \ {{}} : Bottoms(Min(A), A)

THEOREM SupersetOfMajorityIsMajority ==
    \A V : LET IsMost(A) == Cardinality(V) < 2 * Cardinality(A)
           IN  IsFiniteSet(V) => \A A, B \in SUBSET V : IsMost(A) => IsMost(A \cup B)
====
