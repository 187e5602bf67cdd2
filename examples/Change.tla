------------------------------- MODULE Change -------------------------------
(* A till gives change by always taking the largest coin that fits. Does   *)
(* that use the fewest coins? With coins of 1, 2, 5 and 10 it does. With   *)
(* the coins in the configuration, the checker finds a handful that beats  *)
(* it.                                                                     *)
EXTENDS Naturals, Sequences

CONSTANTS Coins, Limit

ASSUME 1 \in Coins      \* or some amounts could not be paid at all

VARIABLES
    handful,    \* coins, picked in any way
    amount      \* what they are worth

Largest(n) == CHOOSE c \in Coins : c <= n /\ \A d \in Coins : d <= n => d <= c

\* The coins that the till gives for an amount.
RECURSIVE Greedy(_)
Greedy(n) == IF n = 0 THEN <<>> ELSE <<Largest(n)>> \o Greedy(n - Largest(n))

Init == handful = <<>> /\ amount = 0

\* The order does not matter, so large coins are picked first.
Pick(c) == /\ amount + c <= Limit
           /\ \A i \in DOMAIN handful : handful[i] >= c
           /\ handful' = Append(handful, c)
           /\ amount' = amount + c

Next == \E c \in Coins : Pick(c)

GreedyIsBest == Len(Greedy(amount)) <= Len(handful)
=============================================================================
