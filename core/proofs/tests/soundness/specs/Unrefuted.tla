---- MODULE Unrefuted ----
\* A careless search would call each of these false.
EXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt, SequencesExt, TLC
CONSTANTS N, Values
ASSUME Uncited == N \in Nat /\ N > 2
VARIABLE x

\* Valid.
THEOREM N > 1 OBVIOUS
THEOREM \A a \in Nat : \E b \in Nat : b > a + 100 OBVIOUS
THEOREM \E a \in Int : a * a = 1369 OBVIOUS
THEOREM ~\A a \in Nat : a * a # 1369 OBVIOUS
THEOREM (\A a \in Nat : a * a # 1369) => FALSE OBVIOUS
THEOREM (\A a \in Nat : a * a # 1369) <=> FALSE OBVIOUS
THEOREM IF \E a \in Nat : a * a = 1369 THEN TRUE ELSE FALSE OBVIOUS
THEOREM \A S : \E a : a \notin S OBVIOUS
THEOREM {a \in Nat : a * a = 1369} # {} OBVIOUS
THEOREM ~IsFiniteSet(Seq({1})) OBVIOUS
THEOREM 2 ^ 64 > 0 OBVIOUS
THEOREM x' = x => (x + 1)' = x + 1 OBVIOUS
THEOREM x \in Nat => ENABLED (x' * x' = 1369) OBVIOUS
THEOREM [](x = 0) => x = 0 OBVIOUS
THEOREM ASSUME NEW F(_), NEW a, NEW b, a = b PROVE F(a) = F(b) OBVIOUS
THEOREM ASSUME NEW S, ~IsFiniteSet(S) PROVE S # {} OBVIOUS
THEOREM \A S \in SUBSET (1..3) : \A a \in S : \E b \in S : \A c \in S : a = b /\ (c = b => c = a) OBVIOUS
THEOREM ASSUME NEW c, \E a : c = a /\ a = 1 PROVE \A b : c = b => b = 1 OBVIOUS
THEOREM ASSUME NEW c, \E a : a = c /\ a = 1 PROVE \A b : b = c => b = 1 OBVIOUS
THEOREM (\E a : a = x /\ a = 1) => ~\E b : b = x /\ b = 2 OBVIOUS

\* It depends on a choice.
None == CHOOSE v : v \notin Values
THEOREM (CHOOSE a \in 1..2 : TRUE) = 2 OBVIOUS
THEOREM (CHOOSE a \in 1..2 : FALSE) = 2 OBVIOUS
THEOREM (CASE N > 0 -> 1 [] N > 1 -> 2) = 2 OBVIOUS
THEOREM FoldSet(LAMBDA a, b : a, 0, 1..2) = 1 OBVIOUS
THEOREM SetToSeq({1, 2}) = <<2, 1>> OBVIOUS
THEOREM None \notin Values OBVIOUS
THEOREM None \in Nat OBVIOUS
THEOREM None = "none" OBVIOUS

\* The language does not say.
THEOREM 1 = "one" OBVIOUS
THEOREM Cardinality({1, "one"}) = 1 OBVIOUS
THEOREM [<<1>> EXCEPT !["one"] = 2] = <<2>> OBVIOUS
THEOREM \A a : a + 0 = a OBVIOUS
THEOREM <<1>>[2] = 1 OBVIOUS
THEOREM 1 \div (-2) = 0 OBVIOUS
THEOREM Head(<<>>) = 0 OBVIOUS
THEOREM 5 OBVIOUS
====
