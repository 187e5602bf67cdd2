use std::sync::Arc;

use ravel_api::Induct;
use ravel_api::report::CheckRequest;
use ravel_api::report::Inductive::{Error, No, Unknown, Yes};

use crate::{expect, host, marks, request, states};

const STEPS: &str = "VARIABLE i\nf == <<1, 2>>\nInit == i = 1\nNext == i' = f[i]\nFits == f[i] = i";

#[test]
fn a_request_has_to_make_sense() {
    let changes: [fn(&mut CheckRequest); 4] =
        [|it| it.invariant = None, |it| it.depth = Some(3), |it| it.spec = "a.aig".into(), |it| it.coverage = true];
    for change in changes {
        let mut request = request("TRUE");
        change(&mut request);
        let report = Induct::new(request, Arc::new(host(STEPS, ""))).finish();
        assert_eq!((report.inductive, &*report.diagnostics[0].code), (Error, "usage"));
    }
}

#[test]
fn an_error_in_the_text_has_a_place() {
    for (text, code, column) in [("i = 1 /\\ Fit", "unknown-name", 10), ("i' = i", "wrong-formula-level", 1)] {
        let error = &expect(Error, STEPS, "", text).diagnostics[0];
        assert_eq!((&*error.code, error.location.as_ref().unwrap().column), (code, column));
    }
    assert_eq!(expect(Error, &format!("{STEPS}\nASSUME 1 = 2"), "", "i = 1").diagnostics[0].code, "false-assumption");
}

#[test]
fn an_error_in_the_spec_is_a_counterexample() {
    let report = expect(No, STEPS, "", "i \\in 1..3");
    assert_eq!(marks(&report).last().unwrap(), "no evaluation error x");
    let found = &report.counterexamples[0];
    assert!(found.summary.starts_with("In a state that the invariant allows, the spec cannot be evaluated: "));
    assert_eq!((states(found), found.location.as_ref().unwrap().line), (vec!["3".into()], 5));

    let report = expect(No, &STEPS.replace("i = 1", "i = f[3]"), "", "i \\in 1..2");
    assert!(report.counterexamples[0].summary.starts_with("At the start"));
}

#[test]
fn conjuncts_guard_each_other_in_any_order() {
    expect(Yes, STEPS, "", "i \\in 0..3 /\\ Fits /\\ i > 0 /\\ i < 3");
    let report = expect(No, STEPS, "", "i \\in 0..2 /\\ Fits");
    assert!(report.counterexamples[0].summary.starts_with("In a state that the other conjuncts allow"));
    assert_eq!(states(&report.counterexamples[0]), ["0"]);

    // The guard takes the blame.
    let report = expect(No, &STEPS.replace("i' = f[i]", "i' = i + 1"), "", "Fits /\\ i \\in 1..2");
    assert_eq!(marks(&report)[..2], ["Fits ..", "i \\in 1..2 .x"]);
}

#[test]
fn what_cannot_be_encoded_is_unknown() {
    let report = expect(Unknown, STEPS, "", "i = 1 /\\ TLCGet(\"level\") < 3");
    assert_eq!(report.diagnostics[0].code, "cannot-encode");
    let inner =
        "---- MODULE Inner ----\nVARIABLE j\nMoves == ENABLED (j' = j)\n====\nI == INSTANCE Inner WITH j <- i + 1";
    let report = expect(Unknown, &format!("{STEPS}\n{inner}"), "", "i \\in 1..2 /\\ I!Moves");
    assert!(marks(&report).iter().all(|marks| marks.ends_with('?')), "{report:#?}");
}
