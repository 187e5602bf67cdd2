---- MODULE Sequences ----
\* A sequence is a function whose domain is 1..n.

Seq(S) == NativeSeq(S)
Len(s) == NativeLen(s)
s \o t == NativeConcat(s, t)
Append(s, e) == NativeAppend(s, e)
Head(s) == NativeHead(s)
Tail(s) == NativeTail(s)
SubSeq(s, m, n) == NativeSubSeq(s, m, n)
SelectSeq(s, Test(_)) == NativeSelectSeq(s, Test)
====
