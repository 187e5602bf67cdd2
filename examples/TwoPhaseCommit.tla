--------------------------- MODULE TwoPhaseCommit ---------------------------
(* Several databases must all commit a transaction, or all abort it. First *)
(* the manager of each one votes. Then a coordinator decides, and commits  *)
(* only if it has counted a yes from everyone. Messages may be late, or    *)
(* never arrive.                                                           *)
(*                                                                         *)
(* Each further manager makes about six times as many states. Try 8. With  *)
(* 12 there are billions, and it takes Prove, which does not visit them.   *)
EXTENDS Naturals

CONSTANT Managers   \* how many there are

VARIABLES
    phase,      \* how far each manager is
    sent,       \* the managers that have sent a yes
    counted,    \* those whose yes has reached the coordinator
    decision    \* "open", "committed" or "aborted"

All == 1..Managers

Init == /\ phase = [m \in All |-> "working"]
        /\ sent = {} /\ counted = {}
        /\ decision = "open"

\* A yes is a promise: from now on the manager waits for the decision.
VoteYes(m) == /\ phase[m] = "working"
              /\ phase' = [phase EXCEPT ![m] = "promised"]
              /\ sent' = sent \cup {m}
              /\ UNCHANGED <<counted, decision>>

GiveUp(m) == /\ phase[m] = "working"
             /\ phase' = [phase EXCEPT ![m] = "aborted"]
             /\ UNCHANGED <<sent, counted, decision>>

Count(m) == /\ decision = "open" /\ m \in sent
            /\ counted' = counted \cup {m}
            /\ UNCHANGED <<phase, sent, decision>>

Commit == /\ decision = "open" /\ counted = All
          /\ decision' = "committed"
          /\ UNCHANGED <<phase, sent, counted>>

\* The coordinator can lose patience at any time.
TimeOut == /\ decision = "open"
           /\ decision' = "aborted"
           /\ UNCHANGED <<phase, sent, counted>>

Learn(m) == /\ decision # "open"
            /\ phase' = [phase EXCEPT ![m] = decision]
            /\ UNCHANGED <<sent, counted, decision>>

Next == \/ Commit \/ TimeOut
        \/ \E m \in All : VoteYes(m) \/ GiveUp(m) \/ Count(m) \/ Learn(m)

Anyone(p) == \E m \in All : phase[m] = p

Agreement == ~(Anyone("committed") /\ Anyone("aborted"))
=============================================================================
