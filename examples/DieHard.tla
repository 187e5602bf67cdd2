------------------------------ MODULE DieHard ------------------------------
(* With a tap, a drain, a 5-gallon jug and a 3-gallon jug, measure out     *)
(* exactly 4 gallons. We claim that it cannot be done, and the checker's   *)
(* counterexample is the shortest solution.                                *)
EXTENDS Naturals

VARIABLES big, small    \* gallons in each jug

BigHolds   == 5
SmallHolds == 3

TypeOK == big \in 0..BigHolds /\ small \in 0..SmallHolds

Init == big = 0 /\ small = 0

FillBig    == big' = BigHolds /\ UNCHANGED small
FillSmall  == small' = SmallHolds /\ UNCHANGED big
DrainBig   == big' = 0 /\ UNCHANGED small
DrainSmall == small' = 0 /\ UNCHANGED big

\* Pouring stops when one jug is empty or the other is full.
Pour(from, to, holds) ==
    LET room   == holds - to
        poured == IF from < room THEN from ELSE room
    IN  from' = from - poured /\ to' = to + poured

PourIntoBig   == Pour(small, big, BigHolds)
PourIntoSmall == Pour(big, small, SmallHolds)

Next == \/ FillBig     \/ FillSmall
        \/ DrainBig    \/ DrainSmall
        \/ PourIntoBig \/ PourIntoSmall

Spec == Init /\ [][Next]_<<big, small>>

NotSolved == big # 4
=============================================================================
