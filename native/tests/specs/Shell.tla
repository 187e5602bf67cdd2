---- MODULE Shell ----
\* Ends in a deadlock whose state shows what a command made of two environment variables.
EXTENDS IOUtils
VARIABLE out
Init == out = IOEnvExec([SECOND |-> IOEnv.FIRST], <<"sh", "-c", "printf $FIRST$SECOND; exit 4">>)
Next == FALSE /\ out' = out
====
