---- MODULE Folds ----
\* op(f(x1), op(f(x2), ... base)), where choose picks x1 from S, then x2 from the rest, and so on.
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) ==
    LET steps == NativeRange(1, NativeCardinality(S))
        Pick(step, soFar) ==
            LET x == choose(soFar[1])
            IN  <<soFar[1] \ {x}, NativeConcat(<<x>>, soFar[2])>>
        lastFirst == NativeFold(Pick, <<S, <<>> >>, steps)[2]
    IN  NativeFold(LAMBDA step, result : op(f(lastFirst[step]), result), base, steps)
====
