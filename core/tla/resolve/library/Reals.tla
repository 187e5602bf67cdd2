---- MODULE Reals ----
\* A spec may mention the real numbers, but nothing here has a value to compute.
EXTENDS Integers

Real == NativeOpaque
a / b == NativeOpaque
Infinity == NativeOpaque
====
