---- MODULE SequenceTheorems ----
\* Sequences and their operators. Statements only.
EXTENDS Sequences, Functions

LOCAL Places(p) == 1..Len(p)
LOCAL Nonempty(A) == Seq(A) \ {<<>>}

THEOREM SeqDef == \A A, p : p \in Seq(A) <=> \E size \in Nat : p \in [1..size -> A]
THEOREM SeqMonotonic == \A A, B : A \subseteq B => Seq(A) \subseteq Seq(B)
THEOREM ElementOfSeq == \A A : \A p \in Seq(A) : \A k \in Places(p) : p[k] \in A
THEOREM EmptySeq == \A A : <<>> \in Seq(A) /\ Len(<<>>) = 0 /\ \A p \in Nonempty(A) : Len(p) \in Nat /\ Len(p) > 0
THEOREM LenProperties == \A A : \A p \in Seq(A) : Len(p) \in Nat /\ DOMAIN p = Places(p) /\ p \in [Places(p) -> A]
THEOREM IsASeq ==
    ASSUME NEW F(_)
    PROVE  \A A : \A size \in Nat : {F(k) : k \in 1..size} \subseteq A => [k \in 1..size |-> F(k)] \in Seq(A)
THEOREM ExceptSeq ==
    \A A : \A p \in Seq(A), a \in A : \A at \in Places(p) :
        LET q == [p EXCEPT ![at] = a]
        IN  q \in Seq(A) /\ Len(q) = Len(p) /\ q[at] = a /\ \A k \in Places(p) \ {at} : q[k] = p[k]
THEOREM SeqEqual == \A A : \A p, q \in Seq(A) : Len(p) = Len(q) /\ (\A k \in Places(p) : p[k] = q[k]) => p = q

THEOREM ConcatProperties ==
    \A A : \A p, q \in Seq(A) :
        LET r == p \o q
        IN  /\ r \in Seq(A) /\ Len(r) = Len(p) + Len(q)
            /\ \A k \in Places(p) : r[k] = p[k]
            /\ \A k \in Places(q) : r[Len(p) + k] = q[k]
THEOREM ConcatEmptySeq == \A A : \A p \in Seq(A) : {p \o <<>>, <<>> \o p} = {p}
THEOREM ConcatEqualIffEmpty ==
    \A A : \A p, q \in Seq(A) :
        /\ q = <<>> <=> p \o q = p
        /\ p = <<>> <=> p \o q = q
        /\ {p, q} = {<<>>} <=> p \o q = <<>>
THEOREM ConcatAssociative == \A A : \A p, q, r \in Seq(A) : p \o (q \o r) = (p \o q) \o r
THEOREM ConcatSimplifications ==
    /\ idRight:: \A A : \A p \in Seq(A), q \in Nonempty(A) : p \o q # p
    /\ idLeft:: \A A : \A p \in Nonempty(A), q \in Seq(A) : p \o q # q
    /\ concIsEmpty:: \A A : \A p, q \in Seq(A) : p \o q = <<>> => {p, q} = {<<>>}
    /\ cancelLeft:: \A A : \A p, q, r \in Seq(A) : q # r => p \o q # p \o r
    /\ cancelRight:: \A A : \A p, q, r \in Seq(A) : p # q => p \o r # q \o r

THEOREM SubSeqProperties ==
    \A A, p : \A low, high \in Int : {p[k] : k \in low..high} \subseteq A =>
        LET q == SubSeq(p, low, high)
        IN  /\ q \in Seq(A)
            /\ Len(q) = IF high < low THEN 0 ELSE 1 + high - low
            /\ \A k \in low..high : q[1 + k - low] = p[k]
THEOREM SubSeqEmpty == \A p : \A low, high \in Int : low > high => SubSeq(p, low, high) = <<>>
THEOREM SubSeqRange ==
    \A A : \A p \in Seq(A) : \A low, high \in Places(p) : Range(SubSeq(p, low, high)) \subseteq Range(p)
THEOREM SubSeqRestrict == \A A : \A p \in Seq(A) : \A size \in 0..Len(p) : Restrict(p, 1..size) = SubSeq(p, 1, size)
THEOREM HeadTailProperties ==
    \A A : \A p \in Nonempty(A) :
        /\ Head(p) \in A \cap Range(p)
        /\ Tail(p) \in Seq(A) /\ Range(Tail(p)) \subseteq Range(p)
        /\ Len(Tail(p)) + 1 = Len(p) /\ \A k \in 2..Len(p) : Tail(p)[k - 1] = p[k]
