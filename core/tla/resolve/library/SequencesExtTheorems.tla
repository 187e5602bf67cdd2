---- MODULE SequencesExtTheorems ----
\* Facts about the operators of SequencesExt. Statements only.
EXTENDS Sequences, SequencesExt, Functions, Integers, WellFoundedInduction

LOCAL NonEmpty(V) == Seq(V) \ {<<>>}
LOCAL Chains(R(_, _), V) == \A x, y \in V : R(x, y) => \A z \in V : R(y, z) => R(x, z)
LOCAL IsOrder(R(_, _), V) == Chains(R, V) /\ \A x, y \in V : x = y <=> R(x, y) /\ R(y, x)
LOCAL IsStrictOrder(R(_, _), V) == Chains(R, V) /\ ~\E x, y \in V : R(x, y) /\ R(y, x)
LOCAL IsLeast(R(_, _), Strict(_, _), a) ==
    R(<<>>, a) /\ ~Strict(a, <<>>) /\ (R(a, <<>>) <=> Len(a) = 0) /\ (Strict(<<>>, a) <=> Len(a) > 0)
LOCAL Induces(R(_, _), V, Q(_)) == (\E x \in V : ~Q(x)) => \E x \in V : ~Q(x) /\ \A y \in V : R(y, x) => Q(y)
LOCAL LooksOnlyBelow(R(_, _), V, D(_, _)) == \A x \in V : \A g, h : D(g, x) # D(h, x) => \E y \in V : R(y, x) /\ g[y] # h[y]
LOCAL StaysIn(W, V, D(_, _)) == W # {} /\ {D(g, x) : g \in [V -> W], x \in V} \subseteq W
LOCAL Unrolls(Rest(_), g, V, z, D(_, _)) == g = [a \in Seq(V) |-> IF a # <<>> THEN D(g[Rest(a)], a) ELSE z]
LOCAL Closes(Op(_, _), V) == {Op(x, y) : x, y \in V} \subseteq V
LOCAL Associates(Op(_, _), V) == Closes(Op, V) /\ \A x, y, z \in V : Op(Op(x, y), z) = Op(x, Op(y, z))

THEOREM SeqOfSeq == \A V : \A most \in Int : \A a : a \in SeqOf(V, most) <=> a \in Seq(V) /\ most >= Len(a)

THEOREM ConsProperties ==
    \A V : \A a \in Seq(V), x \in V : LET c == Cons(x, a) IN
        /\ c \in NonEmpty(V) /\ Head(c) = x /\ Tail(c) = a
        /\ c = [k \in 1..(Len(a) + 1) |-> IF k = 1 THEN x ELSE a[k - 1]]
THEOREM ConsEmpty == \A item : <<item>> = Cons(item, <<>>)
THEOREM ConsHeadTail == \A V : \A a \in NonEmpty(V) : a = Cons(Head(a), Tail(a))
THEOREM ConsAppend == \A V : \A a \in Seq(V), x, y \in V : Append(Cons(x, a), y) = Cons(x, Append(a, y))
THEOREM ConsConcat == \A V : \A a, b \in Seq(V), x \in V : Cons(x, a \o b) = Cons(x, a) \o b
THEOREM ConsInjective == \A V : \A a, b \in Seq(V), x, y \in V : Cons(x, a) = Cons(y, b) <=> <<x, a>> = <<y, b>>
THEOREM SequencesInductionCons ==
    ASSUME NEW Q(_), NEW V, Q(<<>>), \A a \in Seq(V) : Q(a) => \A x \in V : Q(Cons(x, a)) PROVE \A a \in Seq(V) : Q(a)

THEOREM ContainsRange == \A V : \A a \in Seq(V) : \A x : x \in Range(a) <=> Contains(a, x)
THEOREM ContainsEmpty == ~\E x : Contains(<<>>, x)
THEOREM ContainsSingleton == \A x, y : x = y <=> Contains(<<y>>, x)
THEOREM ContainsAppend == \A V : \A a \in Seq(V) : \A x, y : x = y \/ Contains(a, x) <=> Contains(Append(a, y), x)
THEOREM ContainsCons == \A V : \A a \in Seq(V) : \A x, y : x = y \/ Contains(a, x) <=> Contains(Cons(y, a), x)
THEOREM ContainsConcat == \A V : \A a, b \in Seq(V) : \A x : Contains(a, x) \/ Contains(b, x) <=> Contains(a \o b, x)
THEOREM ContainsTail == \A V : \A a \in NonEmpty(V) : \A x : ~Contains(a, x) => ~Contains(Tail(a), x)
THEOREM ContainsTailExceptHead ==
    \A V : \A a \in NonEmpty(V) : \A x : Contains(a, x) => x = Head(a) \/ Contains(Tail(a), x)

THEOREM SortedEmpty == ASSUME NEW R(_, _) PROVE IsSorted(<<>>, R)
THEOREM SortedSingleton == ASSUME NEW R(_, _) PROVE \A x : IsSorted(<<x>>, R)
THEOREM SortedAppend ==
    ASSUME NEW R(_, _), NEW V, Chains(R, V)
    PROVE  \A a \in Seq(V), x \in V : IsSorted(a, R) /\ (a = <<>> \/ R(Last(a), x)) => IsSorted(Append(a, x), R)
THEOREM SortedConcat ==
    ASSUME NEW R(_, _), NEW V, Chains(R, V), NEW a \in Seq(V), NEW b \in Seq(V), IsSorted(a, R), IsSorted(b, R)
    PROVE  <<>> \in {a, b} \/ R(Last(a), Head(b)) => IsSorted(a \o b, R)
THEOREM SortedInjective ==
    ASSUME NEW R(_, _) PROVE \A V : \A a \in Seq(V) : IsSorted(a, R) => IsInjective(a) \/ \E x \in V : R(x, x)
THEOREM SortedSubSeq ==
    ASSUME NEW R(_, _), NEW V, NEW a \in Seq(V), IsSorted(a, R)
    PROVE  \A skip, upto \in 0..Len(a) : IsSorted(SubSeq(a, skip + 1, upto), R)

THEOREM InsertAtProperties ==
    \A V : \A a \in Seq(V), x \in V : \A at \in 1..(Len(a) + 1) :
        /\ InsertAt(a, at, x) \in Seq(V)
        /\ InsertAt(a, at, x) = [k \in 1..(Len(a) + 1) |-> IF k = at THEN x ELSE a[IF k > at THEN k - 1 ELSE k]]
THEOREM RemoveAtProperties ==
    \A V : \A a \in Seq(V) : \A at \in DOMAIN a :
        RemoveAt(a, at) \in Seq(V) /\ RemoveAt(a, at) = [k \in 1..(Len(a) - 1) |-> a[IF k >= at THEN k + 1 ELSE k]]

THEOREM FrontProperties == \A V : \A a \in Seq(V) : Front(a) \in Seq(V) /\ Front(a) = Restrict(a, 1..(Len(a) - 1))
THEOREM FrontOfEmpty == <<>> = Front(<<>>)
THEOREM LastProperties == \A V : \A a \in NonEmpty(V) : a = Append(Front(a), Last(a)) /\ Last(a) \in V
THEOREM FrontLastOfSubSeq ==
    \A V : \A a \in Seq(V) : \A from, upto \in DOMAIN a :
        LET part == SubSeq(a, from, upto) IN from <= upto => Last(part) = a[upto] /\ Front(part) = SubSeq(a, from, upto - 1)
THEOREM FrontLastAppend == \A V : \A a \in Seq(V), x \in V : LET c == Append(a, x) IN <<Front(c), Last(c)>> = <<a, x>>
THEOREM FrontInjectiveSeq ==
    \A V : \A a \in NonEmpty(V) : IsInjective(a) => Range(a) \ {Last(a)} = Range(Front(a)) /\ IsInjective(Front(a))
THEOREM SequencesInductionFront ==
    ASSUME NEW Q(_), NEW V, Q(<<>>), \A a \in NonEmpty(V) : Q(Front(a)) => Q(a) PROVE \A a \in Seq(V) : Q(a)

THEOREM ReverseProperties ==
    \A V : \A a \in Seq(V) : LET c == Reverse(a) IN c \in Seq(V) /\ Len(c) = Len(a) /\ Reverse(c) = a
THEOREM ReverseEmpty == <<>> = Reverse(<<>>)
THEOREM ReverseSingleton == \A item : <<item>> = Reverse(<<item>>)
THEOREM ReverseEqual == \A V : \A a, b \in Seq(V) : a # b => Reverse(a) # Reverse(b)
THEOREM ReverseEmptyIffEmpty == \A V : \A a \in NonEmpty(V) : Reverse(a) # <<>>
THEOREM ReverseConcat == \A V : \A a, b \in Seq(V) : Reverse(b) \o Reverse(a) = Reverse(a \o b)
THEOREM ReverseAppend == \A V : \A a \in Seq(V), x \in V : Cons(x, Reverse(a)) = Reverse(Append(a, x))
THEOREM ReverseCons == \A V : \A a \in Seq(V), x \in V : Append(Reverse(a), x) = Reverse(Cons(x, a))
THEOREM ReverseSubSeq ==
    \A V : \A a \in Seq(V) : \A from \in DOMAIN a, upto \in 0..Len(a) :
        LET Mirror(k) == Len(a) + 1 - k IN SubSeq(Reverse(a), Mirror(upto), Mirror(from)) = Reverse(SubSeq(a, from, upto))
THEOREM ReversePalindrome == \A V : \A a \in Seq(V) : a = Reverse(a) => a \o a = Reverse(a \o a)
THEOREM LastEqualsHeadReverse == \A V : \A a \in NonEmpty(V) : Head(Reverse(a)) = Last(a)
THEOREM ReverseFrontEqualsTailReverse == \A V : \A a \in NonEmpty(V) : Tail(Reverse(a)) = Reverse(Front(a))
THEOREM RangeReverse == \A V : \A a \in Seq(V) : Range(a) = Range(Reverse(a)) /\ DOMAIN a = DOMAIN Reverse(a)

THEOREM IsPrefixProperties ==
    \A V : \A a, b \in Seq(V) : \A claim \in {\E c \in Seq(V) : a \o c = b,
                       Len(b) >= Len(a) /\ SubSeq(b, 1, Len(a)) = a,
                       Len(b) >= Len(a) /\ Restrict(b, DOMAIN a) = a} : claim = IsPrefix(a, b)
THEOREM IsStrictPrefixProperties ==
    \A V : \A a, b \in Seq(V) : \A claim \in {\E c \in NonEmpty(V) : a \o c = b, Len(b) > Len(a) /\ IsPrefix(a, b)} : claim = IsStrictPrefix(a, b)
THEOREM IsPrefixElts == \A V : \A a, b \in Seq(V) : IsPrefix(a, b) => \A k \in DOMAIN a : b[k] = a[k]
THEOREM IsPrefixConcat == \A V : \A a, b \in Seq(V) : IsPrefix(a, a \o b)
THEOREM IsStrictPrefixAppend == \A V : \A a \in Seq(V), x \in V : IsStrictPrefix(a, Append(a, x))
THEOREM FrontIsPrefix ==
    \A V : \A a \in Seq(V) : IF a = <<>> THEN IsPrefix(Front(a), a) ELSE IsStrictPrefix(Front(a), a)
THEOREM ConcatIsPrefix == \A V : \A a, b, c \in Seq(V) : IsPrefix(a \o b, c) => IsPrefix(a, c)
THEOREM ConcatIsPrefixCancel == \A V : \A a, b, c \in Seq(V) : IsPrefix(a, b) <=> IsPrefix(c \o a, c \o b)
THEOREM ConsIsPrefixCancel == \A V : \A a, b \in Seq(V), x \in V : IsPrefix(a, b) <=> IsPrefix(Cons(x, a), Cons(x, b))
THEOREM ConsIsPrefix ==
    \A V : \A a, b \in Seq(V), x \in V : IsPrefix(Cons(x, a), b) => IsPrefix(a, Tail(b)) /\ Head(b) = x
THEOREM IsPrefixPartialOrder == \A V : IsOrder(IsPrefix, Seq(V))
THEOREM IsStrictPrefixStrictPartialOrder == \A V : IsStrictOrder(IsStrictPrefix, Seq(V))
THEOREM EmptyIsPrefix == \A V : \A a \in Seq(V) : IsLeast(IsPrefix, IsStrictPrefix, a)
THEOREM IsStrictPrefixWellFounded == \A V : IsWellFoundedOn(OpToRel(IsStrictPrefix, Seq(V)), Seq(V))
THEOREM SeqStrictPrefixInduction == ASSUME NEW Q(_) PROVE \A V : Induces(IsStrictPrefix, Seq(V), Q)
StrictPrefixesDetermineDef(S, Def(_, _)) == LooksOnlyBelow(IsStrictPrefix, Seq(S), Def)
THEOREM StrictPrefixesDetermineDef_WFDefOn ==
    ASSUME NEW D(_, _)
    PROVE  \A V : StrictPrefixesDetermineDef(V, D) => WFDefOn(OpToRel(IsStrictPrefix, Seq(V)), Seq(V), D)
THEOREM PrefixRecursiveSequenceFunctionUnique ==
    ASSUME NEW D(_, _) PROVE \A V : StrictPrefixesDetermineDef(V, D) => WFInductiveUnique(Seq(V), D)
THEOREM PrefixRecursiveSequenceFunctionDef ==
    ASSUME NEW D(_, _), NEW V, StrictPrefixesDetermineDef(V, D)
    PROVE  \A g : OpDefinesFcn(g, Seq(V), D) => WFInductiveDefines(g, Seq(V), D)
THEOREM PrefixRecursiveSequenceFunctionType ==
    ASSUME NEW D(_, _), NEW V, StrictPrefixesDetermineDef(V, D)
    PROVE  \A g, W : WFInductiveDefines(g, Seq(V), D) /\ StaysIn(W, Seq(V), D) => g \in [Seq(V) -> W]

THEOREM IsSuffixProperties ==
    \A V : \A a, b \in Seq(V) : \A claim \in {\E c \in Seq(V) : c \o a = b,
                       Len(b) >= Len(a) /\ SubSeq(b, Len(b) + 1 - Len(a), Len(b)) = a} : claim = IsSuffix(a, b)
THEOREM IsStrictSuffixProperties ==
    \A V : \A a, b \in Seq(V) : \A claim \in {\E c \in NonEmpty(V) : c \o a = b,
                       Len(b) > Len(a) /\ IsSuffix(a, b),
                       IsStrictPrefix(Reverse(a), Reverse(b))} : claim = IsStrictSuffix(a, b)
THEOREM IsSuffixElts == \A V : \A a, b \in Seq(V) : IsSuffix(a, b) => \A k \in DOMAIN a : b[k + Len(b) - Len(a)] = a[k]
THEOREM IsSuffixConcat == \A V : \A a, b \in Seq(V) : IsSuffix(b, a \o b)
THEOREM IsStrictSuffixCons == \A V : \A a \in Seq(V), x \in V : IsStrictSuffix(a, Cons(x, a))
THEOREM TailIsSuffix == \A V : \A a \in NonEmpty(V) : IsStrictSuffix(Tail(a), a)
THEOREM ConcatIsSuffix == \A V : \A a, b, c \in Seq(V) : IsSuffix(a \o b, c) => IsSuffix(b, c)
THEOREM ConcatIsSuffixCancel == \A V : \A a, b, c \in Seq(V) : IsSuffix(a, b) <=> IsSuffix(a \o c, b \o c)
THEOREM AppendIsSuffixCancel ==
    \A V : \A a, b \in Seq(V), x \in V : IsSuffix(a, b) <=> IsSuffix(Append(a, x), Append(b, x))
THEOREM AppendIsSuffix ==
    \A V : \A a, b \in Seq(V), x \in V : IsSuffix(Append(a, x), b) => IsSuffix(a, Front(b)) /\ Last(b) = x
THEOREM IsSuffixPartialOrder == \A V : IsOrder(IsSuffix, Seq(V))
THEOREM IsStrictSuffixStrictPartialOrder == \A V : IsStrictOrder(IsStrictSuffix, Seq(V))
THEOREM EmptyIsSuffix == \A V : \A a \in Seq(V) : IsLeast(IsSuffix, IsStrictSuffix, a)
THEOREM IsStrictSuffixWellFounded == \A V : IsWellFoundedOn(OpToRel(IsStrictSuffix, Seq(V)), Seq(V))
THEOREM SeqStrictSuffixInduction == ASSUME NEW Q(_) PROVE \A V : Induces(IsStrictSuffix, Seq(V), Q)
StrictSuffixesDetermineDef(S, Def(_, _)) == LooksOnlyBelow(IsStrictSuffix, Seq(S), Def)
THEOREM StrictSuffixesDetermineDef_WFDefOn ==
    ASSUME NEW D(_, _)
    PROVE  \A V : StrictSuffixesDetermineDef(V, D) => WFDefOn(OpToRel(IsStrictSuffix, Seq(V)), Seq(V), D)
THEOREM SuffixRecursiveSequenceFunctionUnique ==
    ASSUME NEW D(_, _) PROVE \A V : StrictSuffixesDetermineDef(V, D) => WFInductiveUnique(Seq(V), D)
THEOREM SuffixRecursiveSequenceFunctionDef ==
    ASSUME NEW D(_, _), NEW V, StrictSuffixesDetermineDef(V, D)
    PROVE  \A g : OpDefinesFcn(g, Seq(V), D) => WFInductiveDefines(g, Seq(V), D)
THEOREM SuffixRecursiveSequenceFunctionType ==
    ASSUME NEW D(_, _), NEW V, StrictSuffixesDetermineDef(V, D)
    PROVE  \A g, W : WFInductiveDefines(g, Seq(V), D) /\ StaysIn(W, Seq(V), D) => g \in [Seq(V) -> W]

TailInductiveDefHypothesis(f, S, f0, Def(_, _)) == f = CHOOSE g : Unrolls(Tail, g, S, f0, Def)
TailInductiveDefConclusion(f, S, f0, Def(_, _)) == Unrolls(Tail, f, S, f0, Def)
THEOREM TailInductiveDef ==
    ASSUME NEW D(_, _) PROVE \A g, V, z : TailInductiveDefHypothesis(g, V, z, D) => Unrolls(Tail, g, V, z, D)
THEOREM TailInductiveDefType ==
    ASSUME NEW D(_, _), NEW V, NEW W, \A w \in W, a \in NonEmpty(V) : D(w, a) \in W
    PROVE  \A g : \A z \in W : Unrolls(Tail, g, V, z, D) => g \in [Seq(V) -> W]

FrontInductiveDefHypothesis(f, S, f0, Def(_, _)) == f = CHOOSE g : Unrolls(Front, g, S, f0, Def)
FrontInductiveDefConclusion(f, S, f0, Def(_, _)) == Unrolls(Front, f, S, f0, Def)
THEOREM FrontInductiveDef ==
    ASSUME NEW D(_, _) PROVE \A g, V, z : FrontInductiveDefHypothesis(g, V, z, D) => Unrolls(Front, g, V, z, D)
THEOREM FrontInductiveDefType ==
    ASSUME NEW D(_, _), NEW V, NEW W, \A w \in W, a \in NonEmpty(V) : D(w, a) \in W
    PROVE  \A g : \A z \in W : Unrolls(Front, g, V, z, D) => g \in [Seq(V) -> W]

LOCAL LeftStep(Op(_, _), z, a) == Op(FoldLeft(Op, z, Front(a)), Last(a)) = FoldLeft(Op, z, a)
THEOREM FoldLeftEmpty == ASSUME NEW Op(_, _) PROVE \A z : z = FoldLeft(Op, z, <<>>)
THEOREM FoldLeftNonempty == ASSUME NEW Op(_, _) PROVE \A V : \A a \in NonEmpty(V) : \A z : LeftStep(Op, z, a)
THEOREM FoldLeftRecursion ==
    ASSUME NEW Op(_, _)
    PROVE  \A V : \A a \in Seq(V) : \A z : IF a # <<>> THEN LeftStep(Op, z, a) ELSE z = FoldLeft(Op, z, a)
THEOREM FoldLeftAppend ==
    ASSUME NEW Op(_, _)
    PROVE  \A V : \A a \in Seq(V), x \in V : \A z : Op(FoldLeft(Op, z, a), x) = FoldLeft(Op, z, Append(a, x))
THEOREM FoldLeftType ==
    ASSUME NEW Op(_, _) PROVE \A V : \A a \in Seq(V), z \in V : Closes(Op, V) => FoldLeft(Op, z, a) \in V
THEOREM FoldLeftConcat ==
    ASSUME NEW Op(_, _), NEW V, Associates(Op, V), NEW z \in V, \A x \in V : x = Op(x, z)
    PROVE  \A a, b \in Seq(V) : Op(FoldLeft(Op, z, a), FoldLeft(Op, z, b)) = FoldLeft(Op, z, a \o b)
THEOREM FoldLeftDomainIsMFS ==
    ASSUME NEW Op(_, _), NEW V, NEW a \in Seq(V), NEW z
    PROVE  MapThenFoldSet(LAMBDA k, w : Op(w, k), z, LAMBDA k : k, Max, DOMAIN a) = FoldLeftDomain(Op, z, a)

LOCAL RightStep(Op(_, _), z, a) == Op(Head(a), FoldRight(Op, Tail(a), z)) = FoldRight(Op, a, z)
THEOREM FoldRightEmpty == ASSUME NEW Op(_, _) PROVE \A z : z = FoldRight(Op, <<>>, z)
THEOREM FoldRightNonempty == ASSUME NEW Op(_, _) PROVE \A V : \A a \in NonEmpty(V) : \A z : RightStep(Op, z, a)
THEOREM FoldRightRecursion ==
    ASSUME NEW Op(_, _)
    PROVE  \A V : \A a \in Seq(V) : \A z : IF a # <<>> THEN RightStep(Op, z, a) ELSE z = FoldRight(Op, a, z)
THEOREM FoldRightCons ==
    ASSUME NEW Op(_, _)
    PROVE  \A V : \A a \in Seq(V), x \in V : \A z : Op(x, FoldRight(Op, a, z)) = FoldRight(Op, Cons(x, a), z)
THEOREM FoldRightType ==
    ASSUME NEW Op(_, _) PROVE \A V : \A a \in Seq(V), z \in V : Closes(Op, V) => FoldRight(Op, a, z) \in V
THEOREM FoldRightConcat ==
    ASSUME NEW Op(_, _), NEW V, Associates(Op, V), NEW z \in V, \A x \in V : x = Op(z, x)
    PROVE  \A a, b \in Seq(V) : Op(FoldRight(Op, a, z), FoldRight(Op, b, z)) = FoldRight(Op, a \o b, z)
THEOREM FoldRightDomainIsMFS ==
    ASSUME NEW Op(_, _), NEW V, NEW a \in Seq(V), NEW z
    PROVE  MapThenFoldSet(Op, z, LAMBDA k : k, Min, DOMAIN a) = FoldRightDomain(Op, a, z)
====
