---- MODULE TLCExt ----
\* Registers, traces and counterexamples.

LOCAL Unsupported == NativeOpaque

\* Prints the two if they differ.
AssertEq(a, b) == IF a = b THEN TRUE ELSE NativePrint("Assertion failed", NativePrint(a, NativePrint(b, FALSE)))
\* If exp does fail, the answer depends on the wording of TLC's own errors.
AssertError(err, exp) == NativeFails(exp)

TLCGetOrDefault(key, defaultVal) == NativeTlcGetOr(key, defaultVal)
\* Gives the value from before. The CHOOSE makes sure that it is read first.
TLCGetAndSet(key, Op(_, _), val, defaultVal) ==
    CHOOSE before \in {NativeTlcGetOr(key, defaultVal)} : NativeTlcSet(key, Op(before, val))

Trace == NativeTrace
CounterExample == NativeCounterExample
ToTrace(CE) == LET numbered == NativeSetToSeq(CE.state) IN [at \in DOMAIN numbered |-> numbered[at][2]]

TLCModelValue(str) == NativeModelValue(str)
TLCFP(var) == NativeFingerprint(var)
TLCNoOp(val) == val
TLCCache(expression, closure) == NativeEval(expression)
\* The expression is never evaluated.
TLCDefer(expression) == TRUE
\* Where the condition is false, TLC asks at the keyboard.
PickSuccessor(exp) == IF exp THEN TRUE ELSE Unsupported
TLCEvalDefinition(definitionName) == Unsupported
====
