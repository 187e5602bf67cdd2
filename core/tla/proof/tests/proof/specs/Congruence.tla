---- MODULE Congruence ----
CONSTANT G(_)
VARIABLES v, w
THEOREM Agrees == v = w => G(v) = G(w) OBVIOUS
====
