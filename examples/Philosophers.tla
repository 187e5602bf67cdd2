---------------------------- MODULE Philosophers ----------------------------
(* Philosophers sit at a round table with one fork between each two. To    *)
(* eat, one takes the left fork and then the right. If all get hungry at   *)
(* once, nobody ever eats: a deadlock.                                     *)
(*                                                                         *)
(* With OneRebel = TRUE, one of them starts on the right, and all is well. *)
EXTENDS Naturals

CONSTANTS Seats, OneRebel

VARIABLE holder     \* who holds each fork

Diners == 1..Seats
Forks  == 1..Seats
Nobody == 0

Left(p)  == p
Right(p) == (p % Seats) + 1

First(p)  == IF OneRebel /\ p = 1 THEN Right(p) ELSE Left(p)
Second(p) == IF OneRebel /\ p = 1 THEN Left(p) ELSE Right(p)

Eating(p) == holder[Left(p)] = p /\ holder[Right(p)] = p

Init == holder = [f \in Forks |-> Nobody]

TakeFirst(p) ==
    /\ holder[First(p)] = Nobody
    /\ holder' = [holder EXCEPT ![First(p)] = p]

TakeSecond(p) ==
    /\ holder[First(p)] = p /\ holder[Second(p)] = Nobody
    /\ holder' = [holder EXCEPT ![Second(p)] = p]

PutDown(p) ==
    /\ Eating(p)
    /\ holder' = [holder EXCEPT ![Left(p)] = Nobody, ![Right(p)] = Nobody]

\* No invariant is needed: a state without a next step is reported anyway.
Next == \E p \in Diners : TakeFirst(p) \/ TakeSecond(p) \/ PutDown(p)
=============================================================================
