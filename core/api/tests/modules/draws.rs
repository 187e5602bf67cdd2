use crate::*;

#[test]
fn draws_stay_inside_their_sets() {
    claims(
        "Randomization, FiniteSets, Integers, TLC",
        r#"Fits(sample, size, S) == Cardinality(sample) = size /\ sample \subseteq S
        RandomElement({4}) = 4 /\ \A i \in 1..20 : RandomElement(1..3) \in 1..3
        Fits(RandomSubset(3, 1..9), 3, 1..9) /\ RandomSubset(0, 1..9) = {} /\ RandomSubset(2, 1..2) = 1..2
        Fits(RandomSubset(5, [1..30 -> 1..9]), 5, [1..30 -> 1..9]) /\ Fits(RandomSubset(5, SUBSET (1..6)), 5, SUBSET (1..6))
        Fits(RandomSubset(4, [a : 1..3, b : BOOLEAN \X {0}]), 4, [a : 1..3, b : BOOLEAN \X {0}])
        RandomSetOfSubsets(4, 2, 1..40) \subseteq SUBSET (1..40) /\ RandomSetOfSubsets(3, 5, 1..5) = {1..5}
        \A size \in {TestRandomSetOfSubsets(3, 2, 1..9)[k] : k \in 1..5} : size \in 1..3
        Cardinality({RandomElement(1..1000) : i \in 1..20}) > 10"#,
    );
}

#[test]
fn a_constant_has_one_value() {
    claims(
        "TLC, TLCExt, Integers, FiniteSets",
        r#"Pick(S) == RandomElement(S)
        R == Pick(1..1000000)
        Table == [i \in 1..20 |-> RandomElement(1..1000000)]
        Cardinality({R : i \in 1..20}) = 1 /\ Table = Table /\ Table[3] = Table[3]
        Cardinality({Table[i] : i \in 1..20}) > 10
        Cardinality({TLCCache(RandomElement(1..1000000), i % 2) : i \in 1..20}) = 2"#,
    );
}

/// The trace is reported only if the reference evaluator draws the same.
#[test]
fn both_evaluators_draw_the_same() {
    let body = r"VARIABLES n, x
        Start == RandomSubset(2, [1..40 -> 1..9])
        Roll == RandomElement(n..(n + 1000))
        Init == n = 0 /\ x \in {<<f, TLCEval(RandomElement(1..99))>> : f \in Start}
        Next == n' = n + 1 /\ x' = <<Roll, Roll, RandomElement(SUBSET (1..9)), RandomSubset(2, [a : 1..5, b : Start])>>
        Short == n < 4";
    let report = check("Randomization, TLC, Naturals", body, "INIT Init NEXT Next INVARIANT Short", &[]);
    expect(Verdict::Violated, &report);
    assert_eq!(report.trace.unwrap().states.len(), 5);
}

#[test]
fn a_constant_keeps_its_value_from_state_to_state() {
    let body = r"VARIABLES n, x
        R == RandomElement(1..1000000)
        Once == TLCEval(RandomElement(1..1000000)) + 0 * n
        Init == n = 0 /\ x = <<R, Once>>
        Next == n' = (n + 1) % 9 /\ x' = x
        Same == x = <<R, Once>>";
    expect(Verdict::Holds, &check("TLC, Naturals", body, "INIT Init NEXT Next INVARIANT Same", &[]));
}

#[test]
fn what_cannot_be_drawn() {
    failures(
        Verdict::Error,
        &[],
        "Randomization, TLC, Integers",
        r"RandomElement({})                 ==> nothing-to-choose
        RandomElement(Nat)                  ==> infinite-set
        RandomSubset(-1, {1})               ==> wrong-argument
        RandomSetOfSubsets(9, 1, {1, 2})    ==> wrong-argument",
    );
}
