------------------------------ MODULE CarPark -------------------------------
EXTENDS Integers

VARIABLE cars   \* the number that the sign at the gate shows

Spaces == 3

Init == cars = 0

Enter == /\ cars <= Spaces
         /\ cars' = cars + 1

Leave == /\ cars >= 0
         /\ cars' = cars - 1

Next == Enter \/ Leave

Sensible == cars <= Spaces
=============================================================================
