//! Variables to which the invariant gives no finite set.

use ravel_api::report::InductionReport;
use ravel_api::report::Inductive::{No, Unknown, Yes};

use crate::{expect, states};

fn assumed(report: &InductionReport) -> Vec<&str> {
    report.conjuncts.iter().filter(|row| row.assumed).map(|row| &*row.text).collect()
}

#[test]
fn a_bound_that_was_assumed_is_a_row() {
    let body = "VARIABLES x, b\nInit == x = 0 /\\ b = TRUE\nNext == x' = (x + 1) % 3 /\\ b' = ~b\nLow == x < 3";
    let report = expect(Yes, body, "INVARIANT Low", "b \\in BOOLEAN /\\ Low");
    assert!(matches!(assumed(&report)[..], [text] if text.starts_with("x \\in ")), "{report:#?}");
    assert!(assumed(&expect(Yes, body, "INVARIANT Low", "b \\in BOOLEAN /\\ x \\in 0..2")).is_empty());
}

#[test]
fn a_bound_that_does_not_hold_gives_no_answer() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nLow == x < 1000000000000";
    let report = expect(Unknown, body, "INVARIANT Low", "x \\in Nat");
    assert!(report.reason.unwrap().contains("gives x no finite set"));
    assert!(report.counterexamples[0].summary.starts_with("Next breaks the assumed bound `x \\in "));
}

#[test]
fn a_bound_grows_to_take_in_what_cannot_be_reached() {
    let body = "VARIABLES x, go\nInit == x = 0 /\\ go = FALSE\nLow == x < 30\nLower == x < 20\n\
        Next == go' = go /\\ x' = IF go /\\ x < 25 THEN x + 1 ELSE x";
    expect(Yes, body, "INVARIANT Low", "go \\in BOOLEAN /\\ Low");
    let report = expect(No, body, "", "go \\in BOOLEAN /\\ x \\in Nat /\\ Lower");
    assert_eq!(states(&report.counterexamples[0]), ["19; TRUE", "20; TRUE"]);
}

#[test]
fn sequences_get_a_length() {
    let body = "VARIABLE q\nInit == q = <<>>\nShort == Len(q) <= 3\nOnes == \\A i \\in 1..Len(q) : q[i] = 1\n\
        Next == (Len(q) < 3 /\\ q' = Append(q, 1)) \\/ (q # <<>> /\\ q' = Tail(q))";
    assert_eq!(assumed(&expect(Yes, body, "INVARIANT Ones", "q \\in Seq({1, 2}) /\\ Short /\\ Ones")).len(), 1);
    let report = expect(No, body, "INVARIANT Ones", "q \\in Seq({1, 2}) /\\ Short");
    assert_eq!(states(&report.counterexamples[0]), ["<<2>>"]);
    // The bound that is assumed implies Short, and the invariant does not.
    let report = expect(No, body, "INVARIANT Short", "q \\in Seq({1})");
    assert_eq!(states(&report.counterexamples[0]), ["<<1, 1, 1, 1>>"]);
}

#[test]
fn a_recursion_is_followed_as_far_as_it_goes() {
    let body = "VARIABLE x\nRECURSIVE Half(_)\nHalf(n) == IF n < 2 THEN 0 ELSE 1 + Half(n - 2)\n\
        Init == x = 0\nNext == x' = IF x = 60 THEN 61 ELSE Half(x)";
    expect(Yes, body, "", "x \\in 0..61 /\\ Half(x) <= 30");
    let report = expect(No, body, "", "x \\in 0..60 /\\ Half(x) <= 30");
    assert_eq!(states(&report.counterexamples[0]), ["60", "61"]);
}
