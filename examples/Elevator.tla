------------------------------ MODULE Elevator ------------------------------
(* An elevator that heads for the nearest call never stops working, and    *)
(* yet can keep someone waiting for ever: the counterexample is a loop.    *)
(* With `--constant Sweeps=TRUE` it turns only at the ends of the shaft,   *)
(* and every call is served.                                               *)
EXTENDS Integers

CONSTANTS Floors, Sweeps

VARIABLES
    at,         \* the floor of the car
    heading,    \* 1 for up and -1 for down
    calls       \* the floors at which someone waits

vars == <<at, heading, calls>>

Init == at = 1 /\ heading = 1 /\ calls = {}

Call(f) == f # at /\ calls' = calls \cup {f} /\ UNCHANGED <<at, heading>>

Open == at \in calls /\ calls' = calls \ {at} /\ UNCHANGED <<at, heading>>

Distance(f) == IF f > at THEN f - at ELSE at - f

Nearest == {f \in calls : \A g \in calls : Distance(f) <= Distance(g)}

Ways ==
    IF Sweeps THEN {IF at + heading \in 1..Floors THEN heading ELSE -heading}
    ELSE {IF f > at THEN 1 ELSE -1 : f \in Nearest}

Move ==
    /\ calls # {} /\ at \notin calls
    /\ heading' \in Ways
    /\ at' = at + heading'
    /\ UNCHANGED calls

Next == Open \/ Move \/ \E f \in 1..Floors : Call(f)

\* The car has to work. Nobody has to call it.
Spec == Init /\ [][Next]_vars /\ WF_vars(Open \/ Move)

Served == \A f \in 1..Floors : f \in calls ~> f \notin calls
=============================================================================
