---- MODULE TLAPS ----
\* The names by which a proof picks a prover or a tactic. They mean nothing to a model checker.

\* Provers.
AllIsa == TRUE
AllProvers == TRUE
AllSMT == TRUE
CVC3 == TRUE
CVC4 == TRUE
Isa == TRUE
LS4 == TRUE
SMT == TRUE
Spass == TRUE
veriT == TRUE
Yices == TRUE
Z3 == TRUE
Zenon == TRUE
Zipper == TRUE
PTL == TRUE
SimpleArithmetic == TRUE
Trivial == TRUE

\* Provers with a time limit.
AllIsaT(seconds) == TRUE
AllProversT(seconds) == TRUE
AllSMTT(seconds) == TRUE
CVC3T(seconds) == TRUE
CVC4T(seconds) == TRUE
IsaT(seconds) == TRUE
LS4T(seconds) == TRUE
SMTT(seconds) == TRUE
SpassT(seconds) == TRUE
veriTT(seconds) == TRUE
YicesT(seconds) == TRUE
Z3T(seconds) == TRUE
ZenonT(seconds) == TRUE
ZipperT(seconds) == TRUE

\* Isabelle with a given method.
IsaM(method) == TRUE
IsaMT(method, seconds) == TRUE
IsaWithSetExtensionality == TRUE
AutoBlast == TRUE

\* Tactics, each with longer and longer limits.
Auto == TRUE
SlowAuto == TRUE
SlowerAuto == TRUE
SlowestAuto == TRUE
Blast == TRUE
SlowBlast == TRUE
SlowerBlast == TRUE
SlowestBlast == TRUE
Force == TRUE
SlowForce == TRUE
SlowerForce == TRUE
SlowestForce == TRUE
Simplification == TRUE
SlowSimplification == TRUE
SlowerSimplification == TRUE
SlowestSimplification == TRUE
SimplifyAndSolve == TRUE
SlowSimplifyAndSolve == TRUE
SlowerSimplifyAndSolve == TRUE
SlowestSimplifyAndSolve == TRUE
SlowZenon == TRUE
SlowerZenon == TRUE
VerySlowZenon == TRUE
SlowestZenon == TRUE

\* Reasoning about ENABLED and composed actions.
AutoUSE == TRUE
ENABLEDaxioms == TRUE
ExpandCdot == TRUE
ExpandENABLED == TRUE
Lambdify == TRUE
LevelComparison == TRUE

CdotWrapper(Op(_)) == FALSE
EnabledWrapper(Op(_)) == FALSE

THEOREM SetExtensionality == \A A, B : (\A e : (e \in A) = (e \in B)) => A = B
THEOREM NoSetContainsEverything == ~\E A : \A e : e \in A
====
