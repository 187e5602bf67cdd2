------------------------------- MODULE Grader -------------------------------
EXTENDS Jobs

LessonNeeds == [backup |-> {"cache", "disk"},
                export |-> {"disk", "network"},
                sync   |-> {"cache", "network"}]
LessonJobs == DOMAIN LessonNeeds
LessonReady(j) == j \in DOMAIN held /\ held[j] = LessonNeeds[j]

LessonStart == held = [j \in LessonJobs |-> {}]
LessonMoves == ENABLED <<Next>>_held
LessonApart == \A j, k \in DOMAIN held : j = k \/ held[j] \cap held[k] = {}
LessonOnly ==
    [][\E j \in LessonJobs :
          \/ \E l \in LessonNeeds[j] : held' = [held EXCEPT ![j] = @ \cup {l}]
          \/ LessonReady(j) /\ held' = [held EXCEPT ![j] = {}]]_held

LessonBackup   == LessonReady("backup")
LessonExport   == LessonReady("export")
LessonSync     == LessonReady("sync")
LessonTogether ==
    \E j, k \in DOMAIN held : j # k /\ {} \notin {held[j], held[k]}
=============================================================================
