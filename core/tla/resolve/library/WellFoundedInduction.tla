---- MODULE WellFoundedInduction ----
\* Well-founded relations, with induction and recursion over them. A relation is a set of pairs. Statements only.
EXTENDS NaturalsInduction

LOCAL Related(a, R, b) == <<a, b>> \in R
LOCAL Pairs(S) == S \X S

SetLessThan(x, R, S) == {below \in S : Related(below, R, x)}
IsTransitivelyClosedOn(R, S) ==
    \A c \in S : \A b \in SetLessThan(c, R, S) : \A a \in SetLessThan(b, R, S) : Related(a, R, c)
IsWellFoundedOn(R, S) == \A chain \in [Nat -> S] : \E k \in Nat : ~Related(chain[k + 1], R, chain[k])
TransitiveClosureOn(R, S) ==
    LET closed == {C \in SUBSET Pairs(S) : IsTransitivelyClosedOn(C, S) /\ (R \cap Pairs(S)) \subseteq C}
    IN  {pair \in Pairs(S) : \A C \in closed : pair \in C}

WFInductiveDefines(f, S, Def(_, _)) == f = [key \in S |-> Def(f, key)]
OpDefinesFcn(f, S, Def(_, _)) == f = CHOOSE u : WFInductiveDefines(u, S, Def)
WFInductiveUnique(S, Def(_, _)) == \A u, v : u # v => ~(WFInductiveDefines(u, S, Def) /\ WFInductiveDefines(v, S, Def))
WFDefOn(R, S, Def(_, _)) ==
    \A key \in S : \A u, v : Def(u, key) = Def(v, key) \/ \E below \in SetLessThan(key, R, S) : u[below] # v[below]

OpToRel(Less(_, _), S) == {<<a, b>> \in Pairs(S) : Less(a, b)}
PreImage(f(_), S, R) == OpToRel(LAMBDA a, b : Related(f(a), R, f(b)), S)
LexPairOrdering(R1, R2, S1, S2) ==
    OpToRel(LAMBDA a, b : Related(a[1], R1, b[1]) \/ (a[1] = b[1] /\ Related(a[2], R2, b[2])), S1 \X S2)
LexProductOrdering(R, S, n) ==
    OpToRel(LAMBDA a, b : \E at \in 1..n : Related(a[at], R, b[at]) /\ \A k \in 1..(at - 1) : a[k] = b[k], [1..n -> S])

LOCAL HasMinimal(T, R) == \E least \in T : SetLessThan(least, R, T) = {}

THEOREM EmptyIsWellFounded == ~\E S : ~IsWellFoundedOn({}, S)
THEOREM IsWellFoundedOnSubset == \A R, S : IsWellFoundedOn(R, S) => \A T \in SUBSET S : IsWellFoundedOn(R, T)
THEOREM IsWellFoundedOnSubrelation ==
    \A Q, R, S : IsWellFoundedOn(R, S) /\ (Q \cap Pairs(S)) \subseteq R => IsWellFoundedOn(Q, S)
THEOREM WFMin == \A R, S : IsWellFoundedOn(R, S) => \A T \in SUBSET S : T = {} \/ HasMinimal(T, R)
THEOREM MinWF == \A R, S : (\A T \in SUBSET S : T = {} \/ HasMinimal(T, R)) => IsWellFoundedOn(R, S)
THEOREM WellFoundedIsIrreflexive == \A R, S : IsWellFoundedOn(R, S) => \A a \in S : ~Related(a, R, a)
THEOREM WellFoundedIsAsymmetric ==
    \A R, S : IsWellFoundedOn(R, S) => \A a, b \in S : Related(a, R, b) => ~Related(b, R, a)
THEOREM WFSetLessThanIrreflexive == \A R, S : IsWellFoundedOn(R, S) => \A a \in S : a \notin SetLessThan(a, R, S)
THEOREM SetLessTransitive ==
    \A R, S : IsTransitivelyClosedOn(R, S) =>
        \A b \in S : \A a \in SetLessThan(b, R, S) : SetLessThan(a, R, S) \subseteq SetLessThan(b, R, S)
