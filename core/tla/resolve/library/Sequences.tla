---- MODULE Sequences ----
\* A sequence is a function whose domain is 1..n.

\* The set of all finite sequences of elements of S.
Seq(S) == NativeSeq(S)
\* The number of items in s.
Len(s) == NativeLen(s)
\* The items of s, and then those of t.
s \o t == NativeConcat(s, t)
\* s with e added at its end.
Append(s, e) == NativeAppend(s, e)
\* The first item of s, which must not be empty.
Head(s) == NativeHead(s)
\* s without its first item. s must not be empty.
Tail(s) == NativeTail(s)
\* The items of s from position m to position n, both included. Positions count from 1.
SubSeq(s, m, n) == NativeSubSeq(s, m, n)
\* The items of s that pass the test, in their order.
SelectSeq(s, Test(_)) == NativeSelectSeq(s, Test)
====
