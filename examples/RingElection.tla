---------------------------- MODULE RingElection ----------------------------
(* Nodes in a ring elect a leader, though each can talk only to the next.  *)
(* Each sends a ballot with its own rank. A node passes on higher ranks    *)
(* and drops lower ones, so only one ballot comes all the way home. This   *)
(* is the algorithm of Chang and Roberts.                                  *)
(*                                                                         *)
(* Give two nodes the top rank, and see what breaks.                       *)
EXTENDS Naturals, Sequences, FiniteSets

Rank == <<3, 1, 5, 2, 4>>   \* of each node, in the order of the ring

VARIABLES
    asleep,     \* the nodes that have not sent their own ballot yet
    ballots,    \* those under way; they may overtake each other
    leaders

vars == <<asleep, ballots, leaders>>

Nodes    == DOMAIN Rank
After(n) == (n % Len(Rank)) + 1

Init == asleep = Nodes /\ ballots = {} /\ leaders = {}

Stand(n) == /\ n \in asleep
            /\ asleep' = asleep \ {n}
            /\ ballots' = ballots \cup {[rank |-> Rank[n], to |-> After(n)]}
            /\ UNCHANGED leaders

Pass(b) == /\ b.rank > Rank[b.to]
           /\ ballots' = (ballots \ {b}) \cup {[b EXCEPT !.to = After(@)]}
           /\ UNCHANGED <<asleep, leaders>>

Drop(b) == /\ b.rank < Rank[b.to]
           /\ ballots' = ballots \ {b}
           /\ UNCHANGED <<asleep, leaders>>

Win(b) == /\ b.rank = Rank[b.to]
          /\ ballots' = ballots \ {b}
          /\ leaders' = leaders \cup {b.to}
          /\ UNCHANGED asleep

Next == \/ \E n \in Nodes : Stand(n)
        \/ \E b \in ballots : Pass(b) \/ Drop(b) \/ Win(b)

Spec == Init /\ [][Next]_vars /\ WF_vars(Next)

AtMostOneLeader == Cardinality(leaders) <= 1
SomeoneWins     == <>(leaders # {})
=============================================================================
