-------------------------------- MODULE Jobs --------------------------------
\* The locks that each job takes, first and second.
Plan == [backup |-> <<"cache", "disk">>,
         export |-> <<"disk", "network">>,
         sync   |-> <<"network", "cache">>]

Names == DOMAIN Plan

VARIABLE held   \* the set of locks that each job holds

Init == held = [j \in Names |-> {}]

Take(j, lock) == /\ \A other \in Names : lock \notin held[other]
                 /\ held' = [held EXCEPT ![j] = held[j] \cup {lock}]

First(j)  == held[j] = {} /\ Take(j, Plan[j][1])
Second(j) == held[j] = {Plan[j][1]} /\ Take(j, Plan[j][2])

Finish(j) == /\ held[j] = {Plan[j][1], Plan[j][2]}
             /\ held' = [held EXCEPT ![j] = {}]

Next == \E j \in Names : First(j) \/ Second(j) \/ Finish(j)

Exclusive == \A j, k \in Names : j # k => held[j] \cap held[k] = {}
=============================================================================
