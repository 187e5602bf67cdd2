---- MODULE Valid ----
EXTENDS Integers, Sequences, FiniteSetTheorems, SequenceTheorems, FiniteSetsExt, TLC, TLAPS
CONSTANTS N, S, T, P(_)
VARIABLES v, w
ASSUME Size == N \in Nat /\ N > 0
ASSUME T # {}

\* Sets
THEOREM S \cup T = T \cup S OBVIOUS
THEOREM (S \ T) \cap T = {} OBVIOUS
THEOREM UNION SUBSET S = S OBVIOUS
THEOREM \E t : t \in T OBVIOUS
THEOREM {x \in S : P(x)} \in SUBSET S OBVIOUS
THEOREM {2 * n : n \in 1..2} \subseteq 2..4 OBVIOUS
THEOREM {<<a, b>> : a \in S, b \in T} = S \X T OBVIOUS
THEOREM \A <<a, b>> \in S \X T : b \in T OBVIOUS
THEOREM {<<a, b>> \in S \X T : a = b} \subseteq S \X S OBVIOUS
THEOREM Cardinality({1, 2, 1}) = 2 OBVIOUS
THEOREM IsFiniteSet(1..N) /\ Cardinality(1..N) = N BY Size, FS_Interval
THEOREM "a" # "b" /\ "a" \in STRING OBVIOUS

\* Functions, records and sequences
THEOREM [x \in S |-> 0] \in [S -> Nat] OBVIOUS
THEOREM \A f \in [S -> T], x \in S : [f EXCEPT ![x] = @] = f OBVIOUS
THEOREM \A f \in [S -> [a : Nat]], x \in S : [f EXCEPT ![x].a = @ + 1] \in [S -> [a : Nat]] OBVIOUS
THEOREM [a, b \in Nat |-> a + b][1, 2] = 3 OBVIOUS
THEOREM [a |-> 1, b |-> 2] = [b |-> 2, a |-> 1] /\ [a |-> 1] # [b |-> 1] /\ <<1>> # <<1, 1>> OBVIOUS
THEOREM (1 :> "a" @@ 2 :> "b")[2] = "b" OBVIOUS
THEOREM \A s \in Seq(S), x \in S : Append(s, x) \in Seq(S) /\ Len(Append(s, x)) > 0 OBVIOUS
THEOREM \A s \in Seq(S) : s # <<>> => <<Head(s)>> \o Tail(s) = s OBVIOUS
THEOREM \A s \in Seq(S) : SubSeq(s, 1, Len(s)) = s OBVIOUS
THEOREM \A s \in Seq(S) : SelectSeq(s, P) \in Seq({x \in S : P(x)}) OBVIOUS

\* Numbers and choices
THEOREM (-7) \div 2 = -4 /\ (-7) % 2 = 1 /\ 2 ^ 2 = 4 OBVIOUS
THEOREM \A a, b \in Int : a * b = b * a /\ a + 0 = a OBVIOUS
THEOREM (CHOOSE t \in T : TRUE) \in T OBVIOUS
THEOREM (CHOOSE x : x \notin S) \notin S OBVIOUS
THEOREM (CHOOSE x \in S \cup T : P(x)) = CHOOSE y \in T \cup S : ~~P(y) OBVIOUS
THEOREM (CASE 1 > 2 -> "a" [] 2 > 1 -> "b") = "b" /\ (CASE 1 > 2 -> "a" [] OTHER -> "c") = "c" OBVIOUS
THEOREM Max({1, 2}) = 2 BY DEF Max

\* Steps
Both == /\ first:: N > 0
        /\ \A n \in 1..N : n >= 1
THEOREM Both
<1>1. Both!first BY Size
<1>2. Both!2
  <2> TAKE n \in 1..N
  <2> QED OBVIOUS
<1> QED BY <1>1, <1>2 DEF Both
THEOREM \E a \in Nat, b \in Nat : a + b = N
<1> USE Size
<1> WITNESS N \in Nat, 0 \in Nat
<1> QED OBVIOUS
THEOREM S \subseteq S \cup T
<1> TAKE x \in S
<1> QED OBVIOUS
THEOREM N > 5 /\ N \in Nat => N > 1
<1> HAVE N > 2
<1> QED OBVIOUS
THEOREM \E t \in T : t = t
<1>1. PICK t \in T : TRUE OBVIOUS
<1> QED BY <1>1
THEOREM \A n \in Int : n > 0 \/ n <= 0
<1>a SUFFICES ASSUME NEW n \in Int, ~(n > 0) PROVE n <= 0 OBVIOUS
<1>1. CASE n = 0 BY <1>1
<1>2. CASE n < 0 BY <1>2
<1> QED BY <1>a, <1>1, <1>2
THEOREM 1 + 1 + N = N + 2
<1> USE Size
<1>1. 1 + 1 + N = 2 + N OBVIOUS
<1>2. @ = N + 2 OBVIOUS
<1> QED BY ONLY <1>1, <1>2
THEOREM N + 1 > 1 BY Size, N + 1 > N

