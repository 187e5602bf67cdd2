---- MODULE Combinatorics ----
EXTENDS Naturals

factorial[n \in Nat] == NativeFold(LAMBDA factor, product : product * factor, 1, 2..n)

\* In how many ways k of n things can be taken.
choose(n, k) ==
    LET fewer == IF 2 * k <= n THEN k ELSE n - k
    IN  CASE n >= 0 /\ k >= 0 ->
            IF k > n THEN 0 ELSE NativeFold(LAMBDA taken, ways : (ways * (n + 1 - taken)) \div taken, 1, 1..fewer)
====
