------------------------------- MODULE Grader -------------------------------
EXTENDS Payment, Integers

LessonVars == <<wire, paid, charges>>
LessonTo(w, p, c) == wire' = w /\ paid' = p /\ charges' = c

LessonSend    == wire = "empty" /\ ~paid /\ LessonTo("request", paid, charges)
LessonCharge  == wire = "request" /\ LessonTo("receipt", paid, charges + 1)
LessonConfirm == wire = "receipt" /\ LessonTo("empty", TRUE, charges)
LessonLose    == wire # "empty" /\ LessonTo("empty", paid, charges)

LessonStart == LessonVars = <<"empty", FALSE, 0>>
LessonOnly ==
    [][LessonSend \/ LessonCharge \/ LessonConfirm \/ LessonLose]_LessonVars
LessonKeeps == /\ ENABLED LessonSend => ENABLED (LessonSend /\ Next)
               /\ ENABLED LessonCharge => ENABLED (LessonCharge /\ Next)
               /\ ENABLED LessonConfirm => ENABLED (LessonConfirm /\ Next)
LessonLosesRequest == wire = "request" => ENABLED (LessonLose /\ Next)
LessonLosesReceipt == wire = "receipt" => ENABLED (LessonLose /\ Next)
LessonClaim == ChargedOnce <=> charges <= 1
LessonBound == charges <= 2
=============================================================================
