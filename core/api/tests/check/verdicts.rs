use ravel_api::report::{Verdict, ViolationKind};

use crate::{codes, expect, states};

const COUNTER: &str = "VARIABLES n, log\nInit == n = 0 /\\ log = <<>>\nAdd(k) == n + k < 6 /\\ n' = n + k /\\ UNCHANGED log\n\
    Next == \\E k \\in 1..2 : Add(k)\nSpec == Init /\\ [][Next]_<<n, log>>\n";

#[test]
fn a_trace_names_actions_and_marks_changes() {
    let report = expect(Verdict::Violated, &format!("{COUNTER}Low == n < 4"), "SPECIFICATION Spec INVARIANT Low");
    assert_eq!(states(&report), ["0 <<>>", "2 <<>>", "4 <<>>"]);
    let last = &report.trace.expect("a trace").states[2];
    assert_eq!(
        (&*last.meta.action, &last.meta.arguments[..], &last.meta.changed[..]),
        ("Add", &["2".into()][..], &["n".into()][..])
    );
    assert_eq!(last.values["n"].to_string(), r##"{"#bigint":"4"}"##);
}

#[test]
fn each_kind_of_violation_is_named() {
    for (extra, config, kind) in [
        ("", "", ViolationKind::Deadlock),
        ("ASSUME 1 > 2", "", ViolationKind::Assumption),
        ("P == [][n' = n + 1]_n", "PROPERTY P", ViolationKind::ActionProperty),
        ("P == n = 1", "PROPERTY P", ViolationKind::ActionProperty),
        ("P == [](n # 3)", "PROPERTY P", ViolationKind::Invariant),
        ("P == Assert(n < 2, \"too big\")", "INVARIANT P", ViolationKind::Assertion),
    ] {
        let report = expect(Verdict::Violated, &format!("{COUNTER}{extra}"), &format!("SPECIFICATION Spec {config}"));
        assert_eq!(report.violation.map(|violation| violation.kind), Some(kind), "{extra}");
    }
}

#[test]
fn a_property_is_not_named_after_a_library_operator() {
    let report = expect(Verdict::Violated, &format!("{COUNTER}High == n > 0"), "SPECIFICATION Spec PROPERTY High");
    assert_eq!(report.violation.and_then(|violation| violation.name).as_deref(), Some("High"));
}

#[test]
fn refinement_goes_through_an_instance() {
    let body = |step| {
        format!(
            "{COUNTER}---- MODULE Rise ----\nVARIABLE h\nUp == h = 0 /\\ [][h' = h + 1]_h\n====\nR == INSTANCE Rise WITH h <- n \\div {step}\nP == R!Up"
        )
    };
    expect(Verdict::Holds, &body(2), "SPECIFICATION Spec PROPERTY P CHECK_DEADLOCK FALSE");
    expect(Verdict::Violated, &body(1), "SPECIFICATION Spec PROPERTY P CHECK_DEADLOCK FALSE");
}

#[test]
fn a_state_that_is_cut_off_is_checked_and_counted() {
    let body = format!("{COUNTER}Small == n < 3\nLow == n < 4");
    let report = expect(Verdict::Holds, &body, "SPECIFICATION Spec CONSTRAINT Small");
    assert_eq!((report.stats.distinct, report.scope.cut_by_constraints), (3, 2));
    expect(Verdict::Violated, &body, "SPECIFICATION Spec CONSTRAINT Small INVARIANT Low");
}

#[test]
fn an_empty_pass_gets_a_warning() {
    let body = format!(
        "{COUNTER}Never == n > 9 /\\ UNCHANGED <<n, log>>\nMore == Next \\/ Never\nNone == Init /\\ n = 1\nOk == n < 9"
    );
    let warnings =
        |config: &str| codes(&expect(Verdict::Holds, &body, &format!("{config} CHECK_DEADLOCK FALSE"))).join(" ");
    assert_eq!(warnings("INIT Init NEXT Next INVARIANT Ok"), "");
    assert_eq!(warnings("INIT Init NEXT Next"), "nothing-checked");
    assert_eq!(warnings("INIT Init NEXT More INVARIANT Ok"), "action-never-taken");
    assert_eq!(warnings("INIT None NEXT Next INVARIANT Ok"), "no-initial-state");
}

#[test]
fn an_evaluation_error_has_its_trace_and_its_chain() {
    let report = expect(
        Verdict::Error,
        &format!("{COUNTER}Share(k) == 6 \\div (2 - k)\nFair == Share(n) > 0"),
        "SPECIFICATION Spec INVARIANT Fair",
    );
    assert_eq!(states(&report), ["0 <<>>", "2 <<>>"]);
    let error = &report.diagnostics[0];
    assert_eq!(error.location.as_ref().map(|place| place.line), Some(7));
    assert!(error.hint.is_some() && error.notes.iter().any(|note| note.message.contains("Share")), "{error:#?}");
}

#[test]
fn what_is_not_checked_never_holds() {
    expect(Verdict::Unknown, &format!("{COUNTER}P == TRUE"), "SPECIFICATION Spec _PERIODIC P CHECK_DEADLOCK FALSE");
}
