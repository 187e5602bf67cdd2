------------------------------- MODULE Bridge -------------------------------
(* Two cars come to a bridge with one lane. Each driver looks, and goes    *)
(* only if the bridge is empty. Can they still crash?                      *)
(*                                                                         *)
(* To repair it, make Look also wait while a driver is "going".            *)
VARIABLE car    \* what each car is doing

Cars == {"red", "blue"}

Init == car = [c \in Cars |-> "driving"]

Arrive(c) == /\ car[c] = "driving"
             /\ car' = [car EXCEPT ![c] = "waiting"]

Look(c)   == /\ car[c] = "waiting"
             /\ \A other \in Cars : car[other] # "on bridge"
             /\ car' = [car EXCEPT ![c] = "going"]

Enter(c)  == /\ car[c] = "going"
             /\ car' = [car EXCEPT ![c] = "on bridge"]

Leave(c)  == /\ car[c] = "on bridge"
             /\ car' = [car EXCEPT ![c] = "across"]

\* In each step, any car does anything that it can. Every order is tried.
Next == \E c \in Cars : Arrive(c) \/ Look(c) \/ Enter(c) \/ Leave(c)

NoCrash == ~(car["red"] = "on bridge" /\ car["blue"] = "on bridge")
=============================================================================
