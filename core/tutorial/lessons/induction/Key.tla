-------------------------------- MODULE Key ---------------------------------
\* A porter has the only key to a room, and posts it to one guest at a time.
CONSTANT Guests

VARIABLES
    free,       \* whether the porter has the key
    posted,     \* the guests to whom a key is on its way
    inside      \* the guests in the room

Init == free = TRUE /\ posted = {} /\ inside = {}

Post(g) == /\ free /\ free' = FALSE
           /\ posted' = posted \cup {g}
           /\ UNCHANGED inside

Enter(g) == /\ g \in posted /\ posted' = posted \ {g}
            /\ inside' = inside \cup {g}
            /\ UNCHANGED free

Leave(g) == /\ g \in inside /\ inside' = inside \ {g}
            /\ free' = TRUE
            /\ UNCHANGED posted

Next == \E g \in Guests : Post(g) \/ Enter(g) \/ Leave(g)

TypeOK == free \in BOOLEAN /\ posted \subseteq Guests /\ inside \subseteq Guests

Alone == \A g, h \in inside : g = h

Inv == /\ TypeOK
       /\ Alone
=============================================================================
