---- MODULE Naturals ----
\* The natural numbers and their arithmetic. A name that starts with Native stands for an operator that the evaluators
\* implement. Only built-in modules see such names.

\* The set of 0, 1, 2 and so on.
Nat == NativeNat
\* The sum.
a + b == NativeAdd(a, b)
\* The difference.
a - b == NativeSubtract(a, b)
\* The product.
a * b == NativeMultiply(a, b)
\* a to the power of b.
a ^ b == NativePower(a, b)
\* Whether a is less than b.
a < b == NativeLess(a, b)
\* Whether a is greater than b.
a > b == NativeGreater(a, b)
\* Whether a is at most b.
a \leq b == NativeLessEq(a, b)
\* Whether a is at least b.
a \geq b == NativeGreaterEq(a, b)
\* The remainder, from 0 to b - 1. b must be positive.
a % b == NativeModulo(a, b)
\* The quotient, rounded down.
a \div b == NativeDivide(a, b)
\* The set of the integers from a to b, both included. It is empty if b < a.
a .. b == NativeRange(a, b)
====