THEOREM WFInduction ==
    ASSUME NEW P(_)
    PROVE  \A R, S : IsWellFoundedOn(R, S) /\ (\A b \in S : P(b) \/ \E a \in SetLessThan(b, R, S) : ~P(a)) =>
               \A b \in S : P(b)

THEOREM WFDefOnUnique ==
    ASSUME NEW Def(_, _) PROVE \A R, S : IsWellFoundedOn(R, S) /\ WFDefOn(R, S, Def) => WFInductiveUnique(S, Def)
THEOREM WFInductiveDef ==
    ASSUME NEW Def(_, _)
    PROVE  \A R, S, u : IsWellFoundedOn(R, S) /\ WFDefOn(R, S, Def) /\ OpDefinesFcn(u, S, Def) =>
               WFInductiveDefines(u, S, Def)
THEOREM WFInductiveDefLemma ==
    ASSUME NEW Def(_, _), NEW R, NEW S, IsTransitivelyClosedOn(R, S) /\ IsWellFoundedOn(R, S)
    PROVE  \A u : WFDefOn(R, S, Def) /\ OpDefinesFcn(u, S, Def) => WFInductiveDefines(u, S, Def)
THEOREM WFInductiveDefType ==
    ASSUME NEW Def(_, _), NEW R, NEW S, IsWellFoundedOn(R, S) /\ WFDefOn(R, S, Def)
    PROVE  \A T, u :
               T # {} /\ WFInductiveDefines(u, S, Def) /\ (\A v \in [S -> T], key \in S : Def(v, key) \in T) =>
                   u \in [S -> T]

THEOREM TransitiveClosureThm ==
    \A R, S : LET C == TransitiveClosureOn(R, S) IN (R \cap Pairs(S)) \subseteq C /\ IsTransitivelyClosedOn(C, S)
THEOREM TransitiveClosureMinimal ==
    \A R, S : \A C \in SUBSET Pairs(S) :
        IsTransitivelyClosedOn(C, S) /\ (R \cap Pairs(S)) \subseteq C => TransitiveClosureOn(R, S) \subseteq C

\* A step of P and then a step of Q, within S, is a step of the closure of R.
LOCAL Chains(P, Q, R, S) ==
    \A a, b, c \in S : Related(a, P, b) /\ Related(b, Q, c) => Related(a, TransitiveClosureOn(R, S), c)

THEOREM TCTCTC == \A R, S : Chains(TransitiveClosureOn(R, S), TransitiveClosureOn(R, S), R, S)
THEOREM TCRTC == \A R, S : Chains(TransitiveClosureOn(R, S), R, R, S)
THEOREM RTCTC == \A R, S : Chains(R, TransitiveClosureOn(R, S), R, S)
THEOREM TransitiveClosureChopLast ==
    \A R, S : LET C == TransitiveClosureOn(R, S)
              IN  \A a, c \in S : Related(a, C, c) => \E b \in SetLessThan(c, R, S) : b = a \/ Related(a, C, b)
THEOREM TransitiveClosureWF == \A R, S : IsWellFoundedOn(R, S) => IsWellFoundedOn(TransitiveClosureOn(R, S), S)

THEOREM NatLessThanWellFounded == IsWellFoundedOn(OpToRel(LAMBDA a, b : a < b, Nat), Nat)
THEOREM PreImageWellFounded ==
    ASSUME NEW F(_)
    PROVE  \A R, S, T : IsWellFoundedOn(R, T) /\ {F(a) : a \in S} \subseteq T => IsWellFoundedOn(PreImage(F, S, R), S)
THEOREM WFLexPairOrdering ==
    \A Q, R, S, T : IsWellFoundedOn(Q, S) /\ IsWellFoundedOn(R, T) =>
        IsWellFoundedOn(LexPairOrdering(Q, R, S, T), S \X T)
THEOREM WFLexProductOrdering ==
    \A R, S : IsWellFoundedOn(R, S) => \A n \in Nat : IsWellFoundedOn(LexProductOrdering(R, S, n), [1..n -> S])
====
