------------------------------- MODULE Grader -------------------------------
EXTENDS Library

LessonFree(b)    == \A r \in Readers : b \notin has[r]
LessonTake(r, b) == has' = [has EXCEPT ![r] = @ \cup {b}]
LessonGive(r, b) == has' = [has EXCEPT ![r] = @ \ {b}]

LessonStart == has = [r \in Readers |-> {}]
LessonOnly == [][\E r \in Readers, b \in Books :
                    (LessonFree(b) /\ LessonTake(r, b)) \/ LessonGive(r, b)]_has
LessonBorrows == \A r \in Readers, b \in Books :
                    LessonFree(b) => ENABLED (LessonTake(r, b) /\ Next)
LessonReturns == \A r \in Readers : \A b \in has[r] :
                    ENABLED (LessonGive(r, b) /\ Next)
LessonGuarded == \A r \in Readers : \A b \in Books \ has[r] :
                    ~ENABLED Return(r, b)

\* The learner's invariant has to tell good states from bad ones.
LessonAny     == has \in [Readers -> SUBSET Books]
LessonStay    == UNCHANGED has
LessonApart   == \A r, s \in Readers : r = s \/ has[r] \cap has[s] = {}
LessonStrong  == NoSharing => LessonApart
LessonLenient == LessonApart => NoSharing
=============================================================================
