------------------------------ MODULE Payment -------------------------------
EXTENDS Integers

VARIABLES
    wire,       \* "empty", "request" or "receipt"
    paid,       \* whether the app has seen a receipt
    charges     \* how often the bank has charged the card

Init == wire = "empty" /\ paid = FALSE /\ charges = 0

Send == /\ wire = "empty" /\ ~paid
        /\ wire' = "request"
        /\ UNCHANGED <<paid, charges>>

Charge == /\ wire = "request"
          /\ wire' = "receipt"
          /\ charges' = charges + 1
          /\ UNCHANGED paid

Confirm == /\ wire = "receipt"
           /\ wire' = "empty"
           /\ paid' = TRUE
           /\ UNCHANGED charges

Lose == /\ wire # "empty"
        /\ wire' = "empty"
        /\ UNCHANGED <<paid, charges>>

Next == Send \/ Charge \/ Confirm \/ Lose

ChargedOnce == charges <= 1
=============================================================================
