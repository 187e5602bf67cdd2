------------------------ MODULE TwoPhaseCommit_anim -------------------------
EXTENDS TwoPhaseCommit, Sketch

Colour == [working |-> Grey, open |-> Grey, promised |-> Amber,
           committed |-> Green, aborted |-> Red]

Column(m) == (400 * (2 * m - 1)) \div (2 * Managers)
Socket(m) == 200 + 7 * (2 * m - Managers - 1)

Database(m) ==
    LET colour == Colour[phase[m]]
    IN  Group(<<
            Line(Socket(m), 46, Column(m), 100, Stroke(Faint, 2)),
            Shift(Column(m), 108, <<
                Path("M-16 0a16 6 0 0 1 32 0v22a16 6 0 0 1 -32 0Z",
                     Tint(colour, "0.2") @@ Stroke(colour, 2)),
                Path("M-16 0a16 6 0 0 0 32 0M-16 11a16 6 0 0 0 32 0",
                     Stroke(colour, 2)),
                When(Managers < 7, <<Label(0, 44, phase[m], colour)>>)>>)
            >>, <<>>)

\* A yes sets out from its manager, and ends up with the coordinator.
Vote(m) ==
    LET part == IF m \in counted THEN 2 ELSE IF m \in sent THEN 1 ELSE 0
    IN  Thing("vote" \o ToString(m),
              Column(m) + (part * (Socket(m) - Column(m))) \div 2,
              100 - 27 * part, <<
            When(m \in sent, <<
                Circle(0, 0, 6, Fill(Green)),
                Path("M-3 0l2 2l4 -4", Stroke(Paper, 1))>>)>>)

AnimView == Picture(<<
    Each(All, Database),
    Rect(136, 6, 128, 40, Tint(Colour[decision], "0.15")
                          @@ Stroke(Colour[decision], 2) @@ Round(8)),
    Title(200, 21, "coordinator", Ink),
    Label(200, 35, decision, Colour[decision]),
    Each(All, Vote)>>)
=============================================================================
