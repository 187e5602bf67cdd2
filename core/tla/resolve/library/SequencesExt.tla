---- MODULE SequencesExt ----
\* Conversions, searches, edits and folds of sequences. What needs only Len, SubSeq and \o works on strings too.
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC

LOCAL UpTo(s, last) == SubSeq(s, 1, last)
LOCAL StartingAt(s, first) == SubSeq(s, first, Len(s))

\* The first or the last of the positions from..to that passes the test, and 0 if none does.
LOCAL FirstWhere(from, to, Passes(_)) ==
    LET found == CHOOSE at \in from..(to + 1) : at > to \/ Passes(at)
    IN  IF from > to \/ found > to THEN 0 ELSE found
LOCAL LastWhere(from, to, Passes(_)) ==
    LET back == FirstWhere(1, to + 1 - from, LAMBDA steps : Passes(to + 1 - steps))
    IN  IF back = 0 THEN 0 ELSE to + 1 - back

LOCAL OccursAt(part, whole, at) == at + Len(part) - 1 <= Len(whole) /\ SubSeq(whole, at, at + Len(part) - 1) = part

\* Conversions

ToSet(s) == {s[at] : at \in DOMAIN s}
ToBag(s) == [item \in ToSet(s) |-> Cardinality({at \in DOMAIN s : s[at] = item})]
\* Ascending, in the order in which a set is printed.
SetToSeq(S) == NativeSetToSeq(S)
SetToSeqs(S) == NativeOrderings(S)
SetToSortSeq(S, op(_, _)) == SortSeq(NativeSetToSeq(S), op)
SetToAllKPermutations(S) == UNION {NativeOrderings(part) : part \in SUBSET S}
TupleOf(set, n) == [1..n -> set]
SeqOf(set, n) == UNION {TupleOf(set, length) : length \in 0..n}
BoundedSeq(S, n) == SeqOf(S, n)
SeqMod(a, b) == ((a - 1) % b) + 1

\* Searches

Contains(s, e) == \E at \in 1..Len(s) : e = s[at]
IsSorted(s, op(_, _)) == \A early \in 1..Len(s) : \A late \in (early + 1)..Len(s) : op(s[early], s[late])
SelectInSubSeq(seq, from, to, Test(_)) == FirstWhere(from, to, LAMBDA at : Test(seq[at]))
SelectLastInSubSeq(seq, from, to, Test(_)) == LastWhere(from, to, LAMBDA at : Test(seq[at]))
SelectInSeq(seq, Test(_)) == SelectInSubSeq(seq, 1, Len(seq), Test)
SelectLastInSeq(seq, Test(_)) == SelectLastInSubSeq(seq, 1, Len(seq), Test)
IndexFirstSubSeq(s, t) == CHOOSE at \in 1..(Len(t) + 1) : OccursAt(s, t, at)

\* Edits

