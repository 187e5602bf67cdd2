use crate::support::*;

#[test]
fn the_proof_library_loads_together() {
    let modules = "TLAPS, NaturalsInduction, WellFoundedInduction, FiniteSetTheorems, SequenceTheorems, FunctionTheorems, FoldsTheorems";
    let loaded = spec(&format!("EXTENDS {modules}, BagsTheorems, Reals\nINSTANCE RealTime WITH now <- 0"), "");
    assert_eq!(loaded.codes(), [""; 0]);
}

#[test]
fn definitions_of_the_proof_library() {
    assumes(
        r"EXTENDS FiniteSetTheorems
        ASSUME TransitiveClosureOn({<<1, 2>>, <<2, 3>>}, 1..3) = OpToRel(<, 1..3)
        ASSUME SetLessThan({1, 2}, StrictSubsetOrdering({1, 2}), FiniteSubsetsOf({1, 2})) = {{}, {1}, {2}}
        ASSUME PreImage(LAMBDA n : 3 - n, 1..2, OpToRel(<, 1..2)) = {<<2, 1>>}
        ASSUME LET R == {<<1, 2>>} IN LexPairOrdering(R, R, 1..2, 1..2) = LexProductOrdering(R, 1..2, 2)
        ASSUME FiniteNatInductiveDefConclusion(<<1, 2, 6>>, 1, LAMBDA v, n : v * n, 1, 3)",
        "",
    );
}

#[test]
fn local_imports_stay_hidden() {
    assumes("EXTENDS Bags, Sequences, FiniteSets, Folds\na + b == 0\nTotal == 1\nASSUME Total + Total = 0", "");
}

#[test]
fn tlc() {
    assumes(
        r"EXTENDS Naturals, FiniteSets, TLC
        ASSUME Permutations({}) = {<<>>} /\ Permutations({1, 2}) = {<<1, 2>>, <<2, 1>>}
        ASSUME Cardinality(Permutations(1..4)) = 24
        ASSUME SortSeq(<<>>, <) = <<>> /\ SortSeq(<<3, 1, 2, 1>>, >) = <<3, 2, 1, 1>>
        ASSUME SortSeq(<<21, 12, 20, 11>>, LAMBDA a, b : a \div 10 < b \div 10) = <<12, 11, 21, 20>>
        ASSUME SortSeq(<<21, 12, 20, 11>>, LAMBDA a, b : a \div 10 <= b \div 10) = <<11, 12, 20, 21>>
        ASSUME PrintT(1) /\ TLCEval(1 :> 2 @@ 1 :> 3) = <<2>>",
        "",
    );
}

#[test]
fn bags() {
    assumes(
        r"EXTENDS Bags, Naturals
        X == 5 :> 2 @@ 6 :> 1
        Y == SetToBag({6, 7})
        ASSUME IsABag(X) /\ IsABag(EmptyBag) /\ ~IsABag(5 :> 0)
        ASSUME BagToSet(X) = {5, 6} /\ BagIn(5, X) /\ CopiesIn(7, X) = 0 /\ BagCardinality(X) = 3
        ASSUME X (+) Y = (5 :> 2 @@ 6 :> 2 @@ 7 :> 1) /\ X (-) Y = (5 :> 2) /\ BagUnion({X, Y}) = X (+) Y
        ASSUME (5 :> 1) \sqsubseteq X /\ ~(Y \sqsubseteq X)
        ASSUME SubBag(X) = {EmptyBag, 5 :> 1, 5 :> 2, 6 :> 1, SetToBag({5, 6}), X}
        ASSUME BagOfAll(LAMBDA n : n > 0, X) = (TRUE :> 3)",
        "",
    );
}

#[test]
fn functions_and_folds() {
    assumes(
        r"EXTENDS Functions, Sequences
        f == <<7, 9, 8>>
        Cons(e, s) == <<e>> \o s
        ASSUME Range(f) = 7..9 /\ Restrict(f, {1}) = <<7>> /\ IsRestriction(<<7>>, f) /\ ~IsRestriction(<<9>>, f)
        ASSUME RestrictDomain(f, LAMBDA k : k < 3) = <<7, 9>> /\ RestrictValues(f, LAMBDA v : v < 8) = <<7>>
        ASSUME Pointwise(f, f, +) = <<14, 18, 16>> /\ AntiFunction(f)[9] = 2
        ASSUME Inverse(f, 1..3, 8..10) = [v \in 8..10 |-> <<3, 2, 1>>[v - 7]]
        ASSUME IsInjective(f) /\ ~IsInjective(<<1, 1>>) /\ Bijection(1..2, 1..2) = {<<1, 2>>, <<2, 1>>}
        ASSUME Injection({1}, 1..2) = {<<1>>, <<2>>} /\ Surjection(1..2, {1}) = {<<1, 1>>}
        ASSUME ExistsInjection({1}, 1..2) /\ ~ExistsSurjection({1}, 1..2) /\ ~ExistsBijection({1}, 1..2)
        ASSUME FoldFunction(Cons, <<>>, f) = <<8, 9, 7>> /\ SumFunction(f) = 24 /\ SumFunctionOnSet(f, {2}) = 9
        ASSUME MapThenFoldSet(Cons, <<0>>, LAMBDA n : 2 * n, LAMBDA S : CHOOSE n \in S : n + 1 \notin S, 1..3) = <<6, 4, 2, 0>>",
        "",
    );
}
