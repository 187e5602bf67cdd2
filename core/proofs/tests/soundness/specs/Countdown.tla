---- MODULE Countdown ----
\* Liveness, by fairness and induction.
EXTENDS Integers, NaturalsInduction, TLAPS
CONSTANT Start
ASSUME StartType == Start \in Nat
VARIABLES left, rung
vars == <<left, rung>>
Small == left \in -4..6

\* The spec.
Init == left = Start /\ rung = 0
Tick == left > 0 /\ left' = left - 1 /\ rung' = rung /\ left' \in Nat /\ rung' \in Nat
Finish == left = 0 /\ rung = 0 /\ rung' = 1 /\ UNCHANGED left
Next == Tick \/ Finish
Fair == [][Next]_vars /\ WF_vars(Tick) /\ WF_vars(Finish)
Spec == Init /\ Fair

Inv == left \in 0..Start /\ rung \in 0..1
Rung == rung = 1
Goal == <> Rung

\* The proof.
At(n) == left = n
Ends(n) == []Inv /\ Fair => [](At(n) => <>Rung)

LEMMA Typed == Spec => []Inv
<1>1. Init => Inv BY StartType DEF Init, Inv
<1>2. Inv /\ [Next]_vars => Inv' BY StartType DEF Inv, Next, Tick, Finish, vars
<1> QED BY <1>1, <1>2, PTL DEF Spec, Fair

THEOREM Spec => Goal
<1> USE StartType
<1>1. Ends(0)
  <2>1. Inv /\ At(0) /\ [Next]_vars => At(0)' BY DEF Inv, At, Next, Tick, Finish, vars
  <2>2. <<Finish>>_vars => Rung' BY DEF Finish, Rung
  <2>3. Inv /\ At(0) /\ ~Rung => ENABLED <<Finish>>_vars BY ExpandENABLED DEF Inv, At, Rung, Finish, vars
  <2> QED BY <2>1, <2>2, <2>3, PTL DEF Ends, Fair
<1>2. ASSUME NEW n \in Nat PROVE Ends(n) => Ends(n + 1)
  <2>1. Inv /\ At(n + 1) /\ [Next]_vars => At(n + 1)' \/ At(n)' BY DEF Inv, At, Next, Tick, Finish, vars
  <2>2. At(n + 1) /\ <<Tick>>_vars => At(n)' BY DEF At, Tick
  <2>3. Inv /\ At(n + 1) => ENABLED <<Tick>>_vars
    <3>1. Inv /\ At(n + 1) => left > 0 /\ left - 1 \in Nat /\ left - 1 # left /\ rung \in Nat BY DEF Inv, At
    <3> QED BY <3>1, ExpandENABLED DEF Tick, vars
  <2>4. []Inv /\ Fair => [](At(n + 1) => <>At(n)) BY <2>1, <2>2, <2>3, PTL DEF Fair
  <2> QED BY <2>4, PTL DEF Ends
<1>3. \A n \in Nat : Ends(n) BY <1>1, <1>2, NatInduction
<1>4. Ends(Start) BY <1>3
<1>5. Init => At(Start) BY DEF Init, At
<1> QED BY <1>4, <1>5, Typed, PTL DEF Spec, Ends, Goal
====
