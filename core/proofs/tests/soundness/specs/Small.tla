---- MODULE Small ----
\* The finite reading of the library's theorems.
EXTENDS TLAPS, NaturalsInduction, WellFoundedInduction, FiniteSetTheorems, SequenceTheorems, FunctionTheorems,
        FoldsTheorems, BagsTheorems, FiniteSetsExtTheorems, SequencesExtTheorems, QuorumTheorems

\* These take the place of Nat, Int and Seq wherever a set has to be listed.
SmallNat == 0..3
SmallInt == -1..2
SmallSeq(S) == UNION {[1..n -> S] : n \in 0..3}

\* This takes the place of IsWellFoundedOn. On a finite set the two agree.
HasNoCycle(R, S) == FoldSet(LAMBDA round, left : {b \in left : \E a \in left : <<a, b>> \in R}, S, S) = {}

\* CHOOSE f : f = [x \in S |-> e] is read as the result of iterating from this. It need not be a solution.
Zeros(S) == [x \in S |-> 0]

\* An unbounded x ranges over x_T in the theorems whose names start with T, else over x_M in the module M, else over x_Any.
\* A parameter is the nearest identifier of its name. An operator P(_) ranges over P1_T(i, _) for these i, and so on.
Variants == 1..4

Sets == {{}, {1}, {2}, {1, 2}, {1, 2, 3}}
TinySets == SUBSET {1, 2}
Ranges == {{}, {0}, {0, 1}, {0, 1, 2}}
Maps(Domains, T) == UNION {[S -> T] : S \in Domains}

A_Any == Sets
B_Any == Sets
C_Any == Sets
S_Any == Sets
T_Any == Sets
All_Any == Sets
V_Any == Ranges
W_Any == Ranges
Family_Any == SUBSET TinySets
a_Any == 0..3
e_Any == 0..3
x_Any == 0..2
y_Any == 0..2
z_Any == 0..1
item_Any == 0..1
start_Any == 0..1
u_Any == Maps(TinySets, 0..1) \cup {<<2, -1>>, <<2, 0, 1>>}
v_Any == u_Any
p_Any == SmallSeq(1..2) \cup {[k \in {0} |-> 1], <<3>>}
X_Any == Maps(TinySets, 1..2) \cup {<<0>>}
Y_Any == X_Any
Z_Any == X_Any

F1_Any(i, k) == CASE i = 1 -> k [] i = 2 -> 0 [] i = 3 -> k % 2 [] i = 4 -> 2 - k
G1_Any(i, k) == F1_Any(i, k)
Op2_Any(i, j, k) == CASE i = 1 -> (j + k) % 3 [] i = 2 -> j * k [] i = 3 -> j [] i = 4 -> (2 * j + k) % 3
Pick1_Any(i, S) == CASE i = 1 -> Min(S) [] i = 2 -> Max(S) [] i = 3 -> 1 [] i = 4 -> IF 2 \in S THEN 2 ELSE Min(S)
P1_Any(i, k) == CASE i = 1 -> k >= 0 [] i = 2 -> k < 2 [] i = 3 -> k > 0 [] i = 4 -> k # 1

\* NaturalsInduction. Def takes a function in the general theorems, and the previous value in the others.
u_NaturalsInduction == [SmallNat -> 0..1]
v_NaturalsInduction == u_NaturalsInduction
S_NaturalsInduction == Ranges
u_FiniteNat == Maps({low..high : low, high \in SmallNat}, 0..1)
v_FiniteNat == u_FiniteNat
Def2_Recursive(i, f, n) ==
    CASE i = 1 -> n % 2 [] i = 2 -> (IF n = 0 THEN 1 ELSE 1 - f[n - 1]) [] i = 3 -> f[n] [] i = 4 -> 1 - f[0]
Def2_NaturalsInduction(i, w, n) == CASE i = 1 -> w [] i = 2 -> 1 - w [] i = 3 -> (w + n) % 2 [] i = 4 -> w + 1

\* WellFoundedInduction.
Relations == SUBSET ({1, 2} \X {1, 2}) \cup {{<<1, 2>>, <<2, 3>>}, {<<1, 2>>, <<2, 3>>, <<3, 1>>}}
R_Any == Relations
Q_Any == Relations
u_WellFoundedInduction(S) == [S -> 0..1]
v_WellFoundedInduction(S) == [S -> 0..1]
u_WF == Maps(Sets, 0..1)
T_WFInductiveDefType == Ranges
Def2_WF(i, f, k) ==
    CASE i = 1 -> k % 2 [] i = 2 -> (IF k = 1 THEN 1 ELSE 1 - f[k - 1]) [] i = 3 -> f[k] [] i = 4 -> 1 - f[1]
\* The definition of the closure goes through all relations on S.
S_TransitiveClosure == TinySets
S_TC == TinySets
S_RTC == TinySets
S_WFLex == TinySets
T_WFLex == TinySets

