------------------------- MODULE Philosophers_anim --------------------------
EXTENDS Philosophers, Sketch

Angle(p) == (360 * (p - 1)) \div Seats
Gap      == 180 \div Seats

Hungry(p) == holder[First(p)] = p /\ ~Eating(p)
Stuck(p)  == Hungry(p) /\ holder[Second(p)] # Nobody

Mood(p) ==
    CASE Eating(p) -> <<Green, "eats">>
      [] Stuck(p)  -> <<Red, "waits for " \o ToString(holder[Second(p)])>>
      [] Hungry(p) -> <<Amber, "has one fork">>
      [] OTHER     -> <<Grey, "thinks">>

Diner(p) == Group(<<
    Orbit(Angle(p), 65, <<Face(Mood(p)[1], ~Stuck(p))>>),
    Orbit(Angle(p), 35, <<
        Circle(0, 0, 9, Fill(Paper) @@ Stroke(Faint, 1)),
        Label(0, 4, ToString(p), Grey)>>)>>, <<>>)

\* A fork lies between two plates, until someone lifts it.
Fork(f) ==
    LET who  == holder[f]
        lean == IF who = Nobody THEN 0 ELSE IF who = f THEN -1 ELSE 1
    IN  Turn(Angle(f) - Gap - (lean * Gap) \div 2, <<
            Shift(0, IF who = Nobody THEN -33 ELSE -58, <<
                Path("M0 -11V11M-3 11V5Q0 0 3 5V11",
                     Stroke(IF who = Nobody THEN Grey ELSE Mood(who)[1], 2))
                >>)>>)

Caption(p) == Shift(262, 80 + (130 * (2 * p - Seats - 1)) \div (2 * Seats), <<
    Circle(0, 0, 8, Fill(Mood(p)[1])),
    Title(0, 4, ToString(p), Paper),
    Text(15, 4, Mood(p)[2], [text_anchor |-> "start"] @@ Fill(Ink))>>)

AnimView == Picture(<<
    Shift(132, 82, <<
        Circle(0, 0, 49, Fill("var(--warn-soft)") @@ Stroke(Faint, 1)),
        Each(Diners, Diner),
        Each(Forks, Fork)>>),
    Each(Diners, Caption)>>)
=============================================================================
