---- MODULE Integers ----
EXTENDS Naturals

Int == NativeInt
-. a == NativeNegate(a)
====
