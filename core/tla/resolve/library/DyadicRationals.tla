---- MODULE DyadicRationals ----
\* Fractions whose denominator is a power of two, in lowest terms.
LOCAL INSTANCE Integers

RECURSIVE Gcd(_, _)
LOCAL Gcd(a, b) == IF b = 0 THEN a ELSE Gcd(b, a % b)
LOCAL Lowest(top, bottom) == LET common == Gcd(top, bottom) IN [num |-> top \div common, den |-> bottom \div common]

Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
IsDyadicRational(r) == r.den > 0 /\ NativeBitAnd(r.den, r.den - 1) = 0

Half(p) == Lowest(p.num, 2 * p.den)
Add(p, q) ==
    LET bottom == IF p.den < q.den THEN q.den ELSE p.den
        Top(r) == r.num * (bottom \div r.den)
    IN  IF p = Zero THEN q ELSE Lowest(Top(p) + Top(q), bottom)

PrettyPrint(p) ==
    IF p \in {Zero, One} THEN NativeToString(p.num)
    ELSE NativeConcat(NativeConcat(NativeToString(p.num), "/"), NativeToString(p.den))
====
