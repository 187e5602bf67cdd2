---- MODULE Booking ----
\* Each buyer looks for a free seat, and then takes it in a second step.
EXTENDS Integers
CONSTANT Buyers
VARIABLES free, at

Init == free = 1 /\ at = [b \in Buyers |-> "looking"]

Look(b) == at[b] = "looking" /\ free > 0 /\ at' = [at EXCEPT ![b] = "paying"] /\ UNCHANGED free
Take(b) == at[b] = "paying" /\ free' = free - 1 /\ at' = [at EXCEPT ![b] = "seated"]
Next == \E b \in Buyers : Look(b) \/ Take(b)

NeverOversold == free >= 0
====
