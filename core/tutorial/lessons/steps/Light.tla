------------------------------- MODULE Light --------------------------------
VARIABLE light

Init == light = "red"

Go   == light = "red"    /\ light' = "green"
Slow == light = "green"  /\ light' = "yellow"

Next == Go \/ Slow

\* Ravel checks this in every state, and so catches a misspelt colour.
IsColour == light \in {"red", "green", "yellow"}
=============================================================================
