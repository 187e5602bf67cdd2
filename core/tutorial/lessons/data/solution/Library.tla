------------------------------ MODULE Library -------------------------------
CONSTANTS Readers, Books

VARIABLE has    \* the set of books that each reader has

Init == has = [r \in Readers |-> {}]

OnShelf(b) == \A r \in Readers : b \notin has[r]

Borrow(r, b) ==
    /\ OnShelf(b)
    /\ has' = [has EXCEPT ![r] = has[r] \cup {b}]

Return(r, b) ==
    /\ b \in has[r]
    /\ has' = [has EXCEPT ![r] = has[r] \ {b}]

Next == \E r \in Readers, b \in Books : Borrow(r, b) \/ Return(r, b)

NoSharing == \A r, s \in Readers : r # s => has[r] \cap has[s] = {}
=============================================================================
