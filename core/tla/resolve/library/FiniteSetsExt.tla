---- MODULE FiniteSetsExt ----
\* Folds, extremes and selections of finite sets.
EXTENDS Integers, FiniteSets, Folds, Functions

\* Starts from base and takes op(element, result so far), least element first.
FoldSet(op(_, _), base, set) == NativeFold(op, base, set)
ReduceSet(op(_, _), set, acc) == NativeFold(op, acc, set)
MapThenSumSet(op(_), set) == NativeFold(LAMBDA member, total : total + op(member), 0, set)
SumSet(set) == NativeFold(LAMBDA term, total : total + term, 0, set)
ProductSet(set) == NativeFold(LAMBDA factor, total : total * factor, 1, set)

\* CHOOSE tries the elements in ascending order.
Min(S) == CHOOSE least \in S : least <= least
Max(S) == NativeFold(LAMBDA member, most : IF member > most THEN member ELSE most, Min(S), S)

FlattenSet(S) == UNION S
SymDiff(A, B) == (A \cup B) \ (A \cap B)
Quantify(S, P(_)) == NativeFold(LAMBDA member, total : IF P(member) THEN total + 1 ELSE total, 0, S)
kSubset(k, S) == NativeSubsetsOfSize(k, S)

\* Every set that results from taking one element out of each of the Sets.
Choices(Sets) == NativeFold(LAMBDA S, partial : {taken \cup {pick} : taken \in partial, pick \in S}, {{}}, Sets)

\* Has no value unless exactly one element satisfies P.
ChooseUnique(S, P(_)) == LET fitting == {member \in S : P(member)} IN CHOOSE only \in fitting : fitting = {only}
====
