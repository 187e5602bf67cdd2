use crate::*;

#[test]
fn finite_sets() {
    claims(
        "FiniteSetsExt, Sequences",
        r#"Push(x, s) == Append(s, x)
        FoldSet(Push, <<>>, {7, 3, 5}) = <<3, 5, 7>> /\ ReduceSet(Push, {2, 1}, <<0>>) = <<0, 1, 2>>
        SumSet(1..4) = 10 /\ ProductSet(2..4) = 24 /\ SumSet({}) = 0 /\ MapThenSumSet(Len, {<<1>>, <<1, 2>>}) = 3
        Max({4, -9, 70}) = 70 /\ Min({4, -9, 70}) = -9 /\ Max(3..100) = 100
        FlattenSet({{1}, {2, 3}}) = 1..3 /\ SymDiff(1..3, 3..4) = {1, 2, 4} /\ Quantify(1..9, LAMBDA n : n % 3 = 0) = 3
        \A k \in -1..6 : kSubset(k, 1..5) = {s \in SUBSET (1..5) : Cardinality(s) = k}
        Cardinality(kSubset(2, 1..40)) = 780 /\ {"p", "q"} \in kSubset(2, {"p", "q", "r"})
        Choices({{1, 2}, {2, 3}}) = {{1, 2}, {1, 3}, {2}, {2, 3}} /\ Choices({}) = {{}} /\ Choices({{}, {1}}) = {}
        ChooseUnique(1..9, LAMBDA n : n * n = 49) = 7"#,
    );
}

#[test]
fn sequences_and_sets() {
    claims(
        "SequencesExt",
        r#"ToSet(<<4, 4, 2>>) = {2, 4} /\ ToBag(<<4, 4, 2>>) = (4 :> 2 @@ 2 :> 1)
        SetToSeq({30, 10, 20}) = <<10, 20, 30>> /\ SetToSeq({}) = <<>> /\ SetToSeq({{1, 2}, {3}}) = <<{3}, {1, 2}>>
        SetToSeq({"zebra", "apple"}) = <<"zebra", "apple">> /\ Len(SetToSeq(1..99)) = 99
        \A n \in 0..4 : SetToSeqs(5..(4 + n)) = {f \in [1..n -> 5..(4 + n)] : IsInjective(f)}
        \A n \in 0..4 : Permutations(5..(4 + n)) = {f \in [5..(4 + n) -> 5..(4 + n)] : IsInjective(f)}
        SetToSortSeq({2, 9, 4}, >) = <<9, 4, 2>> /\ SetToAllKPermutations({1, 2}) = {<<>>, <<1>>, <<2>>, <<1, 2>>, <<2, 1>>}
        TupleOf({0}, 2) = {<<0, 0>>} /\ Cardinality(SeqOf({0, 1}, 3)) = 15 /\ <<1>> \in BoundedSeq({1}, 1)
        SeqMod(6, 3) = 3 /\ SeqMod(7, 3) = 1 /\ SeqMod(0, 4) = 4"#,
    );
}

#[test]
fn sequence_searches() {
    claims(
        "SequencesExt",
        r#"Even(n) == n % 2 = 0
        s == <<1, 4, 3, 6, 5>>
        Contains(s, 6) /\ ~Contains(s, 2) /\ IsSorted(<<1, 1, 2>>, <=) /\ ~IsSorted(<<1, 1, 2>>, <)
        SelectInSeq(s, Even) = 2 /\ SelectLastInSeq(s, Even) = 4 /\ SelectInSeq(<<>>, Even) = 0 /\ SelectLastInSeq(<<1>>, Even) = 0
        SelectInSubSeq(s, 3, 5, Even) = 4 /\ SelectLastInSubSeq(s, 1, 3, Even) = 2
        SelectInSubSeq(s, 5, 2, Even) = 0 /\ SelectLastInSubSeq(s, 5, 2, Even) = 0 /\ SelectLastInSubSeq(s, 3, 3, Even) = 0
        IndexFirstSubSeq(<<3, 6>>, s) = 3 /\ IndexFirstSubSeq(<<>>, s) = 1
        IsPrefix(<<1, 4>>, s) /\ IsPrefix(s, s) /\ ~IsStrictPrefix(s, s) /\ ~IsPrefix(<<4>>, s) /\ ~IsPrefix(s, <<1>>)
        IsSuffix(<<6, 5>>, s) /\ IsStrictSuffix(<<>>, s) /\ ~IsSuffix(<<6>>, s) /\ IsPrefix("ra", "ravel") /\ ~IsPrefix("av", "ravel")
        Prefixes(<<7, 8>>) = {<<>>, <<7>>, <<7, 8>>} /\ Suffixes(<<7, 8>>) = {<<>>, <<8>>, <<7, 8>>}
        LongestCommonPrefix({s, <<1, 4, 9>>}) = <<1, 4>> /\ CommonPrefixes({s, <<1, 2>>}) = {<<>>, <<1>>}
        LongestCommonPrefix({"rain", "rainbow", "raise"}) = "rai" /\ LongestCommonPrefix({<<1>>, <<2>>}) = <<>>
        AllSubSeqs(<<1, 2, 3>>) \ SubSeqs(<<1, 2, 3>>) = {<<1, 3>>} /\ Cardinality(SubSeqs(<<1, 2, 3>>)) = 7"#,
    );
}

