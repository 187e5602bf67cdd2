---------------------------- MODULE Queens_anim -----------------------------
EXTENDS Queens, Sketch

Side == 152 \div Size

\* The squares that a queen attacks turn red.
Square(s) ==
    LET hit == \E c \in DOMAIN queens :
                  s[2] - queens[c] \in {c - s[1], 0, s[1] - c}
    IN  Shift(Side * (s[1] - 1), Side * (s[2] - 1), <<
            Rect(0, 0, Side, Side,
                 Tint(Grey, IF (s[1] + s[2]) % 2 = 0 THEN "0.08" ELSE "0.28")),
            Rect(0, 0, Side, Side,
                 Tint(Red, IF hit /\ s[1] > Len(queens) THEN "0.3" ELSE "0"))>>)

Crown(colour) ==
    LET P(x, y) == Pair((Side * x) \div 19, (Side * y) \div 19) \o " "
    IN  Path("M" \o P(5, 15) \o P(3, 6) \o P(7, 10) \o P(10, 3) \o P(13, 10)
             \o P(17, 6) \o P(15, 15) \o "Z", Fill(colour) @@ Stroke(colour, 1))

\* A queen waits beside the board until she is placed.
Queen(c) ==
    LET placed == c \in DOMAIN queens
    IN  Thing("queen" \o ToString(c),
              IF placed THEN Side * (c - 1) ELSE -36,
              Side * ((IF placed THEN queens[c] ELSE c) - 1), <<
            Crown(IF NotSolved THEN Violet ELSE Green)>>)

AnimView == Picture(<<Shift(124, 4, <<
    Each((1..Size) \X (1..Size), Square),
    Each(1..Size, Queen)>>)>>)
=============================================================================