\* Induction, and definitions by it
THEOREM ASSUME P(0), \A n \in Nat : P(n) => P(n + 1) PROVE \A n \in Nat : P(n) BY NatInduction
THEOREM \A n \in Nat : \E k \in Nat : n = 2 * k \/ n = 2 * k + 1
<1> DEFINE Halves(n) == \E k \in Nat : n = 2 * k \/ n = 2 * k + 1
<1>1. Halves(0)
  <2> WITNESS 0 \in Nat
  <2> QED OBVIOUS
<1>2. ASSUME NEW n \in Nat, Halves(n) PROVE Halves(n + 1)
  <2>1. PICK k \in Nat : n = 2 * k \/ n = 2 * k + 1 BY <1>2
  <2>2. k + 1 \in Nat /\ (n + 1 = 2 * k + 1 \/ n + 1 = 2 * (k + 1)) BY <2>1
  <2> QED BY <2>2
<1> HIDE DEF Halves
<1>3. \A n \in Nat : Halves(n) BY <1>1, <1>2, NatInduction
<1> QED BY <1>3 DEF Halves
Sum[n \in Nat] == IF n = 0 THEN 0 ELSE Sum[n - 1] + n
THEOREM Sum[1] = 1
<1> DEFINE Step(before, n) == before + n
<1>1. NatInductiveDefHypothesis(Sum, 0, Step) BY DEF NatInductiveDefHypothesis, Sum
<1>2. NatInductiveDefConclusion(Sum, 0, Step) BY <1>1, NatInductiveDef
<1> QED BY <1>2 DEF NatInductiveDefConclusion
THEOREM ASSUME IsFiniteSet(S) PROVE IsFiniteSet({<<x>> : x \in S}) BY FS_Image

\* Actions and time
Grows(a) == a' > a
Init == v = 0
Next == v < N /\ v' = v + 1
Inv == v \in 0..N
Spec == Init /\ [][Next]_v /\ WF_v(Next)
THEOREM v \in Nat /\ Next => Grows(v) BY DEF Next
THEOREM UNCHANGED <<v, w>> /\ Inv => Inv' BY DEF Inv
THEOREM Safe == Spec => []Inv
<1>1. Init => Inv BY Size DEF Init, Inv
<1>2. Inv /\ [Next]_v => Inv' BY Size DEF Inv, Next
<1> QED BY <1>1, <1>2, PTL DEF Spec
THEOREM Spec => (v = 0 ~> v = 1)
<1>1. v = 0 /\ [Next]_v => (v = 0)' \/ (v = 1)' BY DEF Next
<1>2. v = 0 /\ <<Next>>_v => (v = 1)' BY DEF Next
<1>3. v = 0 => ENABLED <<Next>>_v
  <2>1. v = 0 => v < N /\ v + 1 # v BY Size
  <2> QED BY <2>1, ExpandENABLED DEF Next
<1> QED BY <1>1, <1>2, <1>3, PTL DEF Spec
THEOREM ASSUME []Inv PROVE [](v \in Int)
<1>1. Inv BY PTL
<1>2. v \in Int BY <1>1 DEF Inv
<1> QED BY <1>2, PTL
THEOREM v \in [S -> {0}] /\ S # {} => ENABLED <<\E a \in S : v' = [v EXCEPT ![a] = 1] /\ UNCHANGED <<w>> >>_<<v, w>>
  BY ExpandENABLED
THEOREM ENABLED (IF v = 0 THEN v' = {v} ELSE v' = <<w'>> /\ w' = v) BY ExpandENABLED
THEOREM SF_v(Next) => WF_v(Next) BY PTL
THEOREM N > 3 => [](N > 3) BY PTL
THEOREM (\A x \in S : [](v # x)) => [](\A x \in S : v # x) OBVIOUS

\* Instances
Same == INSTANCE Lamp WITH on <- v, spare <- v
Apart == INSTANCE Lamp WITH on <- v, spare <- w
Sized == INSTANCE Claims WITH K <- N + 1
Each(k) == INSTANCE Claims WITH K <- k
THEOREM Same!CanDiffer BY ExpandENABLED, TRUE # FALSE DEF Same!CanDiffer
THEOREM Apart!Flip => UNCHANGED w BY DEF Apart!Flip
THEOREM N + 1 # 0 BY Sized!NotZero
THEOREM N' = N BY Each(N)!Steady
====
