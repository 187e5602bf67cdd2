---- MODULE Outside ----
\* Reads a file, writes one and reads it back, each while the search is under way.
EXTENDS Json, Naturals
VARIABLES step, seen
Init == step = 0 /\ seen = <<>>
Next == /\ step' = step + 1
        /\ seen' = IF step = 0 THEN JsonDeserialize("in.json")
                   ELSE IF JsonSerialize("out/copy.json", seen) THEN JsonDeserialize("out/copy.json") ELSE <<>>
Hidden == step < 2
====
