---- MODULE Names ----
(* ```
   panic!() */ "
   ``` *)
EXTENDS Naturals
CONSTANTS Vec, Self
VARIABLES type, fooBar, foo_bar, next

Words == {"a b", "a_b", "AB", "", "1st", "say \"hi\"\n", "\\", "self", "crate"}
a ++ b == a + b
max == next
clone(self, fn) == self ++ fn

Init == type \in Words /\ fooBar = [match |-> 0, Match |-> Self] /\ foo_bar \in Vec \cup {Self} /\ next = 0

State(state, words) ==
    /\ max < 2 /\ words \in Words /\ type' = words /\ next' = clone(next, state)
    /\ fooBar' = [fooBar EXCEPT !.match = 1 - @] /\ UNCHANGED foo_bar
Next == \E w \in Words : State(1, w)

Shown == [steps |-> next]
Early == next < 2
====
