-------------------------------- MODULE Mutex --------------------------------
(* Processes take turns at one lock. `ravel check` shows that no two are      *)
(* inside at once for the three of Mutex.cfg; `ravel proof check` shows it    *)
(* for any set of processes, finite or not.                                   *)
EXTENDS TLAPS
CONSTANT Process
VARIABLES pc, holders
vars == <<pc, holders>>

Init == pc = [p \in Process |-> "idle"] /\ holders = {}

Ask(p) == /\ pc[p] = "idle"
          /\ pc' = [pc EXCEPT ![p] = "waiting"]
          /\ UNCHANGED holders

\* Without `holders = {}`, step <2>2 fails.
Enter(p) == /\ pc[p] = "waiting" /\ holders = {}
            /\ pc' = [pc EXCEPT ![p] = "inside"]
            /\ holders' = {p}

Leave(p) == /\ pc[p] = "inside"
            /\ pc' = [pc EXCEPT ![p] = "idle"]
            /\ holders' = {}

Next == \E p \in Process : Ask(p) \/ Enter(p) \/ Leave(p)
Spec == Init /\ [][Next]_vars

Exclusion == \A p, q \in Process : pc[p] = "inside" /\ pc[q] = "inside" => p = q

\* Exclusion alone is not inductive: it does not say what the lock means.
Inv == /\ pc \in [Process -> {"idle", "waiting", "inside"}]
       /\ holders \subseteq Process
       /\ \A p \in Process : pc[p] = "inside" => holders = {p}

LEMMA Invariance == Spec => []Inv
<1>1. Init => Inv
  BY DEF Init, Inv
<1>2. Inv /\ [Next]_vars => Inv'
  <2> SUFFICES ASSUME Inv, [Next]_vars PROVE Inv'
    OBVIOUS
  <2> USE DEF Inv
  <2>1. ASSUME NEW p \in Process, Ask(p) PROVE Inv'
    BY <2>1 DEF Ask
  <2>2. ASSUME NEW p \in Process, Enter(p) PROVE Inv'
    BY <2>2 DEF Enter
  <2>3. ASSUME NEW p \in Process, Leave(p) PROVE Inv'
    BY <2>3 DEF Leave
  <2>4. CASE UNCHANGED vars
    BY <2>4 DEF vars
  <2> QED
    BY <2>1, <2>2, <2>3, <2>4 DEF Next
<1> QED
  BY <1>1, <1>2, PTL DEF Spec

THEOREM Safety == Spec => []Exclusion
<1>1. Inv => Exclusion
  BY DEF Inv, Exclusion
<1> QED
  BY <1>1, Invariance, PTL
==============================================================================