Cons(elt, seq) == <<elt>> \o seq
Snoc(elt, seq) == Append(seq, elt)
Front(s) == UpTo(s, Len(s) - 1)
Last(s) == s[Len(s)]
Reverse(s) == LET beyond == Len(s) + 1 IN [at \in 1..Len(s) |-> s[beyond - at]]
InsertAt(s, i, e) == Append(UpTo(s, i - 1), e) \o StartingAt(s, i)
ReplaceAt(s, i, e) == [s EXCEPT ![i] = e]
RemoveAt(s, i) == UpTo(s, i - 1) \o StartingAt(s, i + 1)
Remove(s, e) == SelectSeq(s, LAMBDA item : e # item)
RemoveFirstMatch(s, Test(_)) == LET at == SelectInSeq(s, Test) IN IF at = 0 THEN s ELSE RemoveAt(s, at)
RemoveFirst(s, e) == RemoveFirstMatch(s, LAMBDA item : item = e)
ReplaceAll(s, old, new) == [at \in 1..Len(s) |-> IF s[at] # old THEN s[at] ELSE new]

\* These put r in the place of s, inside t.
ReplaceSubSeqAt(i, r, s, t) == UpTo(t, i - 1) \o r \o StartingAt(t, i + Len(s))
ReplaceFirstSubSeq(r, s, t) ==
    LET first == FirstWhere(1, Len(t) + 1, LAMBDA at : OccursAt(s, t, at))
    IN  IF first = 0 THEN t ELSE ReplaceSubSeqAt(first, r, s, t)
\* From the left, without overlaps. The fold holds the result so far and the first position that is not yet in it.
ReplaceAllSubSeqs(r, s, t) ==
    LET Scan(at, done) ==
            IF at >= done[2] /\ OccursAt(s, t, at) THEN <<done[1] \o SubSeq(t, done[2], at - 1) \o r, at + Len(s)>> ELSE done
        scanned == NativeFold(Scan, <<UpTo(t, 0), 1>>, 1..Len(t))
    IN  IF s = t THEN r ELSE scanned[1] \o StartingAt(t, scanned[2])

\* Parts

IsPrefix(s, t) == OccursAt(s, t, 1)
IsStrictPrefix(s, t) == Len(s) < Len(t) /\ IsPrefix(s, t)
IsSuffix(s, t) == Len(s) <= Len(t) /\ s = StartingAt(t, Len(t) + 1 - Len(s))
IsStrictSuffix(s, t) == Len(s) < Len(t) /\ IsSuffix(s, t)
Prefixes(s) == {UpTo(s, last) : last \in 0..Len(s)}
Suffixes(s) == {StartingAt(s, first) : first \in 1..(Len(s) + 1)}
LongestCommonPrefix(S) ==
    LET some == CHOOSE s \in S : TRUE
    IN  UpTo(some, LastWhere(1, Len(some), LAMBDA last : \A s \in S : IsPrefix(UpTo(some, last), s)))
CommonPrefixes(S) == IF S = {} THEN {} ELSE Prefixes(LongestCommonPrefix(S))
\* The stretches of s, and then all that remains of s when any of its items are left out.
SubSeqs(s) == UNION {Prefixes(rest) : rest \in Suffixes(s)}
AllSubSeqs(s) == NativeFold(LAMBDA at, kept : kept \cup {Append(part, s[at]) : part \in kept}, {<<>>}, 1..Len(s))

\* Folds

FoldSeq(op(_, _), base, seq) == NativeFold(LAMBDA at, result : op(seq[at], result), base, DOMAIN seq)
FoldLeftDomain(op(_, _), base, seq) == NativeFold(LAMBDA at, result : op(result, at), base, 1..Len(seq))
FoldRightDomain(op(_, _), seq, base) == NativeFold(LAMBDA k, result : op(Len(seq) + 1 - k, result), base, 1..Len(seq))
FoldLeft(op(_, _), base, seq) == FoldLeftDomain(LAMBDA result, at : op(result, seq[at]), base, seq)
FoldRight(op(_, _), seq, base) == FoldRightDomain(LAMBDA at, result : op(seq[at], result), seq, base)
FlattenSeq(seqs) ==
    IF Len(seqs) = 0 THEN seqs ELSE NativeFold(LAMBDA at, joined : joined \o seqs[at], seqs[1], 2..Len(seqs))

\* As long as the shorter of the two.
Zip(s, t) == [at \in (1..Len(s)) \cap (1..Len(t)) |-> <<s[at], t[at]>>]
\* Takes from s and t in turn, and wraps each item in a sequence of its own. The two must have the same length.
Interleave(s, t) ==
    CASE Len(s) = Len(t) ->
        IF Len(s) = 0 THEN <<s, t>> ELSE [at \in 1..(2 * Len(s)) |-> <<(IF at % 2 = 1 THEN s ELSE t)[(at + 1) \div 2]>>]
====
