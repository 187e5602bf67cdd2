---- MODULE BagsExt ----
\* Single changes to a bag, and folds over its copies.
LOCAL INSTANCE Integers

BagRemoveAll(B, x) == [other \in DOMAIN B \ {x} |-> B[other]]
BagAdd(B, x) == IF x \in DOMAIN B THEN [B EXCEPT ![x] = @ + 1] ELSE NativeMerge(B, NativeMapsTo(x, 1))
BagRemove(B, x) == IF x \notin DOMAIN B THEN B ELSE IF B[x] = 1 THEN BagRemoveAll(B, x) ELSE [B EXCEPT ![x] = @ - 1]

LOCAL Repeat(op(_, _), start, operand, times) == NativeFold(LAMBDA turn, result : op(result, operand), start, 1..times)

\* Takes op(result so far, element) once for each copy, least element first.
FoldBag(op(_, _), base, B) == NativeFold(LAMBDA item, result : Repeat(op, result, item, B[item]), base, DOMAIN B)
SumBag(B) == NativeFold(LAMBDA item, total : total + item * B[item], 0, DOMAIN B)
ProductBag(B) == FoldBag(LAMBDA total, item : total * item, 1, B)

\* Folds the copies of each element from base, and then those results, greatest element first. As in TLC, choose is unused.
MapThenFoldBag(op(_, _), base, f(_), choose(_), B) ==
    LET items == NativeSetToSeq(DOMAIN B)
        Step(k, result) == LET item == items[NativeLen(items) + 1 - k] IN op(Repeat(op, base, f(item), B[item]), result)
    IN  NativeFold(Step, base, DOMAIN items)
====
