----------------------------- MODULE Hanoi_anim -----------------------------
EXTENDS Hanoi, Sketch

LOCAL INSTANCE FiniteSets

Middle(p) == 128 * p - 56
Thickness == IF Height > 5 THEN 100 \div Height ELSE 20
Colours   == <<Red, Orange, Green, Blue, Violet>>

Pole(p) == Group(<<
    Line(Middle(p), 24, Middle(p), 136, Stroke(Faint, 6)),
    Label(Middle(p), 156, ToString(p), Grey)>>, <<>>)

Disc(d) ==
    LET below == Cardinality({e \in Discs : e > d /\ peg[e] = peg[d]})
        half  == 12 + (44 * d) \div Height
    IN  Thing("disc" \o ToString(d), Middle(peg[d]), 136 - Thickness * below, <<
            Rect(-half, -Thickness, 2 * half, Thickness - 2,
                 Fill(Colours[((d - 1) % 5) + 1]) @@ Round(9))>>)

AnimView == Picture(<<
    Each(Pegs, Pole),
    Line(10, 138, 390, 138, Stroke(Grey, 4)),
    Each(Discs, Disc)>>)
=============================================================================
