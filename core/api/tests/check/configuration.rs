//! ALIAS, POSTCONDITION, `_POSSIBLE`, registers, draws, and the options that change what is reported.

use ravel_api::report::{Verdict, ViolationKind};

use crate::{check_with, codes, expect, states};

fn dial(extra: &str) -> String {
    format!("VARIABLE n\nInit == n = 0\nTurn == n' = (n + 1) % 4\nNext == Turn\nLow == n < 2\nLower == n < 3\n{extra}")
}

#[test]
fn an_alias_changes_what_a_trace_shows() {
    let config = "INIT Init NEXT Next INVARIANT Low ALIAS A";
    let report = expect(Verdict::Violated, &dial("A == [rise |-> n' - n, step |-> TLCGet(\"level\")]"), config);
    assert_eq!(states(&report), ["1 1", "1 2", "0 3"]);
    let report = expect(Verdict::Violated, &dial("A == [bad |-> 1 \\div n]"), config);
    assert_eq!((states(&report), codes(&report).len()), (vec!["0".into(), "1".into(), "2".into()], 1));
}

#[test]
fn a_postcondition_sees_the_counts_and_the_registers() {
    let body = |sum| {
        dial(&format!(
            "ASSUME TLCSet(1, 0)\nAdd == TLCSet(1, TLCGet(1) + n)\nDone == TLCGet(\"distinct\") = 4 /\\ TLCGet(1) = {sum}"
        ))
    };
    let config = "INIT Init NEXT Next INVARIANT Add POSTCONDITION Done";
    expect(Verdict::Holds, &body(6), config);
    assert_eq!(
        expect(Verdict::Violated, &body(5), config).violation.map(|violation| violation.kind),
        Some(ViolationKind::Postcondition)
    );
}

#[test]
fn a_spec_cannot_tell_how_many_workers_there_are() {
    let body = dial("ASSUME TLCGet(\"config\").worker = 1");
    assert_eq!(check_with(&body, "INIT Init NEXT Next", |request| request.workers = Some(4)).verdict, Verdict::Holds);
}

#[test]
fn an_invariant_counts_its_own_state() {
    expect(Verdict::Violated, &dial("Few == TLCGet(\"distinct\") < 4"), "INIT Init NEXT Next INVARIANT Few");
}

#[test]
fn what_is_possible_must_happen_somewhere() {
    let body = dial("Top == n = 3\nWraps == n' < n\nSkips == n' = n + 2");
    expect(Verdict::Holds, &body, "INIT Init NEXT Next _POSSIBLE Top Wraps");
    let report = expect(Verdict::Violated, &body, "INIT Init NEXT Next _POSSIBLE Top Skips");
    assert_eq!(report.violation.and_then(|violation| violation.name).as_deref(), Some("Skips"));
}

#[test]
fn a_trace_with_effects_replays() {
    for step in
        ["RandomElement(1..1000)", "TLCGet(\"level\")' * 3", "IF TLCSet(1, TLCGet(1) + 2) THEN TLCGet(1) ELSE 0"]
    {
        let body = format!(
            "VARIABLES n, k\nInit == n = 0 /\\ k = 0 /\\ TLCSet(1, 0)\nNext == n' = n + 1 /\\ k' = {step}\nEarly == n < 4"
        );
        assert_eq!(states(&expect(Verdict::Violated, &body, "INIT Init NEXT Next INVARIANT Early")).len(), 5, "{step}");
    }
}

#[test]
fn going_on_finds_each_formula_once_and_every_state() {
    let report = check_with(&dial(""), "INIT Init NEXT Next INVARIANTS Lower Low", |request| request.keep_going = true);
    let names: Vec<_> = report
        .violation
        .iter()
        .chain(report.further.iter().map(|finding| &finding.violation))
        .flat_map(|found| &found.name)
        .collect();
    assert_eq!((report.verdict, report.stats.distinct), (Verdict::Violated, 4));
    assert_eq!(names, ["Low", "Lower"]);
}

#[test]
fn coverage_counts_actions_and_expressions() {
    let body = dial("Never == n > 5 /\\ n' = n * n\nBoth == Turn \\/ Never");
    let coverage =
        check_with(&body, "INIT Init NEXT Both", |request| request.coverage = true).coverage.expect("coverage");
    let actions: Vec<_> =
        coverage.actions.iter().map(|action| (&*action.name, action.distinct, action.generated)).collect();
    assert_eq!(actions, [("Init", 1, 1), ("Turn", 3, 4), ("Never", 0, 0)]);
    let count = |text: &str| {
        let is_it = |place: &ravel_api::report::Location| {
            place.source.get(place.column as usize - 1..place.end_column as usize - 1) == Some(text)
        };
        coverage
            .expressions
            .iter()
            .find(|expression| is_it(&expression.location))
            .map(|expression| expression.evaluations)
    };
    assert_eq!([count("n > 5"), count("n * n"), count("n + 1")], [Some(4), Some(0), Some(4)]);
}

#[test]
fn a_denied_warning_is_an_error() {
    assert_eq!(
        check_with(&dial(""), "INIT Init NEXT Next", |request| request.deny_warnings = true).verdict,
        Verdict::Error
    );
}
