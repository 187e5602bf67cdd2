---- MODULE QuorumTheorems ----
\* Facts about quorum systems. Statements only.
EXTENDS Quorum, Integers, FiniteSets

THEOREM QuorumsIntersect == \A V : \A family \in QuorumSystem(V) : \A A, B \in family : V \cap A \cap B # {}
THEOREM QuorumSuperset == \A V : \A family \in QuorumSystem(V) : \A A \in family, B \in SUBSET V : A \cup B \in family
THEOREM MajoritiesQuorumSystem ==
    \A V : V # {} /\ IsFiniteSet(V) => {A \in SUBSET V : Cardinality(A) > Cardinality(V \ A)} \in QuorumSystem(V)
====
