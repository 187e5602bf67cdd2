---- MODULE VectorClocks ----
\* Logs whose entries carry vector clocks. A clock is a function from nodes to numbers, where a missing node counts as 0.
EXTENDS Naturals, Sequences, Functions

LOCAL IsAheadSomewhere(mine, theirs) == \E at \in DOMAIN mine : mine[at] > IF at \in DOMAIN theirs THEN theirs[at] ELSE 0

\* No entry has a clock that an earlier one's covers.
IsCausalOrder(log, clock(_)) ==
    \A late \in 2..Len(log) : \A early \in 1..(late - 1) : IsAheadSomewhere(clock(log[late]), clock(log[early]))

\* A cause has a clock with a smaller sum than its effect, so sorting by that sum gives one of the causal orders.
CausalOrder(log, clock(_), node(_), domain(_)) ==
    LET Weight(stamp) == NativeFold(LAMBDA at, total : total + stamp[at], 0, domain(stamp))
        ranked == NativeSetToSeq({<<Weight(clock(log[at])), at>> : at \in 1..Len(log)})
    IN  [rank \in 1..Len(log) |-> log[ranked[rank][2]]]
====
