---------------------------- MODULE Bridge_anim -----------------------------
EXTENDS Bridge, Sketch

Tree(x, y) == Shift(x, y, <<
    Circle(0, 0, 11, Tint(Green, "0.3")),
    Circle(10, 6, 8, Tint(Green, "0.45")),
    Circle(-7, 9, 6, Tint(Green, "0.45"))>>)

Ripple(x, y) ==
    Path("M" \o Pair(x, y) \o "q4 -4 8 0t8 0t8 0",
         [opacity |-> "0.5"] @@ Stroke(Blue, 1))

Scenery == Group(<<
    Rect(0, 0, 400, 160, Fill("var(--good-soft)") @@ Round(8)),
    Path("M160 0Q142 40 154 80T148 160H244Q260 120 248 80T252 0Z", Fill(Paper)),
    Path("M160 0Q142 40 154 80T148 160H244Q260 120 248 80T252 0Z",
         Tint(Blue, "0.22")),
    Ripple(172, 18), Ripple(206, 38), Ripple(170, 122), Ripple(208, 142),
    Tree(34, 20), Tree(104, 136), Tree(300, 18), Tree(362, 134),
    Path("M0 52H100L140 64H260L300 52H400V108H300L260 96H140L100 108H0Z",
         Fill(Faint)),
    Path("M6 80H100M394 80H300",
         [stroke_dasharray |-> "8 9"] @@ Stroke(Grey, 1)),
    Path("M134 59L142 63H258L266 59M134 101L142 97H258L266 101",
         Stroke(Orange, 3))>>, <<>>)

\* From above, heading right.
Body(colour, lights) == <<
    When(lights, <<Path("M19 -7L58 -14V14L19 7Z", Tint("#f5c030", "0.4"))>>),
    Path("M-14 -10h6M7 -10h6M-14 10h6M7 10h6", Stroke(Ink, 3)),
    Rect(-20, -10, 40, 20, Fill(colour) @@ Round(7)),
    Path("M4 -6L10 -7Q13 0 10 7L4 6ZM-11 -6L-15 -6Q-17 0 -15 6L-11 6Z",
         Tint(Paper, "0.85")),
    Path("M18 -6v2M18 6v-2", Stroke("#f5c030", 3))>>

\* Seen from the middle of the bridge. The blue car is the red one, turned.
Spot == [driving |-> <<-172, 14>>, waiting |-> <<-106, 12>>,
         going |-> <<-92, 6>>, across |-> <<168, 14>>]
        @@ ("on bridge" :> <<-20, 0>>)

Car(c) ==
    LET way    == IF c = "red" THEN 1 ELSE -1
        colour == IF c = "red" THEN Red ELSE Blue
        spot   == Spot[car[c]]
        askew  == IF NoCrash THEN 0 ELSE -12
    IN  Thing(c, 200 + way * spot[1], 80 + way * spot[2], <<
            Turn(90 - 90 * way + askew, Body(colour, car[c] = "going")),
            When(car[c] = "going",
                 <<Shift(0, -15, <<Bubble(66, "All clear!", colour)>>)>>)>>)

Bang == When(~NoCrash, <<
    Path("M0 -19L4 -8L14 -14L9 -3L19 2L8 5L11 16L2 9L-4 19L-5 7L-17 9L-9 0"
         \o "L-16 -10L-5 -8Z", Fill("#f5c030") @@ Stroke(Orange, 1)),
    Shift(0, -24, <<Bubble(56, "Crash!", Ink)>>)>>)

AnimView == Picture(<<Scenery, Each(Cars, Car), Shift(200, 80, <<Bang>>)>>)
=============================================================================
