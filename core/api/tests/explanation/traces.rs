//! Traces that come from elsewhere, and may be anything.

use ravel_api::report::ExplanationOutcome;
use serde_json::{Value, json};

use crate::kinds::DOOR;
use crate::{Project, assert_says};

fn state(first: &str, second: &str, seen: &[i64]) -> Value {
    json!({ "pc": { "#map": [[1, first], [{ "#bigint": "2" }, second]] }, "seen": { "#set": seen } })
}

#[test]
fn a_bare_trace_is_searched_for_its_first_violation() {
    let (start, one, both) = (state("out", "out", &[]), state("out", "in", &[2]), state("in", "in", &[1, 2]));
    let project = Project::new(DOOR, "INVARIANT Safe");
    let explanation = project.explain(&json!({ "states": [start, start, one, both, both] }));
    assert_says(&explanation, &["invariant Safe is false in state 4", "by Enter(1) @4"]);
    assert_eq!(project.explain(&json!({ "states": [start, one] })).outcome, ExplanationOutcome::NoViolation);
}

#[test]
fn a_trace_that_is_no_behaviour_is_said_to_be_none() {
    let (start, one, both) = (state("out", "out", &[]), state("out", "in", &[2]), state("in", "in", &[1, 2]));
    let project = Project::new(DOOR, "SPECIFICATION Fair INVARIANT Safe PROPERTY Served");
    for (trace, words) in [
        (json!({ "states": [both] }), "state 1 is not an initial state"),
        (json!({ "states": [start, both] }), "no action leads from state 1 to state 2\nEnter(1) does not take this"),
        (json!({ "states": [start, one], "loop": 0 }), "no action leads from state 2 to state 1"),
        (json!({ "states": [start], "loop": 0 }), "Next is possible all along, and the loop never takes it"),
    ] {
        let explanation = project.explain(&trace);
        assert_eq!(explanation.outcome, ExplanationOutcome::NotABehaviour);
        assert_says(&explanation, &[words]);
    }
}

#[test]
fn what_a_report_says_is_not_believed() {
    let project = Project::new(DOOR, "INVARIANT Safe");
    let report = json!(project.check());
    let mended = Project::new(DOOR, "CHECK_DEADLOCK FALSE");
    assert_eq!(mended.explain(&report).outcome, ExplanationOutcome::NoViolation);
    // The text of the value is left as it was.
    let mut edited = report.clone();
    edited["trace"]["states"][2]["seen"] = json!({ "#set": [] });
    assert_eq!(project.explain(&edited).outcome, ExplanationOutcome::NotABehaviour);
    // Typed is false a state earlier, but the report is about Safe.
    assert_says(&Project::new(DOOR, "INVARIANTS Typed Safe").explain(&report), &["invariant Safe is false"]);
}

#[test]
fn model_values_and_an_alias_survive_the_trip() {
    let body =
        "CONSTANT M\nVARIABLE x\nInit == x = <<M, \"m\">>\nNext == x' = x\nInv == x[1] = x[2]\nShown == [y |-> 1]";
    for alias in ["", "ALIAS Shown"] {
        let (_, explanation) = Project::new(body, &format!("CONSTANT M = m INVARIANT Inv {alias}")).explained();
        assert_says(&explanation, &[r#"[x[1] = m] [x[2] = "m"]"#]);
    }
}

#[test]
fn a_spec_that_draws_is_not_said_to_lack_a_behaviour() {
    let project = Project::new("VARIABLE x\nInit == x = RandomElement(1..1000000)\nNext == x' = x", "");
    assert_eq!(project.explain(&json!({ "states": [{ "x": 5 }] })).outcome, ExplanationOutcome::Unknown);
}

#[test]
fn a_file_that_is_no_trace_is_refused_with_the_place() {
    let start = state("out", "out", &[]);
    for (trace, words) in [
        (json!([1]), "neither a report nor an ITF trace"),
        (json!({ "states": [] }), "neither a report nor an ITF trace"),
        (json!({ "states": [start, 3] }), "`pc` in state 2 of the trace has no value"),
        (json!({ "states": [{ "pc": 1.5, "seen": 1 }] }), "`pc` in state 1 of the trace is not a value"),
        (json!({ "states": [{ "pc": { "#map": [[1, 1], [1, 2]] }, "seen": 1 }] }), "is not a value"),
        (json!({ "states": [start], "loop": 1 }), "`loop` is not the index"),
    ] {
        let explanation = Project::new(DOOR, "").explain(&trace);
        let error = &explanation.diagnostics[0];
        assert!(explanation.outcome == ExplanationOutcome::Error && error.code == "invalid-trace");
        assert!(error.message.contains(words), "{}", error.message);
    }
}
