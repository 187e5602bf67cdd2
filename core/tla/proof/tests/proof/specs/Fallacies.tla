---- MODULE Fallacies ----
\* None of these is proved. Most are false; the others have a gap in their proof.
EXTENDS Integers, NaturalsInduction, Sequences, TLAPS
CONSTANTS c, S, P(_)
VARIABLES v, w

\* A value now is not a value later.
Grows(a) == a' > a
Later(a) == <>(a = 0)
Apply(F(_)) == F(v)
Twice(a) == Grows(a)
Zero == v = 0
THEOREM ENABLED (v' = {v'} /\ v' = {}) BY ExpandENABLED
THEOREM ENABLED (<<v', w'>> = <<1>>) BY ExpandENABLED
THEOREM (ENABLED v) = v BY ExpandENABLED
THEOREM v = w => v' = w' OBVIOUS
THEOREM Zero => Zero' OBVIOUS
THEOREM v = w /\ Grows(v) => Grows(w) OBVIOUS
THEOREM v = w /\ Twice(v) => Twice(w) OBVIOUS
THEOREM v = w /\ Later(v) => Later(w) OBVIOUS
THEOREM (\A a : ~Grows(a)) => ~Grows(v) OBVIOUS
THEOREM Apply(LAMBDA a : a') = Apply(LAMBDA a : a) OBVIOUS
THEOREM Apply(LAMBDA a : Grows(a)) = Apply(LAMBDA a : a > a) BY DEF Grows
THEOREM v = w /\ [](v = 0) => [](w = 0) OBVIOUS
THEOREM v = w /\ ENABLED (v' = 0 /\ v' = w') => ENABLED (v' = 0 /\ w' = 1 /\ v' = w') BY ExpandENABLED
THEOREM (ENABLED (v = 0))' <=> ENABLED (v = 0) BY ExpandENABLED
THEOREM ENABLED (Zero' /\ v' = 1) BY ExpandENABLED
THEOREM ASSUME NEW STATE F PROVE ENABLED (F' /\ v' = 0) BY ExpandENABLED
THEOREM ASSUME NEW ACTION F(_), v = w, F(v) PROVE F(w) OBVIOUS
THEOREM ASSUME NEW STATE F PROVE F' = F OBVIOUS
THEOREM [](\E a \in S : v = a) => \E a \in S : [](v = a) OBVIOUS
THEOREM (\A a \in v : [](a = w)) => [](\A a \in v : a = w) OBVIOUS
THEOREM v' = v
<1>1. \A a : a' = a OBVIOUS
<1> QED BY <1>1
THEOREM v' = v
<1>1. ASSUME NEW a PROVE a' = a OBVIOUS
<1> QED BY <1>1
THEOREM \E a : [](a = v)
<1> WITNESS v
<1> QED BY PTL

\* What holds under an assumption need not hold at all times.
THEOREM ASSUME Zero PROVE []Zero BY PTL
THEOREM ASSUME Zero PROVE []Zero
<1>1. Zero OBVIOUS
<1> QED BY <1>1, PTL
THEOREM Zero => []Zero
<1>1. SUFFICES ASSUME Zero PROVE []Zero OBVIOUS
<1>2. Zero BY <1>1
<1> QED BY <1>2, PTL
THEOREM Zero => []Zero
<1> HAVE Zero
<1>2. Zero OBVIOUS
<1> QED BY <1>2, PTL
THEOREM []Zero \/ []~Zero
<1>1. CASE Zero
  <2>1. Zero BY <1>1
  <2> QED BY <2>1, PTL
<1>2. CASE ~Zero
  <2>1. ~Zero BY <1>2
  <2> QED BY <2>1, PTL
<1> QED BY <1>1, <1>2
THEOREM \E a : [](v = a)
<1>1. PICK a : v = a OBVIOUS
<1>2. v = a BY <1>1
<1>3. [](v = a) BY <1>2, PTL
<1> QED BY <1>3
THEOREM \A a \in v : [](a \in v)
<1> TAKE a \in v
<1>1. a \in v OBVIOUS
<1> QED BY <1>1, PTL
THEOREM ASSUME <>Zero PROVE []<>Zero
<1>1. <>Zero OBVIOUS
<1> QED BY <1>1, PTL
THEOREM ASSUME Zero => [](w = 0) PROVE [](Zero => [](w = 0))
<1>1. Zero => [](w = 0) OBVIOUS
<1> QED BY <1>1, PTL
THEOREM []<>Zero => <>[]Zero BY PTL
THEOREM WF_v(v' = 1) => SF_v(v' = 1) BY PTL
THEOREM WF_v(v' = 1) => <>(v = 1) BY PTL

\* Gaps.
THEOREM Circular == c = 0 BY Circular
THEOREM c = 0 BY c = 0
THEOREM c = 0
<1> USE c = 0
<1> QED OBVIOUS
THEOREM c = 0
<1>1. c = 0 BY <1>1
<1> QED BY <1>1
THEOREM c = 0
<1> QED
THEOREM c = 0
<1> c = 0
<1> QED OBVIOUS
THEOREM c = 0
<1> SUFFICES TRUE OBVIOUS
<1> QED OBVIOUS
THEOREM c = 0
<1> SUFFICES ASSUME c = 0 PROVE c = 0 OBVIOUS
<1> QED OBVIOUS
THEOREM c = 0
<1>1. CASE c = 0 BY <1>1
<1> QED BY <1>1
THEOREM c = 0
<1>1. ASSUME c = 0 PROVE TRUE OBVIOUS
<1> QED BY <1>1!1
THEOREM c = 0
<1> PICK a \in {} : TRUE OBVIOUS
<1> QED OBVIOUS
THEOREM c = 1 => c = 0
<1> HAVE c = 0
<1> QED OBVIOUS
THEOREM \A a \in Int : a >= 0
<1> TAKE a \in Nat
<1> QED OBVIOUS
THEOREM \A a : a \in S => P(a) \/ a \in {}
<1> TAKE a \in {}
<1> QED OBVIOUS
THEOREM \E a \in S : TRUE
<1> WITNESS c \in S
<1> QED OBVIOUS
THEOREM \E a \in S : TRUE
<1> WITNESS c \in {c}
<1> QED OBVIOUS
THEOREM \E a : P(a)
<1> TAKE a
<1> QED OBVIOUS
THEOREM \A n \in Nat : P(n) BY NatInduction
THEOREM ASSUME P(0) PROVE \A n \in Nat : P(n) BY NatInduction
LEMMA Skipped == FALSE OMITTED
LEMMA Second == c = 0 BY Skipped
THEOREM c = 0 BY Second

\* Instances.
Same == INSTANCE Lamp WITH on <- v, spare <- v
THEOREM ~Same!CanDiffer BY ExpandENABLED DEF Same!CanDiffer
THEOREM ENABLED Same!Split BY ExpandENABLED DEF Same!Split
THEOREM Same!CanDiffer <=> ENABLED Same!Split BY DEF Same!CanDiffer, Same!Split
THEOREM Same!Can(Same!Split) BY ExpandENABLED DEF Same!Can, Same!Split
THEOREM Same!Nested BY ExpandENABLED DEF Same!Nested
Dark == INSTANCE Lamp WITH on <- 0, spare <- 0
THEOREM Dark!CanLight => Dark!Lit BY ExpandENABLED DEF Dark!CanLight
Using(F(_)) == INSTANCE Congruence WITH G <- F
THEOREM v = w => v' = w' BY Using(LAMBDA a : a')!Agrees
Nought == INSTANCE Claims WITH K <- 0
Moving == INSTANCE Claims WITH K <- v
Each(k) == INSTANCE Claims WITH K <- k
THEOREM FALSE BY Nought!Positive
THEOREM FALSE BY Nought!NotZero
THEOREM FALSE BY Nought!Unproved
THEOREM FALSE BY Each(0)!NotZero
THEOREM v' = v BY Moving!Steady
THEOREM v' = v BY Each(v)!Steady
Odd == INSTANCE Absurd
THEOREM FALSE OBVIOUS
THEOREM FALSE BY Odd!Named
THEOREM FALSE BY Odd!Anything
THEOREM v = 0 /\ v' = 1 => \A i \in DOMAIN SelectSeq(<<v>>, LAMBDA z : z' # z) : FALSE OBVIOUS
Changing(list) == SelectSeq(list, LAMBDA z : z' # z)
THEOREM v = 0 => Changing(<<v>>) = Changing(<<0>>) OBVIOUS
RECURSIVE Pong
Ping[n \in {0}] == ~Pong[n]
Pong[n \in {0}] == Ping[n]
THEOREM Ping[0] = ~Pong[0] BY DEF Ping
THEOREM Pong[0] = Ping[0] BY DEF Pong
THEOREM LET RECURSIVE pong
            ping[n \in {0}] == ~pong[n]
            pong[n \in {0}] == ping[n]
        IN ping[0] = ~pong[0] /\ pong[0] = ping[0] OBVIOUS

USE c = 7
THEOREM c = 7 OBVIOUS
====
