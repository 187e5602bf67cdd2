//! Corners of the language. Each formula is an invariant that depends on a variable, so that it is not folded.

use ravel_api::report::Verdict;

use crate::expect;

#[track_caller]
fn is_true(definitions: &str, formula: &str) {
    let body = format!(
        "VARIABLES x, y\nInit == x \\in 1..3 /\\ y = 0\nNext == UNCHANGED <<x, y>>\n{definitions}\nTrue == {formula}\nFalse == ~True"
    );
    expect(Verdict::Holds, &body, "INIT Init NEXT Next INVARIANT True");
    expect(Verdict::Violated, &body, "INIT Init NEXT Next INVARIANT False");
}

#[test]
fn an_unused_argument_is_not_evaluated() {
    is_true(
        "RECURSIVE F(_, _)\nF(n, bad) == IF n = 0 THEN 0 ELSE F(n - 1, F(n + 1, 1 \\div 0))",
        "F(x, Head(<<>>)) = 0",
    );
}

#[test]
fn a_curried_function_may_use_its_own_row() {
    is_true(
        "g[i \\in 0..3] == [j \\in 0..i |-> IF j = 0 THEN x ELSE g[i][j - 1] + 1]",
        "g[3][x] = 2 * x /\\ DOMAIN g[x] = 0..x",
    );
}

#[test]
fn a_function_on_an_infinite_set_keeps_its_scope() {
    is_true(
        "RECURSIVE Adder(_, _)\nAdder(n, k) == IF n = 0 THEN [i \\in Nat |-> i + k] ELSE Adder(n - 1, k + 1)",
        "{Adder(x, k)[10] : k \\in 1..x} = (11 + x)..(10 + 2 * x)",
    );
}

#[test]
fn a_filter_is_tested_only_where_it_is_asked() {
    is_true("S == {k \\in 0..3 : 6 \\div k >= x}", "x \\in S \\/ x = 3");
}

#[test]
fn enabled_waits_for_later_conjuncts() {
    is_true("", "ENABLED <<x' = x>>_<<x, y>> /\\ ~ENABLED (<<x' = x>>_<<x, y>> /\\ y' = y)");
}

#[test]
fn enabled_in_an_instance_ignores_the_mapping() {
    is_true(
        "---- MODULE M ----\nVARIABLES u, v\nCan == ENABLED (u' = 0 /\\ v' = 1)\nAct == u' = 0 /\\ v' = 1\n====\nI == INSTANCE M WITH u <- x, v <- x",
        "I!Can /\\ ~ENABLED I!Act",
    );
}

#[test]
fn a_long_loop_keeps_what_it_computed_for_later() {
    is_true(
        "",
        "LET row == [i \\in 1..70 |-> <<i, x>>] IN \\A i \\in 1..(30000 + y) : <<i, <<x>>, {<<i>>}>>[1] = i /\\ (i % 10000 = 0 => row[70] = <<70, x>>)",
    );
}

#[test]
fn more_than_sixty_four_variables_work() {
    let names: Vec<_> = (0..70).map(|at| format!("v{at}")).collect();
    let init: String = names.iter().map(|name| format!(" /\\ {name} = 0")).collect();
    let body = format!(
        "VARIABLES {}\nInit == TRUE{init}\nNext == v69' = (v69 + 1) % 5 /\\ UNCHANGED <<{}>>",
        names.join(", "),
        names[..69].join(", ")
    );
    assert_eq!(expect(Verdict::Holds, &body, "INIT Init NEXT Next").stats.distinct, 5);
}

#[test]
fn subsets_with_an_unfit_element_are_not_listed() {
    // There are too many subsets to try, and the reference evaluator, which has no trace to replay, is not asked.
    let body = "VARIABLE x\nInit == x = {}\nNext == \\E s \\in SUBSET (1..50) : (\\A e \\in s : e % 20 = 0 \\/ e \\in x) /\\ x' = s";
    assert_eq!(expect(Verdict::Holds, body, "INIT Init NEXT Next").stats.distinct, 4);
}

#[test]
fn an_error_in_the_test_of_an_element_is_met_only_with_that_element() {
    let spec = |rest| {
        format!(
            "VARIABLE x\nInit == x = 1\nNext == x' = x\nInv == \\E s \\in SUBSET (x..9) : (\\A e \\in s : 9 \\div (e - 5) < 9) /\\ {rest}"
        )
    };
    expect(Verdict::Holds, &spec("s = {2}"), "INIT Init NEXT Next INVARIANT Inv");
    expect(Verdict::Error, &spec("s = {7}"), "INIT Init NEXT Next INVARIANT Inv");
}

#[test]
fn a_costly_test_of_the_next_state_follows_what_is_assigned() {
    let spec = |next| {
        let sums = "Sums == {a + b + y : a \\in 0..x, b \\in 0..x}";
        format!("VARIABLES x, y\nInit == x = 0 /\\ y = 0\n{sums}\nNext == {next}")
    };
    let report = expect(Verdict::Holds, &spec("x' \\in 0..5 /\\ y' \\in 0..5 /\\ 4 \\in Sums'"), "INIT Init NEXT Next");
    assert_eq!(report.stats.distinct, 25);
    let unassigned = "x' = 2 /\\ (y' = 0 \\/ TRUE) /\\ 4 \\in Sums' /\\ y' = 0";
    expect(Verdict::Error, &spec(unassigned), "INIT Init NEXT Next");
}
