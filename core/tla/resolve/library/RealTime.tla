---- MODULE RealTime ----
\* Bounds on how long actions wait, against a clock whose value is a real number.
EXTENDS Reals
VARIABLE now

\* An <<A>>_v step comes only once it has been enabled for D time units, and before it has been for more than E.
RTBound(A, v, D, E) ==
    \EE waited :
        /\ waited = 0
        /\ [][waited' = IF (ENABLED <<A>>_v)' /\ ~<<A>>_v THEN waited + (now' - now) ELSE 0]_<<waited, v, now>>
        /\ [][A => D <= waited]_v
        /\ [](waited <= E)

\* Time advances without bound, in steps that leave v alone.
RTnow(v) ==
    LET Tick == now' \in {later \in Real : now < later} /\ UNCHANGED v
    IN  now \in Real /\ [][Tick]_now /\ \A bound \in Real : WF_now(Tick /\ bound < now')
====
