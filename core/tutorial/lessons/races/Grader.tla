------------------------------- MODULE Grader -------------------------------
EXTENDS Counter, Integers, FiniteSets

LessonVars == <<counter, locked, seen, pc>>
LessonDone == {t \in Threads : pc[t] = "done"}

LessonStart == counter = 0 /\ LessonDone = {} /\ \A t \in Threads : seen[t] = 0
LessonCounts == LessonDone = Threads => counter = Cardinality(Threads)
LessonMoves == LessonDone # Threads => ENABLED <<Next>>_LessonVars
LessonWrites ==
    [][\E t \in Threads : /\ pc[t] = "write" /\ pc'[t] # "write"
                          /\ counter' = seen[t] + 1 /\ UNCHANGED seen]_counter
LessonReads == [][\A t \in Threads : seen'[t] \in {seen[t], counter}]_seen
LessonLocks == Cardinality({t \in Threads : pc[t] = "write"}) <= 1

LessonSpec == Init /\ [][Next]_LessonVars /\ WF_LessonVars(Next)
LessonEnds == <>(LessonDone = Threads)
=============================================================================
