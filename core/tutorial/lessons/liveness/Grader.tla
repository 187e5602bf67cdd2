------------------------------- MODULE Grader -------------------------------
EXTENDS Upload

LessonSteps ==
    {<<"client", "network">>, <<"network", "client">>, <<"network", "server">>}

LessonStart == file = "client"
LessonOnly  == [][<<file, file'>> \in LessonSteps]_file
LessonKeeps == \A s \in LessonSteps :
                  file = s[1] => ENABLED (Next /\ file' = s[2])

LessonLeaves  == (file = "client") ~> (file # "client")
LessonArrives == <>(file = "server")

\* With a server that is down, fairness alone cannot make the file arrive. It
\* can go back and forth for ever, unless the learner has assumed too much.
LessonNever == FALSE /\ UNCHANGED file
LessonLossy == Spec /\ WF_file(file = "network" /\ file' = "client")
=============================================================================
