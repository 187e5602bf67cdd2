------------------------------- MODULE Queens -------------------------------
(* Put a queen in each column of a chessboard so that none attacks         *)
(* another. There is no backtracking in the spec: it allows every safe     *)
(* square, and the checker does the searching.                             *)
(*                                                                         *)
(* With Size = 3 the claim holds, which proves that there is no solution.  *)
EXTENDS Integers, Sequences

CONSTANT Size

VARIABLE queens     \* the row of the queen in each column, from the left

\* Whether a queen attacks this row of the next free column.
Attacked(row) ==
    \E column \in DOMAIN queens :
        LET distance == Len(queens) + 1 - column
        IN  row - queens[column] \in {-distance, 0, distance}

Init == queens = <<>>

Put(row) == /\ ~Attacked(row)
            /\ queens' = Append(queens, row)

Next == \E row \in 1..Size : Put(row)

NotSolved == Len(queens) < Size
=============================================================================
