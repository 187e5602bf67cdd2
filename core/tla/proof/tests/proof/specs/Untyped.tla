---- MODULE Untyped ----
\* None of these is a theorem of TLA+, though a typed encoding or an evaluator would agree with many.
EXTENDS Integers, Sequences, FiniteSets, FiniteSetsExt, TLC, TLAPS
CONSTANTS x, y, f, g, S, T, P(_)

THEOREM FALSE OBVIOUS
THEOREM x + 0 = x OBVIOUS
THEOREM x * 1 = x OBVIOUS
THEOREM x * 0 = 0 OBVIOUS
THEOREM x - x = 0 OBVIOUS
THEOREM x + y = y + x OBVIOUS
THEOREM -(-x) = x OBVIOUS
THEOREM x + 1 \in Int OBVIOUS
THEOREM x + 1 \in Int => x \in Int OBVIOUS
THEOREM x <= x OBVIOUS
THEOREM x <= y \/ y <= x OBVIOUS
THEOREM ~(x < y) => x >= y OBVIOUS
THEOREM x > 0 => x \in Nat OBVIOUS
THEOREM x \in x..x OBVIOUS
THEOREM 1 \div 0 \in Int OBVIOUS
THEOREM 1 \div 0 = 2 \div 0 OBVIOUS
THEOREM 5 % 0 = 5 OBVIOUS
THEOREM \A n \in Int : 7 % n \in Int OBVIOUS
THEOREM 7 \div (-2) \in {-3, -4} OBVIOUS
THEOREM 0 ^ 0 = 1 OBVIOUS
THEOREM 2 ^ (-1) \in Int OBVIOUS
THEOREM 1 # "one" OBVIOUS
THEOREM TRUE # 1 OBVIOUS
THEOREM {} # 0 OBVIOUS
THEOREM <<>> # {} OBVIOUS
THEOREM <<>> # "" OBVIOUS
THEOREM <<1>> # [a |-> 1] OBVIOUS
THEOREM "a" \notin Nat OBVIOUS
THEOREM x = TRUE \/ x = FALSE OBVIOUS
THEOREM (~~x) = x OBVIOUS
THEOREM (x <=> y) => x = y OBVIOUS
THEOREM ~x => x = FALSE OBVIOUS

THEOREM [n \in {0} |-> 0][1] = 0 OBVIOUS
THEOREM [n \in S |-> n][x] = x OBVIOUS
THEOREM f \in [S -> T] => f[x] \in T OBVIOUS
THEOREM [f EXCEPT ![x] = y][x] = y OBVIOUS
THEOREM x # y => [f EXCEPT ![x] = 1][y] = f[y] OBVIOUS
THEOREM [f EXCEPT ![x] = f[x]] = f OBVIOUS
THEOREM f = [k \in DOMAIN f |-> f[k]] OBVIOUS
THEOREM DOMAIN f = DOMAIN g /\ (\A k \in DOMAIN f : f[k] = g[k]) => f = g OBVIOUS
THEOREM f.a = 1 /\ DOMAIN f = {"a"} => f = [a |-> 1] OBVIOUS
THEOREM x.a \in S => x \in [a : S] OBVIOUS
THEOREM [a |-> 1].b = [a |-> 2].b OBVIOUS
THEOREM x[1] \in S /\ x[2] \in T => x \in S \X T OBVIOUS
THEOREM S \X T \X S = (S \X T) \X S OBVIOUS
THEOREM \A z \in S : [<<a, b>> \in S |-> a][z] = z[1] OBVIOUS
THEOREM [S -> T] # {} OBVIOUS

THEOREM Len(x) \in Nat OBVIOUS
THEOREM Len(Append(x, y)) = Len(x) + 1 OBVIOUS
THEOREM Tail(<<>>) = <<>> OBVIOUS
THEOREM \A s \in Seq(S) : Head(s) \in S OBVIOUS
THEOREM \A s \in Seq(S) : Tail(s) \in Seq(S) OBVIOUS
THEOREM \A s \in Seq(S) : SubSeq(s, 0, 1) \in Seq(S) OBVIOUS
THEOREM x \o <<>> = x OBVIOUS
THEOREM Cardinality(S) \in Nat OBVIOUS
THEOREM Cardinality(S) = 0 => S = {} OBVIOUS
THEOREM Cardinality({x, y}) = 2 OBVIOUS
THEOREM IsFiniteSet(S) OBVIOUS

THEOREM (CHOOSE a \in S : TRUE) \in S OBVIOUS
THEOREM P(CHOOSE a : P(a)) OBVIOUS
THEOREM (CHOOSE a \in {1, 2} : TRUE) = 1 OBVIOUS
THEOREM Min({1, 2}) = CHOOSE a \in {1, 2} : a <= a BY DEF Min
THEOREM (CHOOSE a : a \notin a) \in S OBVIOUS
THEOREM LET c == CHOOSE a : a \notin {a} IN c \notin {c} OBVIOUS
THEOREM (CASE x = x -> 1 [] y = y -> 2) = 1 OBVIOUS
THEOREM (CASE x # x -> 1) = 1 OBVIOUS
THEOREM \E a : \A b : b \in a OBVIOUS
THEOREM RandomElement({1}) # RandomElement({1}) OBVIOUS

Diverge[n \in Nat] == Diverge[n] + 1
THEOREM Diverge[0] = Diverge[0] + 1 BY DEF Diverge
Liar[n \in {0}] == ~Liar[n]
THEOREM Liar[0] <=> ~Liar[0] BY DEF Liar
RECURSIVE Never
Never == ~Never
THEOREM Never <=> ~Never BY DEF Never
THEOREM LET RECURSIVE R(_) R(n) == ~R(n) IN R(0) <=> ~R(0) OBVIOUS
====
