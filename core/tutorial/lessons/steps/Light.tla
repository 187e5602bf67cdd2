------------------------------- MODULE Light --------------------------------
VARIABLE light

Init == light = "red"

Go   == light = "red"    /\ light' = "green"
Slow == light = "green"  /\ light' = "yellow"

Next == Go \/ Slow
=============================================================================
