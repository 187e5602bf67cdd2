---- MODULE Quorum ----
\* The families of subsets of S in which any two meet, and which a member does not leave by growing.
QuorumSystem(S) ==
    {family \in (SUBSET SUBSET S) \ {{}} :
        \A quorum \in family : S \ quorum \notin family /\ \A more \in SUBSET (S \ quorum) : quorum \cup more \in family}
====
