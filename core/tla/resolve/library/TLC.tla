---- MODULE TLC ----
\* Output, assertions, registers and a few tools for writing models.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

\* Prints out, and equals val.
Print(out, val) == NativePrint(out, val)
\* Prints out, and equals TRUE.
PrintT(out) == NativePrint(out, TRUE)
\* TRUE if val is. Otherwise the check stops, and shows out.
Assert(val, out) == NativeAssert(val, out)
\* The time on the clock.
JavaTime == NativeJavaTime
\* The value of register i, or a figure about the search, such as "level".
TLCGet(i) == NativeTlcGet(i)
\* Puts v into register i, and equals TRUE.
TLCSet(i, v) == NativeTlcSet(i, v)

\* The function that maps d, and nothing else, to e.
d :> e == NativeMapsTo(d, e)
\* The function with the keys of both. Where both have a key, f counts.
f @@ g == NativeMerge(f, g)

\* The one-to-one functions from S onto itself.
Permutations(S) == NativePermutations(S)

\* Insertion sort. Op(a, b) says that a goes before b. With a strict order, ties keep their places.
SortSeq(s, Op(_, _)) ==
    LET Insert(i, sorted) ==
            LET kept == NativeFold(LAMBDA k, last : IF Op(s[i], sorted[k]) THEN last ELSE k, 0, 1..(i - 1))
            IN  Append(SubSeq(sorted, 1, kept), s[i]) \o SubSeq(sorted, kept + 1, i - 1)
    IN  NativeFold(Insert, <<>>, 1..Len(s))

\* An element of the set s, drawn at random.
RandomElement(s) == NativeRandomElement(s)
\* A set that has every value as a member.
Any == NativeAny
\* v, written as a string.
ToString(v) == NativeToString(v)
\* v, computed in full at once.
TLCEval(v) == NativeEval(v)
====
