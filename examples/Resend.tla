------------------------------- MODULE Resend -------------------------------
(* A sender repeats each numbered message until it is acknowledged, over a *)
(* network that loses, duplicates and reorders. The receiver still         *)
(* delivers every message once and in order. The numbers never end, so a   *)
(* constraint bounds the search, and the verdict says so.                  *)
EXTENDS Naturals, Sequences

CONSTANT Bound

VARIABLES
    sending,    \* the number of the message that awaits its acknowledgement
    network,    \* the packets under way
    delivered   \* what the receiver has passed on

vars == <<sending, network, delivered>>

Data(n) == [kind |-> "data", number |-> n]
Ack(n)  == [kind |-> "ack", number |-> n]

Init == sending = 1 /\ network = {} /\ delivered = <<>>

Send == /\ network' = network \cup {Data(sending)}
        /\ UNCHANGED <<sending, delivered>>

Receive(p) ==   \* The packet stays in the network, so it can arrive again.
    /\ p.kind = "data"
    /\ delivered' = IF p.number > Len(delivered)
                    THEN Append(delivered, p.number) ELSE delivered
    /\ network' = network \cup {Ack(p.number)} /\ UNCHANGED sending

Advance == /\ Ack(sending) \in network /\ sending' = sending + 1
           /\ UNCHANGED <<network, delivered>>
Lose(p) == network' = network \ {p} /\ UNCHANGED <<sending, delivered>>

Next == Send \/ Advance \/ \E p \in network : Receive(p) \/ Lose(p)

Spec == Init /\ [][Next]_vars

InOrder == \A i \in DOMAIN delivered : delivered[i] = i

OnlyGrows == [][delivered' = Append(delivered, Len(delivered) + 1)]_delivered

Bounded == sending <= Bound
=============================================================================
