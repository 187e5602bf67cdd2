------------------------------- MODULE Sketch -------------------------------
(* What the gallery's animations share. A module Name_anim defines         *)
(* AnimView, the picture of one state of Name. Between two states, the     *)
(* player moves each thing from its old place to its new one.              *)
EXTENDS Integers, Sequences, SVG, TLC
LOCAL INSTANCE SequencesExt

\* These follow the page's theme, light or dark.
Ink    == "currentColor"
Paper  == "var(--bg)"
Faint  == "var(--line)"
Grey   == "var(--muted)"
Violet == "var(--accent)"
Blue   == "var(--name)"
Green  == "var(--good)"
Red    == "var(--bad)"
Amber  == "var(--warn)"
Orange == "var(--number)"

\* Attributes, which @@ joins. On a clash the left side wins.
Fill(colour)          == [fill |-> colour]
Tint(colour, opacity) == [fill |-> colour, fill_opacity |-> opacity]
Round(radius)         == [rx |-> ToString(radius)]
Stroke(colour, width) ==
    [fill |-> "none", stroke |-> colour, stroke_width |-> ToString(width)]

Path(d, attrs) == SVGElem("path", [d |-> d] @@ attrs, <<>>, "")

Label(x, y, words, colour) == Text(x, y, words, Fill(colour))
Title(x, y, words, colour) ==
    Text(x, y, words, [fill |-> colour, font_weight |-> "600"])

Pair(x, y) == ToString(x) \o " " \o ToString(y)

Shift(x, y, parts) ==
    Group(parts, [transform |-> "translate(" \o Pair(x, y) \o ")"])
Turn(degrees, parts) ==
    Group(parts, [transform |-> "rotate(" \o ToString(degrees) \o ")"])
Scale(x, y, parts) ==
    Group(parts, [transform |-> "scale(" \o Pair(x, y) \o ")"])

\* Something that moves. The id says which is which in the next picture.
Thing(id, x, y, parts) == [Shift(x, y, parts) EXCEPT !.attrs = [id |-> id] @@ @]

\* Upright, at a distance from the origin, clockwise from the top.
Orbit(degrees, distance, parts) ==
    Turn(degrees, <<Shift(0, -distance, <<Turn(-degrees, parts)>>)>>)

\* What is hidden stays in the picture, so that it can fade in.
When(shown, parts) == Group(parts, [opacity |-> IF shown THEN "1" ELSE "0"])

Each(set, Draw(_)) ==
    LET items == SetToSeq(set)
    IN  Group([i \in DOMAIN items |-> Draw(items[i])], <<>>)

\* A speech bubble that points down at the origin.
Bubble(width, words, colour) == Group(<<
    Rect(-(width \div 2), -23, width, 18, Fill(colour) @@ Round(9)),
    Path("M-4 -6L0 0L4 -6Z", Fill(colour)),
    Title(0, -10, words, Paper)>>, <<>>)

Face(colour, happy) == Group(<<
    Circle(0, 0, 12, Fill(colour)),
    Path("M-4 -3v1M4 -3v1", Stroke(Paper, 3)),
    Path(IF happy THEN "M-4 4Q0 8 4 4" ELSE "M-4 6Q0 3 4 6", Stroke(Paper, 2))
    >>, <<>>)

Picture(parts) ==
    Svg(parts, [viewBox |-> "0 0 400 160", class |-> "themed",
                font_size |-> "11", text_anchor |-> "middle",
                stroke_linecap |-> "round", stroke_linejoin |-> "round"])
=============================================================================
