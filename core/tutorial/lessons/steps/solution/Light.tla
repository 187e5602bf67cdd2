------------------------------- MODULE Light --------------------------------
VARIABLE light

Init == light = "red"

Go   == light = "red"    /\ light' = "green"
Slow == light = "green"  /\ light' = "yellow"
Stop == light = "yellow" /\ light' = "red"

Next == Go \/ Slow \/ Stop

\* Ravel checks this in every state, and so catches a misspelt colour.
IsColour == light \in {"red", "green", "yellow"}
=============================================================================
