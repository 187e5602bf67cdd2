---- MODULE NaturalsInduction ----
\* Induction over the natural numbers, and functions that are defined by it. Statements only.
EXTENDS Integers

LOCAL Below(n) == 0..(n - 1)

\* Def(f, n) looks at f only below n.
LOCAL LooksBack(Def(_, _)) == \A u, v : \A n \in Nat : (\A k \in Below(n) : u[k] = v[k]) => Def(u, n) = Def(v, n)

\* f starts with `start` at `first`, and each later value in D follows from the one before.
LOCAL Iterates(f, D, first, start, Def(_, _)) == f = [k \in D |-> IF k # first THEN Def(f[k - 1], k) ELSE start]

NatInductiveDefConclusion(f, f0, Def(_, _)) == Iterates(f, Nat, 0, f0, Def)
NatInductiveDefHypothesis(f, f0, Def(_, _)) == f = CHOOSE u : Iterates(u, Nat, 0, f0, Def)
FiniteNatInductiveDefConclusion(f, c, Def(_, _), m, n) == Iterates(f, m..n, m, c, Def)
FiniteNatInductiveDefHypothesis(f, c, Def(_, _), m, n) == f = CHOOSE u : Iterates(u, m..n, m, c, Def)

THEOREM NatInduction == ASSUME NEW P(_) PROVE P(0) /\ (\A k \in Nat : P(k) => P(k + 1)) => \A k \in Nat : P(k)
THEOREM DownwardNatInduction ==
    ASSUME NEW P(_) PROVE \A top \in Nat : P(top) /\ (\A k \in Below(top) : P(k + 1) => P(k)) => P(0)
THEOREM GeneralNatInduction ==
    ASSUME NEW P(_) PROVE (\A n \in Nat : P(n) \/ \E k \in Below(n) : ~P(k)) => \A n \in Nat : P(n)
THEOREM SmallestNatural ==
    ASSUME NEW P(_) PROVE (\E n \in Nat : P(n)) => \E least \in Nat : P(least) /\ ~\E k \in Below(least) : P(k)

THEOREM RecursiveFcnOfNat ==
    ASSUME NEW Def(_, _)
    PROVE  LET u[k \in Nat] == Def(u, k) IN LooksBack(Def) => u = [k \in Nat |-> Def(u, k)]
THEOREM RecursiveFcnOfNatType ==
    ASSUME NEW Def(_, _), NEW S, \A u : \A n \in Nat : (\A k \in Below(n) : u[k] \in S) => Def(u, n) \in S
    PROVE  \A u : u = [k \in Nat |-> Def(u, k)] => u \in [Nat -> S]
THEOREM RecursiveFcnOfNatUnique ==
    ASSUME NEW Def(_, _), LooksBack(Def)
    PROVE  \A u, v : u = [k \in Nat |-> Def(u, k)] /\ v = [k \in Nat |-> Def(v, k)] => u = v

THEOREM NatInductiveDef ==
    ASSUME NEW Def(_, _)
    PROVE  \A u, start : NatInductiveDefHypothesis(u, start, Def) => NatInductiveDefConclusion(u, start, Def)
THEOREM NatInductiveDefType ==
    ASSUME NEW Def(_, _), NEW S, \A x \in S, k \in Nat : Def(x, k + 1) \in S
    PROVE  \A u : \A start \in S : NatInductiveDefConclusion(u, start, Def) => u \in [Nat -> S]
THEOREM NatInductiveUnique ==
    ASSUME NEW Def(_, _), NEW start
    PROVE  \A u, v : NatInductiveDefConclusion(u, start, Def) /\ NatInductiveDefConclusion(v, start, Def) => u = v

THEOREM FiniteNatInductiveDef ==
    ASSUME NEW Def(_, _), NEW start, NEW u
    PROVE  \A low, high \in Nat :
               FiniteNatInductiveDefHypothesis(u, start, Def, low, high)
                   => FiniteNatInductiveDefConclusion(u, start, Def, low, high)
THEOREM FiniteNatInductiveDefType ==
    ASSUME NEW Def(_, _), NEW S, NEW u
    PROVE  \A low, high \in Nat, start \in S :
               /\ \A x \in S, k \in low..(high - 1) : Def(x, k + 1) \in S
               /\ FiniteNatInductiveDefConclusion(u, start, Def, low, high)
               => u \in [low..high -> S]
THEOREM FiniteNatInductiveUnique ==
    ASSUME NEW Def(_, _), NEW start, NEW low \in Nat, NEW high \in Nat
    PROVE  LET Fits(u) == FiniteNatInductiveDefConclusion(u, start, Def, low, high)
           IN  \A u, v : Fits(u) /\ Fits(v) => u = v
====
