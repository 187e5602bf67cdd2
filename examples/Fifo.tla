-------------------------------- MODULE Fifo --------------------------------
(* What a bounded queue does. RingBuffer says how.                         *)
EXTENDS Naturals, Sequences

CONSTANTS Items, Capacity

VARIABLE queue

StartsEmpty == queue = <<>>

Push(x) == Len(queue) < Capacity /\ queue' = Append(queue, x)
Pop     == queue # <<>> /\ queue' = Tail(queue)

Next == Pop \/ \E x \in Items : Push(x)

OnlyPushesAndPops == [][Next]_queue

Spec == StartsEmpty /\ OnlyPushesAndPops
=============================================================================
