---- MODULE Refuted ----
\* Each theorem is false for some small values.
EXTENDS Integers, Sequences, FiniteSetTheorems, FiniteSetsExt, TLC
CONSTANTS Proc, Values, N, Weight(_)
ASSUME Positive == N \in Nat \ {0}
VARIABLES pc, queue, box, messages

None == CHOOSE v : v \notin Values
TypeOK == pc \in [Proc -> {"idle", "busy"}] /\ queue \in Seq(Proc)
Mutex == \A p, q \in Proc : pc[p] = "busy" /\ pc[q] = "busy" => p = q
Enter(p) == pc[p] = "idle" /\ pc' = [pc EXCEPT ![p] = "busy"] /\ UNCHANGED queue
Join(p) == queue' = Append(queue, p) /\ UNCHANGED pc
Next == \E p \in Proc : Enter(p) \/ Join(p)

THEOREM FALSE OBVIOUS
THEOREM N > 1 OBVIOUS
THEOREM N < 1000 OBVIOUS
THEOREM \A a, b \in Int : a - b = b - a OBVIOUS
THEOREM \A a \in Int : (a \div 2) * 2 = a OBVIOUS
THEOREM \A S, T : S \cup T = S OBVIOUS
THEOREM \A a, b : a = b OBVIOUS
THEOREM \A p, q : p \/ q => p OBVIOUS
THEOREM ASSUME NEW S, NEW T, S \subseteq T PROVE T \subseteq S OBVIOUS
THEOREM ASSUME NEW S \in SUBSET Nat PROVE Cardinality(S) < 2 BY FS_Subset, FS_Induction
THEOREM \A S \in SUBSET Nat : SumSet(S) >= Cardinality(S) OBVIOUS
THEOREM \A S \in (SUBSET Int) \ {{}} : Max(S) = Min(S) OBVIOUS
THEOREM \A s, t \in Seq(Nat) : s \o t = t \o s OBVIOUS
THEOREM \A s \in Seq(Nat) : SelectSeq(s, LAMBDA n : n > 0) = s OBVIOUS
THEOREM \A <<a, b>> \in (1..2) \X (1..2) : a <= b OBVIOUS
THEOREM \A r \in [low : Nat, high : Nat] : [r EXCEPT !.low = @ + 1].low <= r.high OBVIOUS
THEOREM (CHOOSE n \in 1..3 : n > 2) = 2 OBVIOUS
THEOREM (CASE N = 1 -> 0 [] N > 1 -> 1) = 0 OBVIOUS
THEOREM \A p, q \in Proc : Weight(p) = Weight(q) OBVIOUS
THEOREM (\E n \in Nat : n > N) => N = 1 OBVIOUS
THEOREM TypeOK /\ Mutex /\ [Next]_<<pc, queue>> => (TypeOK /\ Mutex)' OBVIOUS
THEOREM TypeOK /\ Len(queue) <= N /\ Next => Len(queue') <= N OBVIOUS
THEOREM TypeOK /\ ENABLED Next => queue # <<>> OBVIOUS
THEOREM box \in [Proc -> Values \cup {None}] => \A p \in Proc : box[p] # None OBVIOUS
THEOREM ASSUME messages \subseteq [type : {"ask"}, from : Proc] \cup [type : {"tell"}, count : Nat]
        PROVE  \A m \in messages : m.type = "ask"
    OBVIOUS
====
