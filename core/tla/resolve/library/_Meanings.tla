---- MODULE _Meanings ----
\* What operators of the other built-in modules mean in a proof. Their own texts say how to compute them, and may rely on
\* finite arguments or on the order in which CHOOSE tries values. A proof may rely on neither.

IsInjective(f) == \A a, b \in DOMAIN f : f[a] = f[b] => a = b

Min(S) == CHOOSE least \in S : \A other \in S : NativeLessEq(least, other)
Max(S) == CHOOSE most \in S : \A other \in S : NativeLessEq(other, most)

IsABag(B) == B \in [DOMAIN B -> NativeNat \ {0}]
====
