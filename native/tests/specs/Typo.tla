---- MODULE Typo ----
EXTENDS Naturals
VARIABLE count
Init == count = 0
Next == count' = cuont + 1
====
