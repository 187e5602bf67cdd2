---------------------------- MODULE DieHard_anim ----------------------------
EXTENDS DieHard, Sketch

Gallon == 22    \* its height

\* The origin is in the middle of the jug's bottom.
Jug(id, x, holds, level, colour) ==
    LET top == -(Gallon * holds)
        Mark(n) == Line(-36, -(Gallon * n), -28, -(Gallon * n), Stroke(Grey, 1))
    IN  Thing(id, x, 134, <<
            Rect(-36, -(Gallon * level), 72, Gallon * level,
                 Tint(colour, "0.35")),
            Line(-35, -(Gallon * level), 35, -(Gallon * level),
                 Stroke(colour, 2)),
            Each(1..holds, Mark),
            Path("M" \o Pair(-43, top - 12) \o "l6 8V-4q0 5 5 5H32q5 0 5 -5V"
                 \o ToString(top - 12), Stroke(Ink, 2)),
            Path("M" \o Pair(37, top + 4) \o "h8q9 0 9 9v16q0 9 -9 9h-8",
                 Stroke(Ink, 2)),
            Title(0, 19, ToString(level) \o " of " \o ToString(holds), Ink)>>)

Goal == Shift(0, 134 - 4 * Gallon, <<
    Line(92, 0, 176, 0, [stroke_dasharray |-> "3 5"] @@ Stroke(Green, 1)),
    Title(58, 4, "4 gallons", Green)>>)

AnimView == Picture(<<
    Goal,
    Jug("big", 140, BigHolds, big, IF NotSolved THEN Blue ELSE Green),
    Jug("small", 270, SmallHolds, small, Blue)>>)
=============================================================================
