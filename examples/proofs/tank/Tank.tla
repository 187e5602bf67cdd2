-------------------------------- MODULE Tank --------------------------------
(* A pump fills a tank, and is switched off when the tank is full.         *)
VARIABLES level, pumping

Init == level = "empty" /\ pumping = FALSE

Higher == CASE level = "empty" -> "half"
            [] level = "half"  -> "full"
            [] OTHER           -> "spilling"

Start == level # "full" /\ pumping' = TRUE /\ UNCHANGED level
Pump  == pumping /\ level' = Higher /\ pumping' = (Higher # "full")
Drain == level' = "empty" /\ UNCHANGED pumping

Next == Start \/ Pump \/ Drain
Spec == Init /\ [][Next]_<<level, pumping>>

Fits == level # "spilling"
=============================================================================
