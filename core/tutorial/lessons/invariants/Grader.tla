------------------------------- MODULE Grader -------------------------------
EXTENDS CarPark, Integers

LessonStart    == cars = 0
LessonFits     == cars <= 3
LessonPositive == cars >= 0
LessonOnly     == [][cars' \in {cars - 1, cars + 1}]_cars
LessonEnters   == cars \in 0..2 => ENABLED (Next /\ cars' = cars + 1)
LessonLeaves   == cars \in 1..3 => ENABLED (Next /\ cars' = cars - 1)

\* The learner's invariant has to tell good states from bad ones.
LessonAny     == cars \in -2..5
LessonStay    == UNCHANGED cars
LessonStrong  == Sensible => cars \in 0..3
LessonLenient == cars \in 0..3 => Sensible

=============================================================================
