------------------------------- MODULE Grader -------------------------------
EXTENDS Workers, Integers, Sequences

LessonStart == queue = <<"a", "b", "c">> /\ done = <<>>
LessonOnce  == \A i, j \in DOMAIN done : i = j \/ done[i] # done[j]
LessonTakes == [][queue # <<>> /\ queue' = Tail(queue)]_queue
LessonRuns  == [][\E w \in Pool : done' = Append(done, job'[w])]_done
LessonAll   == <>({done[i] : i \in DOMAIN done} = {"a", "b", "c"})
LessonSpec  == Spec /\ WF_vars(Next)

\* A job can overtake another only if two are under way at once.
LessonOvertakes == done = <<"b", "a">>
=============================================================================
