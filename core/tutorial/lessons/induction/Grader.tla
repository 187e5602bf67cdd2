------------------------------- MODULE Grader -------------------------------
EXTENDS Key

\* Inv is judged by the actions as they were given.
LessonVars == <<free, posted, inside>>
LessonTo(f, p, i) == free' = f /\ posted' = p /\ inside' = i
LessonNext == \E g \in Guests :
    \/ free /\ LessonTo(FALSE, posted \cup {g}, inside)
    \/ g \in posted /\ LessonTo(free, posted \ {g}, inside \cup {g})
    \/ g \in inside /\ LessonTo(TRUE, posted, inside \ {g})

LessonInit  == free = TRUE /\ posted = {} /\ inside = {}
LessonStart == LessonInit
LessonOnly  == [][LessonNext]_LessonVars
LessonKeeps == ENABLED Next
LessonTrue  == Inv

\* The model is so small that a search can start from every state.
LessonAny     == /\ free \in BOOLEAN
                 /\ posted \in SUBSET Guests
                 /\ inside \in SUBSET Guests
LessonAssumed == LessonAny /\ Inv
LessonStay    == UNCHANGED LessonVars
LessonStrong  == \A g, h \in inside : g = h
LessonKept    == Inv
=============================================================================
