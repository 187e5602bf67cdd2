---- MODULE Lamp ----
VARIABLES on, spare
Flip == on' = ~on /\ spare' = spare
CanDiffer == ENABLED (on' # spare')
Can(A) == ENABLED A
Split == on' # spare'
Lit == on = 1
CanLight == ENABLED (Lit')
Nested == ENABLED (on' = 1 /\ (ENABLED (on = 2))')
====
