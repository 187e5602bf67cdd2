------------------------------- MODULE Hanoi --------------------------------
(* Move a tower from the first peg to the third, one disc at a time, and   *)
(* never put a disc on a smaller one. The spec has only these rules, and   *)
(* no strategy. A counterexample is always a shortest one, so it has       *)
(* exactly 2^Height - 1 moves.                                             *)
EXTENDS Naturals

CONSTANT Height

VARIABLE peg    \* the peg of each disc; the order on a peg follows from size

Discs == 1..Height      \* 1 is the smallest
Pegs  == 1..3

Init == peg = [d \in Discs |-> 1]

\* No smaller disc may be on top of it, or in the place where it goes.
Move(d, to) ==
    /\ to # peg[d]
    /\ \A smaller \in 1..(d - 1) : peg[smaller] \notin {peg[d], to}
    /\ peg' = [peg EXCEPT ![d] = to]

Next == \E d \in Discs, to \in Pegs : Move(d, to)

NotSolved == \E d \in Discs : peg[d] # 3
=============================================================================
