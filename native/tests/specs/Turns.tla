---- MODULE Turns ----
\* Clients take turns with a lock. Exclusive holds, but only Strong is inductive.
CONSTANT Clients
VARIABLES place, free
TypeOK == place \in [Clients -> {"idle", "waiting", "inside"}] /\ free \in BOOLEAN
Init == place = [c \in Clients |-> "idle"] /\ free = TRUE
Ask(c) == place[c] = "idle" /\ place' = [place EXCEPT ![c] = "waiting"] /\ UNCHANGED free
Enter(c) == place[c] = "waiting" /\ free /\ place' = [place EXCEPT ![c] = "inside"] /\ free' = FALSE
Leave(c) == place[c] = "inside" /\ place' = [place EXCEPT ![c] = "idle"] /\ free' = TRUE
Next == \E c \in Clients : Ask(c) \/ Enter(c) \/ Leave(c)
Exclusive == \A c, d \in Clients : place[c] = "inside" /\ place[d] = "inside" => c = d
Held == free <=> \A c \in Clients : place[c] # "inside"
Strong == TypeOK /\ Exclusive /\ Held
====
