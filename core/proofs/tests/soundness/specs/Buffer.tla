---- MODULE Buffer ----
\* Sequences, records and arithmetic.
EXTENDS Integers, Sequences, TLAPS
CONSTANTS Item, Room
ASSUME RoomType == Room \in Nat
VARIABLES queue, count
vars == <<queue, count>>
Small == count.put \in -4..4 /\ count.got \in -4..4 /\ Len(queue) < 4

\* The spec.
Init == queue = <<>> /\ count = [put |-> 0 , got |-> 0 ]
Put(item) == Len(queue) < Room /\ queue' = Append(queue, item) /\ count' = [count EXCEPT !.put = @ + 1 ]
Get == Len(queue) > 0 /\ queue' = Tail(queue) /\ count' = [count EXCEPT !.got = @ + 1 ]
Next == Get \/ \E item \in Item : Put(item)
Spec == Init /\ [][Next]_vars

Inv == /\ queue \in Seq(Item) /\ count \in [put : Nat, got : Nat]
       /\ Len(queue) <= Room
       /\ Len(queue) = count.put - count.got
Close == count.got <= count.put /\ count.put <= count.got + Room
Goal == []Close

\* The proof.
THEOREM Spec => Goal
<1> USE RoomType DEF Inv
<1>1. Init => Inv BY DEF Init
<1>2. ASSUME Inv, [Next]_vars PROVE Inv'
  <2>1. CASE Get BY <1>2, <2>1 DEF Get
  <2>2. ASSUME NEW item \in Item, Put(item) PROVE Inv' BY <1>2, <2>2 DEF Put
  <2> QED BY <1>2, <2>1, <2>2 DEF Next, vars
<1>3. Inv => Close BY DEF Close
<1> QED BY <1>1, <1>2, <1>3, PTL DEF Spec, Goal
====
