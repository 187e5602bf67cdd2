---- MODULE FoldsTheorems ----
\* How MapThenFoldSet unfolds. Statements only.
EXTENDS Folds, FiniteSets

\* A is finite, and Pick takes an element from each subset that has one.
LOCAL Picks(Pick(_), A) == IsFiniteSet(A) /\ \A B \in SUBSET A : B = {} \/ Pick(B) \in B

\* The fold stays within V.
LOCAL Within(V, Op(_, _), start, F(_), A) ==
    start \in V /\ (\A a \in A : F(a) \in V) /\ \A x, y \in V : Op(x, y) \in V

LOCAL AnyOrder(V, Op(_, _)) == \A x, y, z \in V : Op(x, y) = Op(y, x) /\ Op(Op(x, y), z) = Op(x, Op(y, z))

\* The fold over A is one more step, with a, after the fold over the rest.
LOCAL Peels(Op(_, _), start, F(_), Pick(_), A, a) ==
    Op(F(a), MapThenFoldSet(Op, start, F, Pick, A \ {a})) = MapThenFoldSet(Op, start, F, Pick, A)

THEOREM MapThenFoldSetEmpty ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_) PROVE \A start : MapThenFoldSet(Op, start, F, Pick, {}) = start
THEOREM MapThenFoldSetNonempty ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_)
    PROVE  \A start, A : Picks(Pick, A) /\ A # {} => Peels(Op, start, F, Pick, A, Pick(A))
THEOREM MapThenFoldSetDef ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_)
    PROVE  \A start, A : Picks(Pick, A) =>
               IF A # {} THEN Peels(Op, start, F, Pick, A, Pick(A)) ELSE MapThenFoldSet(Op, start, F, Pick, A) = start
THEOREM MapThenFoldSetEqual ==
    ASSUME NEW Op(_, _), NEW F(_), NEW G(_), NEW Pick(_)
    PROVE  \A start, A : Picks(Pick, A) /\ (\A a \in A : F(a) = G(a)) =>
               MapThenFoldSet(Op, start, F, Pick, A) = MapThenFoldSet(Op, start, G, Pick, A)
THEOREM MapThenFoldSetBijection ==
    ASSUME NEW Op(_, _), NEW F(_), NEW G(_), NEW PickA(_), NEW PickB(_), NEW Image(_)
    PROVE  \A start, A, B :
               /\ Picks(PickA, A) /\ Picks(PickB, B)
               /\ B = {Image(a) : a \in A}
               /\ \A a \in A : G(Image(a)) = F(a) /\ \A other \in A \ {a} : Image(other) # Image(a)
               /\ \A C \in (SUBSET A) \ {{}} : PickB({Image(a) : a \in C}) = Image(PickA(C))
               => MapThenFoldSet(Op, start, F, PickA, A) = MapThenFoldSet(Op, start, G, PickB, B)
THEOREM MapThenFoldSetType ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_)
    PROVE  \A V, start, A : Picks(Pick, A) /\ Within(V, Op, start, F, A) => MapThenFoldSet(Op, start, F, Pick, A) \in V
THEOREM MapThenFoldSetAC ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_)
    PROVE  \A V, start, A :
               Picks(Pick, A) /\ Within(V, Op, start, F, A) /\ AnyOrder(V, Op) =>
                   \A a \in A : Peels(Op, start, F, Pick, A, a)
THEOREM MapThenFoldSetACAddElement ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_)
    PROVE  \A V, start, A, a :
               a \notin A /\ Picks(Pick, A \cup {a}) /\ Within(V, Op, start, F, A \cup {a}) /\ AnyOrder(V, Op) =>
                   MapThenFoldSet(Op, start, F, Pick, A \cup {a}) = Op(F(a), MapThenFoldSet(Op, start, F, Pick, A))
THEOREM MapThenFoldSetDisjointUnion ==
    ASSUME NEW Op(_, _), NEW F(_), NEW Pick(_)
    PROVE  \A V, start, A, B :
               LET Over(C) == MapThenFoldSet(Op, start, F, Pick, C)
               IN  /\ A \cap B = {} /\ Picks(Pick, A \cup B) /\ Within(V, Op, start, F, A \cup B)
                   /\ AnyOrder(V, Op) /\ \A x \in V : Op(start, x) = x
                   => Over(A \cup B) = Op(Over(A), Over(B))
====
