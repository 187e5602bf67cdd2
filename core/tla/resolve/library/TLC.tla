---- MODULE TLC ----
\* Output, assertions, registers and a few tools for writing models.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

Print(out, val) == NativePrint(out, val)
PrintT(out) == NativePrint(out, TRUE)
Assert(val, out) == NativeAssert(val, out)
JavaTime == NativeJavaTime
TLCGet(i) == NativeTlcGet(i)
TLCSet(i, v) == NativeTlcSet(i, v)

d :> e == NativeMapsTo(d, e)
f @@ g == NativeMerge(f, g)

\* The one-to-one functions from S onto itself.
Permutations(S) == NativePermutations(S)

\* Insertion sort. Op(a, b) says that a goes before b. With a strict order, ties keep their places.
SortSeq(s, Op(_, _)) ==
    LET Insert(i, sorted) ==
            LET kept == NativeFold(LAMBDA k, last : IF Op(s[i], sorted[k]) THEN last ELSE k, 0, 1..(i - 1))
            IN  Append(SubSeq(sorted, 1, kept), s[i]) \o SubSeq(sorted, kept + 1, i - 1)
    IN  NativeFold(Insert, <<>>, 1..Len(s))

RandomElement(s) == NativeRandomElement(s)
Any == NativeAny
ToString(v) == NativeToString(v)
TLCEval(v) == NativeEval(v)
====
