---- MODULE Naturals ----
\* The natural numbers and their arithmetic. A name that starts with Native stands for an operator that the evaluators
\* implement. Only built-in modules see such names.

Nat == NativeNat
a + b == NativeAdd(a, b)
a - b == NativeSubtract(a, b)
a * b == NativeMultiply(a, b)
a ^ b == NativePower(a, b)
a < b == NativeLess(a, b)
a > b == NativeGreater(a, b)
a \leq b == NativeLessEq(a, b)
a \geq b == NativeGreaterEq(a, b)
a % b == NativeModulo(a, b)
a \div b == NativeDivide(a, b)
a .. b == NativeRange(a, b)
====
