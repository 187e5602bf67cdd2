------------------------------ MODULE Library -------------------------------
CONSTANTS Readers, Books

VARIABLE has    \* the set of books that each reader has

Init == has = [r \in Readers |-> {}]

OnShelf(b) == \A r \in Readers : b \notin has[r]

Borrow(r, b) ==
    /\ OnShelf(b)
    /\ has' = [has EXCEPT ![r] = has[r] \cup {b}]

Return(r, b) == FALSE   \* Replace this.

Next == \E r \in Readers, b \in Books : Borrow(r, b) \/ Return(r, b)

NoSharing == TRUE       \* And this.
=============================================================================
