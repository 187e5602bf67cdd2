----------------------------- MODULE River_anim -----------------------------
EXTENDS River, Sketch

\* Each figure stands on the origin.
Wolf == <<
    Path("M-11 -16L-12 -31L-4 -24H4L12 -31L11 -16L15 -11L4 -1H-4L-15 -11Z",
         Fill(Grey)),
    Path("M-7 -17l3 2M7 -17l-3 2", Stroke(Paper, 2)),
    Path("M-5 -8L0 -13L5 -8L3 -2H-3Z", Tint(Paper, "0.6")),
    Circle(0, -5, 2, Fill(Ink))>>

Coat == Fill("#f4efe4") @@ Stroke(Grey, 1)
Goat == <<
    Path("M-4 -25Q-5 -33 -11 -33M4 -25Q5 -33 11 -33", Stroke(Orange, 3)),
    Path("M-7 -24L-16 -20L-8 -17M7 -24L16 -20L8 -17M-3 -6L0 0L3 -6",
         Coat),
    Path("M-8 -22Q0 -31 8 -22L5 -8Q0 -3 -5 -8Z", Coat),
    Path("M-4 -18v1M4 -18v1M-1 -9h2", Stroke("#1c2130", 2))>>

Leaf == Fill("#86c96b") @@ Stroke("#2f7d3b", 1)
Cabbage == <<
    Circle(0, -15, 10, Fill("#c4e8a4") @@ Leaf),
    Path("M-6 -21Q2 -20 4 -12M1 -19Q3 -22 6 -22", Stroke("#2f7d3b", 1)),
    Path("M-2 -1Q-4 -19 14 -19Q11 -15 12 -10Q11 0 -2 -1Z", Leaf),
    Path("M3 -1Q4 -18 -14 -18Q-11 -14 -12 -9Q-10 0 3 -1Z", Leaf),
    Path("M-1 -3Q-4 -10 -9 -14M5 -5Q6 -11 9 -15", Stroke("#2f7d3b", 1))>>

Farmer == <<
    Rect(-8, -18, 16, 22, Fill(Violet) @@ Round(6)),
    Circle(0, -25, 8, Fill("var(--warn-soft)") @@ Stroke(Amber, 1)),
    Path("M-3 -25v0M3 -25v0", Stroke(Ink, 2)),
    Path("M-13 -30H13L7 -32Q0 -44 -7 -32Z", Fill(Amber) @@ Stroke(Amber, 1))>>

Figure == [wolf |-> Wolf, goat |-> Goat, cabbage |-> Cabbage]
Offset == [wolf |-> 20, goat |-> 56, cabbage |-> 90]

Mooring == IF boat = "left" THEN 158 ELSE 242

Passenger(x) ==
    CASE place[x] = "left"  -> Thing(x, Offset[x], 100, Figure[x])
      [] place[x] = "right" -> Thing(x, 292 + Offset[x], 100, Figure[x])
      [] OTHER              -> Thing(x, Mooring + 15, 103, Figure[x])

Bank == Path("M0 100H104Q114 100 116 112L126 160H0Z",
             Fill("var(--good-soft)"))
Grass == Path("M0 100H104Q113 100 115 108", Stroke(Green, 2))

AnimView == Picture(<<
    Circle(340, 28, 14, Tint("#f5c030", "0.7")),
    Path("M52 38a8 8 0 0 1 2 -16a12 12 0 0 1 23 -2a9 9 0 1 1 4 18Z",
         Fill(Faint)),
    Thing("farmer", Mooring - 16, 103, Farmer),
    Rect(110, 114, 180, 46, Tint(Blue, "0.22")),
    Path("M146 138q4 -4 8 0t8 0t8 0M222 146q4 -4 8 0t8 0t8 0",
         [opacity |-> "0.5"] @@ Stroke(Blue, 1)),
    Bank, Grass, Shift(400, 0, <<Scale(-1, 1, <<Bank, Grass>>)>>),
    Each(Loads, Passenger),
    Thing("boat", Mooring, 103, <<
        Path("M-39 0H39Q34 17 22 17H-22Q-34 17 -39 0Z", Fill(Orange)),
        Path("M-12 -8L-30 24", Stroke(Ink, 2))>>),
    When(~NotSolved,
         <<Shift(Mooring - 16, 60, <<Bubble(76, "All across!", Green)>>)>>)>>)
=============================================================================
