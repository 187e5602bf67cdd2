use ravel_api::report::Verdict;

use crate::{check_with, expect};

fn step(definitions: &str, next: &str) -> String {
    format!("VARIABLE x\n{definitions}\nInit == x = 0\nNext == {next}")
}

#[test]
fn what_is_too_large_is_refused_and_named() {
    for (definitions, next) in [
        ("", "x' \\in SUBSET (1..100)"),
        ("", "x' = SUBSET (1..100)"),
        ("", "x' = Cardinality([1..100 -> 1..100])"),
        ("RECURSIVE F(_)\nF(n) == F(n + 1) + 1", "x' = F(x)"),
        ("RECURSIVE A(_)\nA(n) == n >= 0 /\\ A(n + 1)", "A(x) /\\ x' = x"),
        ("", "x' = <<x>>"),
    ] {
        let report = expect(Verdict::Unknown, &step(definitions, next), "INIT Init NEXT Next");
        assert!(
            report.diagnostics.iter().any(|diagnostic| diagnostic.location.is_some()),
            "{next}: {:?}",
            report.reason
        );
    }
}

#[test]
fn membership_in_a_huge_set_is_no_trouble() {
    expect(
        Verdict::Holds,
        &step("Ok == {x} \\in SUBSET (0..100)", "x' = (x + 1) % 99"),
        "INIT Init NEXT Next INVARIANT Ok",
    );
}

#[test]
fn definitions_that_double_do_not_explode() {
    let chain: String =
        (1..40).map(|at| format!("D{at}(k) == IF k = 0 THEN D{0}(k) ELSE D{0}(k - 1)\n", at - 1)).collect();
    expect(Verdict::Holds, &step(&format!("D0(k) == k\n{chain}"), "x' = D39(x + 3)"), "INIT Init NEXT Next");
}

/// The states hold far more than the limit in all, so this passes only if old values are dropped and live ones survive.
#[test]
fn lasting_values_are_compacted() {
    let body = "VARIABLES n, row\nRow(k) == [i \\in 1..100 |-> <<i, k>>]\nInit == n = 0 /\\ row = <<Row(0), Row(-1)>>\n\
        Next == \\E k \\in 1..3 : n' = (n + k) % 6000 /\\ row' = [row EXCEPT ![1] = Row(n')]\nOk == row[1][100] = <<100, n>> /\\ row[2][(n % 9) + 1][2] = -1";
    let report = check_with(body, "INIT Init NEXT Next INVARIANT Ok", |request| {
        (request.memory, request.workers) = (Some(8 << 20), Some(2))
    });
    assert_eq!((report.verdict, report.stats.distinct), (Verdict::Holds, 6000), "{:?}", report.reason);
}
