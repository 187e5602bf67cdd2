---------------------------- MODULE Hallway_anim ----------------------------
EXTENDS Hallway, Sketch

Person(p) ==
    LET way    == IF p = "ann" THEN 1 ELSE -1
        colour == IF p = "ann" THEN Violet ELSE Orange
    IN  Thing(p, 200 + way * (IF passed THEN 130 ELSE -38),
              IF side[p] = "north" THEN 56 ELSE 108, <<
            Path("M-13 27Q-13 12 0 12T13 27Z", Tint(colour, "0.55")),
            Face(colour, ~Blocked),
            Label(-36 * way, 12, p, Grey),
            Scale(way, 1, <<Path("M19 4l4 4l-4 4", Stroke(colour, 2))>>),
            When(p \in dodging,
                 <<Shift(0, -14, <<Bubble(70, "After you!", colour)>>)>>)>>)

Door(x, y) == Line(x, y, x + 34, y, Stroke(Faint, 7))

AnimView == Picture(<<
    Rect(4, 12, 392, 136, Tint(Grey, "0.08")),
    Path("M4 12H396M4 148H396", Stroke(Grey, 2)),
    Door(44, 12), Door(300, 12), Door(84, 148), Door(330, 148),
    Each(People, Person)>>)
=============================================================================