THEOREM TailIsSubSeq == \A A : \A p \in Nonempty(A) : SubSeq(p, 2, Len(p)) = Tail(p)
THEOREM HeadTailOfSubSeq ==
    \A A : \A p \in Seq(A) : \A high \in Places(p) : \A low \in 1..high :
        LET q == SubSeq(p, low, high) IN Head(q) = p[low] /\ Tail(q) = SubSeq(p, low + 1, high)
THEOREM SubSeqRecursive ==
    \A A : \A p \in Seq(A) : \A high \in Places(p) : \A low \in 1..high :
        {<<p[low]>> \o SubSeq(p, low + 1, high), SubSeq(p, low, high - 1) \o <<p[high]>>} = {SubSeq(p, low, high)}
THEOREM SubSeqOfSubSeq ==
    \A A : \A p \in Seq(A) : \A low, high \in Places(p) : \A from, to \in 0..(high - low) :
        SubSeq(SubSeq(p, low, high), from + 1, to + 1) = SubSeq(p, low + from, low + to)
THEOREM ConcatAdjacentSubSeq ==
    \A A : \A p \in Seq(A) : \A a, b, c \in 0..Len(p) :
        a <= b /\ b <= c => SubSeq(p, a + 1, c) = SubSeq(p, a + 1, b) \o SubSeq(p, b + 1, c)
THEOREM SubSeqOfConcat1 ==
    \A A : \A p, q \in Seq(A) : \A low, high \in Places(p) : SubSeq(p \o q, low, high) = SubSeq(p, low, high)
THEOREM SubSeqOfConcat2 ==
    \A A : \A p, q \in Seq(A) : \A low, high \in Places(q) :
        SubSeq(p \o q, Len(p) + low, Len(p) + high) = SubSeq(q, low, high)

THEOREM AppendProperties ==
    \A A : \A p \in Seq(A), a \in A :
        LET q == Append(p, a)
        IN  /\ q \in Nonempty(A) /\ Len(q) = Len(p) + 1
            /\ q[Len(q)] = a /\ \A k \in Places(p) : q[k] = p[k]
            /\ Range(q) = {a} \cup Range(p)
THEOREM AppendIsConcat == \A A : \A p \in Seq(A), a \in A : p \o <<a>> = Append(p, a)
THEOREM HeadTailAppend ==
    \A A, a :
        /\ Head(Append(<<>>, a)) = a /\ Tail(Append(<<>>, a)) = <<>>
        /\ \A p \in Nonempty(A) : Head(Append(p, a)) = Head(p) /\ Tail(Append(p, a)) = Append(Tail(p), a)
THEOREM AppendInjective == \A A : \A p, q \in Seq(A), a, b \in A : <<p, a>> = <<q, b>> <=> Append(p, a) = Append(q, b)
THEOREM SequenceEmptyOrAppend == \A A : Nonempty(A) \subseteq {Append(p, a) : p \in Seq(A), a \in A}

THEOREM SequencesInductionAppend ==
    ASSUME NEW P(_)
    PROVE  \A A : P(<<>>) /\ (\A p \in Seq(A) : P(p) => \A a \in A : P(Append(p, a))) => \A p \in Seq(A) : P(p)
THEOREM SequencesInductionTail ==
    ASSUME NEW P(_)
    PROVE  \A A : P(<<>>) /\ (\A p \in Nonempty(A) : P(Tail(p)) => P(p)) => \A p \in Seq(A) : P(p)

THEOREM RangeOfSeq == \A A : \A p \in Seq(A) : Range(p) \subseteq A
THEOREM RangeEquality == \A A : \A p \in Seq(A) : {p[k] : k \in Places(p)} = Range(p)
THEOREM SeqOfRange == \A A : \A p \in Seq(A) : p \in Seq(Range(p))
THEOREM RangeConcatenation == \A A : \A p, q \in Seq(A) : Range(p) \cup Range(q) = Range(p \o q)

THEOREM EmptySingletonIsInjective == \A a : \A p \in {<<>>, <<a>>} : IsInjective(p)
THEOREM ConcatInjectiveSeq ==
    \A A : \A p, q \in Seq(A) :
        (IsInjective(p) /\ IsInjective(q) /\ \A a \in Range(p) : a \notin Range(q)) <=> IsInjective(p \o q)
THEOREM AppendInjectiveSeq ==
    \A A : \A p \in Seq(A), a \in A : a \notin Range(p) /\ IsInjective(p) <=> IsInjective(Append(p, a))
THEOREM TailInjectiveSeq ==
    \A A : \A p \in Nonempty(A) : IsInjective(p) => IsInjective(Tail(p)) /\ Range(Tail(p)) = Range(p) \ {Head(p)}
====
