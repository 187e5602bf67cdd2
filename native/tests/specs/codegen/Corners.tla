------------------------------ MODULE Corners ------------------------------
(* Each conjunct of Facts is true in TLA+, and easy to get wrong in Rust. *)
EXTENDS Integers, Sequences, FiniteSets, TLC, FiniteSetsExt, SequencesExt
CONSTANTS Val, NoVal
VARIABLES x, reg, msgs, q, last

Count == INSTANCE Counter WITH n <- x, Top <- 2

Message == [kind : {"put"}, val : Val] \cup [kind : {"ack"}, seen : SUBSET Val, n : Nat]

RECURSIVE Reduce(_, _, _)
Reduce(Op(_, _), S, acc) == IF S = {} THEN acc ELSE LET e == CHOOSE e \in S : TRUE IN Reduce(Op, S \ {e}, Op(acc, e))
fact[n \in Nat] == IF n = 0 THEN 1 ELSE n * fact[n - 1]
OrElse(ok, value, other) == IF ok THEN value ELSE other
Store(target, value) == target = value
Send(m) == msgs' = msgs \cup {m}

Init == Count!Init /\ reg \in {NoVal} /\ msgs = {} /\ q = <<>> /\ last = [v \in Val |-> <<x, FALSE>>]

Put(v) == /\ Len(q) < 2 /\ Send([kind |-> "put", val |-> v])
          /\ IF reg = NoVal THEN reg' = v ELSE UNCHANGED reg
          /\ q' = Append(q, v) /\ (Count!Up \/ UNCHANGED x)
          /\ last' = [last EXCEPT ![v][1] = x', ![NoVal][2] = Head(<<>>)]

Ack == LET first == Head(q) IN
       /\ q # <<>> /\ Cardinality(msgs) < 3
       /\ \E seen \in SUBSET {first} : Send([kind |-> "ack", seen |-> seen, n |-> x])
       /\ Store(q', Tail(q)) /\ reg' \in {NoVal, first} /\ reg' # reg
       /\ UNCHANGED <<x, last>>

Next == Ack \/ \E v \in Val : Put(v)

TypeOK == /\ x \in Nat \ {7} /\ reg \in Val \cup {NoVal} /\ msgs \subseteq Message /\ q \in Seq(Val)
          /\ last \in [Val -> Int \X BOOLEAN] /\ last \notin [{} -> Int] /\ reg \notin Nat

Facts == /\ (x - 7) \div 8 = -1 /\ (x - 7) % 8 = x + 1 /\ 2^40 > x /\ fact[x + 3] >= 6
         /\ (CHOOSE s \in {{1, 2}, {3}} : TRUE) = {3}
         /\ (CHOOSE s \in {<<1, 1>>, <<2>>} : TRUE) = <<2>>
         /\ Reduce(LAMBDA a, e : a * 10 + e + x - x, {3, 1, 2}, 0) = 123
         /\ LET RECURSIVE Up(_)
                Up(k) == IF k > x THEN <<>> ELSE <<k>> \o Up(k + 1)
            IN  Up(1) = [i \in 1..x |-> i]
         /\ OrElse(q # <<>>, Head(q), NoVal) \in Val \cup {NoVal}
         /\ [<<1, 2>> EXCEPT ![x + 3] = 9] = <<1, 2>>
         /\ ("a" :> 1 @@ [a |-> 2, b |-> 3]) = [b |-> 3, a |-> 1]
         /\ \A m \in msgs : ("val" \in DOMAIN m) <=> (m.kind = "put")
         /\ \A m \in msgs : [m EXCEPT !.kind = "put"].kind = "put"
         /\ SumSet({a + b : <<a, b>> \in {1, 2} \X {10}}) = 23 /\ Max({x, 5}) = 5
         /\ SortSeq(<<3, x, 4>>, <) = <<x, 3, 4>> /\ Reverse(Reverse(q)) = q
         /\ (ENABLED \E v \in Val : Put(v)) = (Len(q) < 2)

Slowly == x' <= x + 1 /\ (x' = 2 => reg # NoVal)
=============================================================================
