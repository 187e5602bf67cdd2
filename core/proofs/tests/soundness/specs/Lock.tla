---- MODULE Lock ----
\* Sets, functions and strings.
EXTENDS TLAPS
CONSTANT Proc
VARIABLES pc, holders
vars == <<pc, holders>>
Small == TRUE

\* The spec.
Init == pc = [p \in Proc |-> "idle" ] /\ holders = {}
Ask(p) == pc[p] = "idle" /\ pc' = [pc EXCEPT ![p] = "waiting" ] /\ UNCHANGED holders
Enter(p) == pc[p] = "waiting" /\ holders = {} /\ pc' = [pc EXCEPT ![p] = "inside" ] /\ holders' = holders \cup {p}
Leave(p) == pc[p] = "inside" /\ pc' = [pc EXCEPT ![p] = "idle" ] /\ holders' = holders \ {p}
Next == \E p \in Proc : Ask(p) \/ Enter(p) \/ Leave(p)
Spec == Init /\ [][Next]_vars

Inv == /\ pc \in [Proc -> {"idle", "waiting", "inside"}]
       /\ \A p \in Proc : p \in holders <=> pc[p] = "inside"
       /\ \A p, q \in holders : p = q
Alone == \A p, q \in Proc : pc[p] = "inside" /\ pc[q] = "inside" => p = q
Goal == [](Inv /\ Alone)

\* The proof.
THEOREM Spec => Goal
<1>1. Init => Inv BY DEF Init, Inv
<1>2. Inv /\ [Next]_vars => Inv' BY DEF Inv, Next, Ask, Enter, Leave, vars
<1>3. Inv => Alone BY DEF Inv, Alone
<1> QED BY <1>1, <1>2, <1>3, PTL DEF Spec, Goal
====