#[test]
fn sequence_edits() {
    claims(
        "SequencesExt",
        r#"s == <<1, 2, 1, 3>>
        Cons(0, <<1>>) = <<0, 1>> /\ Snoc(0, <<1>>) = <<1, 0>> /\ Front(s) = <<1, 2, 1>> /\ Last(s) = 3 /\ Front(<<>>) = <<>>
        Reverse(s) = <<3, 1, 2, 1>> /\ InsertAt(s, 5, 9) = Append(s, 9) /\ InsertAt(s, 1, 9) = Cons(9, s)
        ReplaceAt(s, 2, 1) = <<1, 1, 1, 3>> /\ RemoveAt(s, 4) = Front(s) /\ ReplaceAll(s, 1, 0) = <<0, 2, 0, 3>>
        Remove(s, 1) = <<2, 3>> /\ RemoveFirst(s, 1) = <<2, 1, 3>> /\ RemoveFirst(s, 8) = s
        RemoveFirstMatch(s, LAMBDA n : n > 1) = <<1, 1, 3>> /\ ReplaceSubSeqAt(2, <<>>, <<2, 1>>, s) = <<1, 3>>
        ReplaceFirstSubSeq(<<7, 7>>, <<1>>, s) = <<7, 7, 2, 1, 3>> /\ ReplaceFirstSubSeq(<<7>>, <<>>, <<1>>) = <<7, 1>>
        ReplaceFirstSubSeq("o", "a", "banana") = "bonana" /\ ReplaceFirstSubSeq("o", "x", "ab") = "ab"
        ReplaceAllSubSeqs("b", "aa", "aaaaa") = "bba" /\ ReplaceAllSubSeqs("-", "", "ab") = "-a-b"
        ReplaceAllSubSeqs(<<0>>, <<1>>, <<1, 2, 1>>) = <<0, 2, 0>> /\ ReplaceAllSubSeqs(<<0>>, <<>>, <<1, 2>>) = <<0, 1, 0, 2>>
        FoldLeft(-, 10, <<1, 2>>) = 7 /\ FoldRight(-, <<1, 2>>, 10) = 9 /\ FoldSeq(Cons, <<>>, s) = Reverse(s)
        FoldLeftDomain(Append, <<>>, <<8, 8>>) = <<1, 2>> /\ FoldRightDomain(Snoc, <<8, 8>>, <<>>) = <<2, 1>>
        FlattenSeq(<<<<1>>, <<>>, <<2, 3>>>>) = <<1, 2, 3>> /\ FlattenSeq(<<"a", "b">>) = "ab" /\ FlattenSeq(<<>>) = <<>>
        Zip(s, <<7>>) = <<<<1, 7>>>> /\ Zip(<<>>, s) = <<>>
        Interleave(<<1, 2>>, <<3, 4>>) = <<<<1>>, <<3>>, <<2>>, <<4>>>> /\ Interleave(<<>>, <<>>) = <<<<>>, <<>>>>"#,
    );
}

#[test]
fn bags() {
    claims(
        "Bags, BagsExt, Integers, Sequences",
        r#"B == 2 :> 3 @@ 5 :> 1
        IsABag(B) /\ ~IsABag(<<0>>) /\ ~IsABag(<<"one">>) /\ ~IsABag({1}) /\ ~IsABag(1)
        BagAdd(B, 5) = (2 :> 3 @@ 5 :> 2) /\ BagAdd(EmptyBag, 4) = (4 :> 1)
        BagRemove(B, 5) = (2 :> 3) /\ BagRemove(B, 2)[2] = 2 /\ BagRemove(B, 9) = B /\ BagRemoveAll(B, 2) = (5 :> 1)
        SumBag(B) = 11 /\ ProductBag(B) = 40 /\ FoldBag(Append, <<>>, B) = <<2, 2, 2, 5>>
        MapThenFoldBag(-, 100, LAMBDA n : 2 * n, LAMBDA S : CHOOSE n \in S : TRUE, B) = 98"#,
    );
}

#[test]
fn quorums_and_clocks() {
    claims(
        "Quorum, VectorClocks",
        r#"Stamp(entry) == entry.at
        log == <<[by |-> 2, at |-> <<1, 1>>], [by |-> 1, at |-> <<2, 1>>], [by |-> 1, at |-> <<1, 0>>]>>
        QuorumSystem({1, 2}) = {{{1, 2}}, {{1}, {1, 2}}, {{2}, {1, 2}}} /\ QuorumSystem({}) = {}
        CausalOrder(log, Stamp, LAMBDA entry : entry.by, LAMBDA c : DOMAIN c) = <<log[3], log[1], log[2]>>
        ~IsCausalOrder(log, Stamp) /\ IsCausalOrder(<<log[3], log[1], log[2]>>, Stamp)"#,
    );
}

#[test]
fn what_has_no_value() {
    failures(
        Verdict::Error,
        &[],
        "SequencesExt",
        r#"Max({})                                  ==> nothing-to-choose
        ChooseUnique(1..3, LAMBDA n : n > 1)        ==> nothing-to-choose
        SetToSeq(<<1>>)                             ==> wrong-argument
        kSubset("two", {1})                         ==> wrong-argument"#,
    );
    failures(
        Verdict::Unknown,
        &[],
        "SequencesExt",
        r"SetToSeqs(1..50)                          ==> set-too-large
        kSubset(100, 1..200)                        ==> set-too-large",
    );
}
