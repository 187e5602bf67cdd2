---- MODULE Bitwise ----
\* The binary digits of natural numbers.
LOCAL INSTANCE Integers

x & y == NativeBitAnd(x, y)
x | y == NativeBitOr(x, y)
x ^^ y == NativeBitXor(x, y)

\* Flips each digit up to the highest 1.
Not(a) == IF a <= 0 THEN 0 ELSE NativeFold(LAMBDA k, ones : ones | (ones \div 2^(2^k)), a, 0..5) - a
shiftR(n, pos) == IF pos <= 62 THEN n \div 2^pos ELSE IF n < 0 THEN -1 ELSE 0
====
