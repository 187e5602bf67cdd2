------------------------------- MODULE Upload -------------------------------
VARIABLE file   \* where the file is

vars == <<file>>

Init == file = "client"

Send  == file = "client"  /\ file' = "network"
Drop  == file = "network" /\ file' = "client"
Store == file = "network" /\ file' = "server"

Next == Send \/ Drop \/ Store

Spec == /\ Init
        /\ [][Next]_vars
        /\ WF_vars(Send)
        /\ SF_vars(Store)

Arrives == <>(file = "server")
=============================================================================
