---- MODULE Hostile ----
\* Its strings hold an escape character, which must not reach a terminal.
EXTENDS TLC
VARIABLE text
Init == text = "[2J" /\ PrintT(text)
Next == UNCHANGED text
Clean == text = "" \* [2J
====
