---- MODULE Count ----
EXTENDS Naturals
(* --algorithm Count {
  variable n = 0;
  { Step: while (n < 3) { n := n + 1 } }
} *)
====