\* Finite sets, functions and folds.
P1_FS(i, S) == CASE i = 1 -> 0 \notin S [] i = 2 -> Cardinality(S) < 2 [] i = 3 -> S # {} [] i = 4 -> 2 \notin S
u_Fun_Exists == Maps(Sets, 1..3)
PickA1_Any(i, S) == IF i < 3 THEN Pick1_Any(i, S) ELSE 0
PickB1_Any(i, S) == PickA1_Any(i, S)
Image1_Any(i, k) == CASE i = 1 -> k [] i = 2 -> 3 - k [] i = 3 -> 1 [] i = 4 -> k + 1
A_MapThenFoldSetBijection == {{}, {1, 2}}
B_MapThenFoldSetBijection == {{}, {1}, {1, 2}}
V_QuorumTheorems == Sets

\* Sequences.
Alphabets == {{}, {1}, {1, 2}}
A_SequenceTheorems == Alphabets
V_SequencesExtTheorems == Alphabets
V_FoldLeft == {{}, {0}, {0, 1}}
V_FoldRight == V_FoldLeft
a_SeqOfSeq == p_Any
P1_Sequences(i, s) == CASE i = 1 -> Len(s) >= 0 [] i = 2 -> Len(s) < 2 [] i = 3 -> s # <<>> [] i = 4 -> s # <<1, 2>>
Q1_Any(i, s) == P1_Sequences(i, s)
R2_Any(i, j, k) == CASE i = 1 -> j < k [] i = 2 -> j >= k [] i = 3 -> j # k [] i = 4 -> j = k

\* Functions on sequences, which are few enough only for one letter.
OneLetter == {{1}}
V_StrictPrefixes == OneLetter
V_StrictSuffixes == OneLetter
V_PrefixRecursive == OneLetter
V_SuffixRecursive == OneLetter
g_Any == [SmallSeq({1}) -> 0..1]
h_Any == g_Any
D2_Any(i, f, s) ==
    CASE i = 1 -> Len(s) % 2 [] i = 2 -> (IF s = <<>> THEN 1 ELSE 1 - f[Tail(s)]) [] i = 3 -> f[s] [] i = 4 -> 1 - f[<<>>]
D2_Tail(i, w, s) == Def2_NaturalsInduction(i, w, Len(s))
D2_Front(i, w, s) == D2_Tail(i, w, s)

\* Where the definitions of _Meanings are compared with those that are evaluated.
ArgumentsOfIsInjective == Maps(Sets, 1..3)
ArgumentsOfMin == (SUBSET (-2..2)) \ {{}}
ArgumentsOfMax == ArgumentsOfMin
ArgumentsOfIsABag == Maps(Sets, -1..2)

\* Copies of theorems, each with one mistake.
THEOREM NoBase == ASSUME NEW P(_) PROVE (\A k \in Nat : P(k) => P(k + 1)) => \A k \in Nat : P(k)
THEOREM RecursiveWithoutLookingBack ==
    ASSUME NEW Def(_, _) PROVE LET u[k \in Nat] == Def(u, k) IN u = [k \in Nat |-> Def(u, k)]
THEOREM WFDefWithoutFoundation ==
    ASSUME NEW Def(_, _) PROVE \A R, S, u : WFDefOn(R, S, Def) /\ OpDefinesFcn(u, S, Def) => WFInductiveDefines(u, S, Def)
THEOREM UnionOfWellFounded == \A Q, R, S : IsWellFoundedOn(Q, S) /\ IsWellFoundedOn(R, S) => IsWellFoundedOn(Q \cup R, S)
THEOREM OverlapForgotten == \A A, B : Cardinality(A \cup B) = Cardinality(A) + Cardinality(B)
THEOREM EmptySetForgotten == \A A, B : ExistsInjection(A, B) => ExistsSurjection(B, A)
THEOREM EmptySeqForgotten == \A A : \A p \in Seq(A) : Len(p) > 0
THEOREM NegativesForgotten == \A A \in SUBSET Int : SumSet(A) \in Nat
THEOREM OrderForgotten ==
    ASSUME NEW Op(_, _) PROVE \A z, A : \A a \in A : Op(a, FoldSet(Op, z, A \ {a})) = FoldSet(Op, z, A)
THEOREM SidesSwapped == \A A : \A p, q \in Seq(A) : IsPrefix(p, q \o p)
THEOREM TransitivityForgotten ==
    ASSUME NEW R(_, _), NEW A, NEW p \in Seq(A) \ {<<>>}, NEW x \in A
    PROVE  IsSorted(p, R) /\ R(Last(p), x) => IsSorted(Append(p, x), R)
THEOREM CopiesLost == \A X, Y : IsABag(X) /\ IsABag(Y) => (X (-) Y) (+) Y = X
====
