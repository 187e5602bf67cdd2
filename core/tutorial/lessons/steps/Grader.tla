------------------------------- MODULE Grader -------------------------------
EXTENDS Light

LessonAfter == [red |-> "green", green |-> "yellow", yellow |-> "red"]

LessonStart   == light = "red"
LessonOnly    == [][light' = LessonAfter[light]]_light
LessonMovesOn ==
    light \in DOMAIN LessonAfter => ENABLED (Next /\ light' # light)
=============================================================================
