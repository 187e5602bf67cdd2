--------------------------- MODULE Elevator_anim ----------------------------
EXTENDS Elevator, Sketch

Storey   == 144 \div Floors
Level(f) == 152 - Storey * (f - 1)     \* where its floor is

Landing(f) == Shift(0, Level(f), <<
    Line(184, 0, 310, 0, Stroke(Grey, 2)),
    Label(108, 4 - Storey \div 2, ToString(f), Grey),
    Circle(196, -(Storey \div 2), 4,
           Fill(IF f \in calls THEN Amber ELSE Faint)),
    Thing("caller" \o ToString(f), IF f \in calls THEN 236 ELSE 212, -1, <<
        When(f \in calls, <<
            Path("M-11 0Q-11 -13 0 -13T11 0Z", Tint(Amber, "0.55")),
            Shift(0, -25, <<Face(Amber, f = at)>>)>>)>>)>>)

Cabin == Thing("cabin", 154, Level(at), <<
    Rect(-24, 3 - Storey, 48, Storey - 4,
         Fill("var(--accent-soft)") @@ Stroke(Violet, 2) @@ Round(4)),
    Shift(0, -(Storey \div 2), <<
        Turn(90 - 90 * heading,
             <<Path("M0 8V-8M-6 -2L0 -8L6 -2", Stroke(Violet, 2))>>)>>)>>)

AnimView == Picture(<<
    Rect(124, 6, 186, 147, Stroke(Faint, 2) @@ Round(4)),
    Rect(124, 6, 60, 147, Tint(Grey, "0.1")),
    Line(154, 7, 154, Level(at) - Storey + 3, Stroke(Grey, 1)),
    Each(1..Floors, Landing),
    Cabin>>)
=============================================================================
