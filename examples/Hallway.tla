------------------------------ MODULE Hallway -------------------------------
(* Two polite people meet in a hallway. Whoever finds the way blocked      *)
(* decides to step aside, and then does. Nobody is ever stuck, and yet     *)
(* they may never get past: a livelock. The counterexample is a loop.      *)
(*                                                                         *)
(* With Polite = {"ann"}, Bob stands still, and they pass.                 *)
CONSTANT Polite     \* those who step aside

VARIABLES
    side,       \* the wall that each person walks along
    dodging,    \* those who have decided to step aside
    passed

vars == <<side, dodging, passed>>

People  == {"ann", "bob"}
Blocked == side["ann"] = side["bob"]

Init == side = [p \in People |-> "north"] /\ dodging = {} /\ passed = FALSE

Notice(p) == /\ Blocked /\ p \notin dodging
             /\ dodging' = dodging \cup {p}
             /\ UNCHANGED <<side, passed>>

Dodge(p) ==
    /\ p \in dodging
    /\ side' = [side EXCEPT ![p] = IF @ = "north" THEN "south" ELSE "north"]
    /\ dodging' = dodging \ {p}
    /\ UNCHANGED passed

Pass == /\ ~Blocked /\ dodging = {}
        /\ passed' = TRUE
        /\ UNCHANGED <<side, dodging>>

Next == Pass \/ \E p \in Polite : Notice(p) \/ Dodge(p)

\* Fairness: they do not just stand there while something can be done.
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)

GetPast == <>passed
=============================================================================
