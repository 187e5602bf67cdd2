------------------------------- MODULE River --------------------------------
(* A farmer must take a wolf, a goat and a cabbage over a river, in a boat *)
(* with room for one of them. Left alone, the wolf eats the goat, and the  *)
(* goat eats the cabbage. We claim that it cannot be done, and the         *)
(* counterexample shows how.                                               *)
VARIABLES
    boat,   \* the bank where the farmer and the boat are
    place   \* where each load is: on a bank, or "aboard"

Loads == {"wolf", "goat", "cabbage"}

At(p) == {x \in Loads : place[x] = p}

Peaceful(group) == "goat" \in group => group = {"goat"}

Init == boat = "left" /\ place = [x \in Loads |-> "left"]

Load(x) == /\ place[x] = boat /\ At("aboard") = {}
           /\ place' = [place EXCEPT ![x] = "aboard"]
           /\ UNCHANGED boat

Unload(x) == /\ place[x] = "aboard"
             /\ place' = [place EXCEPT ![x] = boat]
             /\ UNCHANGED boat

\* The farmer leaves a bank only if nothing there will be eaten.
Row == /\ Peaceful(At(boat))
       /\ boat' = IF boat = "left" THEN "right" ELSE "left"
       /\ UNCHANGED place

Next == Row \/ \E x \in Loads : Load(x) \/ Unload(x)

NotSolved == At("right") # Loads
=============================================================================
