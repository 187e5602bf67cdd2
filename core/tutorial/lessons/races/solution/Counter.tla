------------------------------ MODULE Counter -------------------------------
EXTENDS Integers, FiniteSets

CONSTANT Threads

VARIABLES
    counter,    \* shared: each thread adds one to it
    locked,     \* shared
    seen,       \* the value that each thread has read
    pc          \* what each thread does next

Init == /\ counter = 0
        /\ locked = FALSE
        /\ seen = [t \in Threads |-> 0]
        /\ pc = [t \in Threads |-> "read"]

Read(t) == /\ pc[t] = "read"
           /\ ~locked
           /\ locked' = TRUE
           /\ seen' = [seen EXCEPT ![t] = counter]
           /\ pc' = [pc EXCEPT ![t] = "write"]
           /\ UNCHANGED counter

Write(t) == /\ pc[t] = "write"
            /\ counter' = seen[t] + 1
            /\ locked' = FALSE
            /\ pc' = [pc EXCEPT ![t] = "done"]
            /\ UNCHANGED seen

Next == \E t \in Threads : Read(t) \/ Write(t)

AllDone == \A t \in Threads : pc[t] = "done"

NoLostUpdate == AllDone => counter = Cardinality(Threads)
=============================================================================
