---- MODULE Wheel ----
EXTENDS Naturals
Turn(n) == (n + 1) % 4
====
