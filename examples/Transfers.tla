----------------------------- MODULE Transfers -----------------------------
(* Each account sends one coin to another. A transfer locks its source and *)
(* then its target, so two opposite transfers can wait for each other for  *)
(* ever. The checker finds that deadlock.                                  *)
EXTENDS Naturals

CONSTANT Accounts

VARIABLES
    coins,  \* the balance of each account
    locks   \* the accounts that each account's transfer has locked

vars == <<coins, locks>>

Free(a) == \A owner \in Accounts : a \notin locks[owner]

Init == coins = [a \in Accounts |-> 1] /\ locks = [a \in Accounts |-> {}]

LockSource(from) ==
    /\ Free(from) /\ coins[from] > 0
    /\ locks' = [locks EXCEPT ![from] = {from}]
    /\ UNCHANGED coins

LockTarget(from, to) ==
    /\ locks[from] = {from} /\ Free(to)
    /\ locks' = [locks EXCEPT ![from] = {from, to}]
    /\ UNCHANGED coins

Send(from, to) ==
    /\ from # to /\ locks[from] = {from, to}
    /\ coins' = [coins EXCEPT ![from] = @ - 1, ![to] = @ + 1]
    /\ locks' = [locks EXCEPT ![from] = {}]

Next == \E from \in Accounts :
            \/ LockSource(from)
            \/ \E to \in Accounts : LockTarget(from, to) \/ Send(from, to)

Spec == Init /\ [][Next]_vars

NoOverdraft == \A a \in Accounts : coins[a] >= 0
=============================================================================
