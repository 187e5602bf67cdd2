------------------------- MODULE RingElection_anim --------------------------
EXTENDS RingElection, Sketch

Angle(halves) == (180 * halves) \div Len(Rank)

Node(n) ==
    LET colour == IF n \in leaders THEN Green
                  ELSE IF n \in asleep THEN Grey ELSE Violet
    IN  Group(<<
            Turn(Angle(2 * n - 1),
                 <<Path("M-2 -60l4 4l-4 4", Stroke(Grey, 1))>>),
            Orbit(Angle(2 * n - 2), 56, <<
                Circle(0, 0, 13, Fill(Paper)),
                Circle(0, 0, 13, Tint(colour, "0.15") @@ Stroke(colour, 2)),
                Title(0, 4, ToString(Rank[n]), colour),
                When(n \in leaders, <<
                    Path("M-7 -16L-9 -26L-4 -22L0 -28L4 -22L9 -26L7 -16Z",
                         Fill(Amber))>>)>>)>>, <<>>)

\* The ballot of node n, in the place where it is or where it ended.
Ballot(n) ==
    LET mine  == {b \in ballots : b.rank = Rank[n]}
        Ahead(k) == ((n + k - 1) % Len(Rank)) + 1
        Least(S) == CHOOSE k \in S : \A j \in S : k <= j
        halves ==
            IF n \in asleep THEN 0
            ELSE IF mine = {}
            THEN 2 * Least({k \in Nodes : Rank[Ahead(k)] >= Rank[n]})
            ELSE 2 * Least({k \in Nodes : \E b \in mine : b.to = Ahead(k)}) - 1
        \* Ballots on the same stretch stand side by side.
        lane == Cardinality({b \in ballots : \E own \in mine :
                                b.to = own.to /\ b.rank > own.rank})
    IN  Orbit(Angle(2 * n - 2 + halves), 56 - 17 * lane, <<
            When(mine # {}, <<
                Rect(-9, -7, 18, 14, Fill(Orange) @@ Round(3)),
                Title(0, 4, ToString(Rank[n]), Paper)>>)>>)

AnimView == Picture(<<Shift(200, 86, <<
    Circle(0, 0, 56, Stroke(Faint, 2)),
    Each(Nodes, Node),
    Each(Nodes, Ballot)>>)>>)
=============================================================================
