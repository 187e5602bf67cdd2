use ravel_api::report::{Simulation, Verdict, ViolationKind};

use crate::{check, check_with, codes, expect, states};

/// A lamp that flickers, and that can be fixed only while it is on.
const LAMP: &str = "VARIABLES on, fixed\nvars == <<on, fixed>>\nInit == on = FALSE /\\ fixed = FALSE\n\
    Flick == ~fixed /\\ on' = ~on /\\ UNCHANGED fixed\nFix == on /\\ ~fixed /\\ fixed' = TRUE /\\ UNCHANGED on\nNext == Flick \\/ Fix\n";
const CONFIG: &str = "SPECIFICATION Spec PROPERTY P CHECK_DEADLOCK FALSE";

fn lamp(fairness: &str, property: &str) -> String {
    format!("{LAMP}Spec == Init /\\ [][Next]_vars /\\ {fairness}\nP == {property}")
}

#[test]
fn fairness_decides_what_must_happen() {
    for (fairness, property, holds) in [
        ("TRUE", "<>on", false),
        ("WF_vars(Flick)", "<>on", true),
        ("WF_vars(Next)", "[]<>on", true),
        ("WF_vars(Flick) /\\ WF_vars(Fix)", "<>fixed", false),
        ("WF_vars(Flick) /\\ SF_vars(Fix)", "<>[]fixed", true),
        ("WF_vars(Flick)", "~on ~> on", true),
        ("WF_vars(Flick)", "\\A b \\in BOOLEAN : on = b ~> on # b", false),
        ("WF_vars(Flick)", "\\A b \\in BOOLEAN : LET same == on = b IN same ~> (~same \\/ fixed)", true),
        ("WF_vars(Flick)", "[]<><<Flick>>_on \\/ <>fixed", true),
        ("SF_vars(Fix)", "WF_vars(Fix)", true),
        ("WF_vars(Fix)", "SF_vars(Fix)", false),
        ("TRUE", "[](fixed => []on)", true),
        ("TRUE", "IF on THEN FALSE ELSE <>[][~Fix]_vars", true),
    ] {
        let report = check(&lamp(fairness, property), CONFIG);
        let kind = report.violation.as_ref().map(|violation| violation.kind);
        assert_eq!(
            (report.verdict == Verdict::Holds, kind),
            (holds, (!holds).then_some(ViolationKind::Liveness)),
            "{fairness}, {property}"
        );
    }
}

#[test]
fn a_lasso_is_short() {
    let report = expect(Verdict::Violated, &lamp("WF_vars(Flick)", "<>fixed"), CONFIG);
    assert_eq!(states(&report), ["FALSE FALSE", "TRUE FALSE"]);
    assert_eq!(report.trace.and_then(|trace| trace.loop_start), Some(0));
}

#[test]
fn stopping_is_explained() {
    let stutters =
        expect(Verdict::Violated, &lamp("TRUE", "<>on"), CONFIG).violation.and_then(|violation| violation.hint);
    assert!(stutters.is_some_and(|hint| hint.contains("WF_vars(Flick)")));
    let stuck = expect(Verdict::Violated, &lamp("TRUE", "TRUE"), "SPECIFICATION Spec").violation.expect("a deadlock");
    assert_eq!(
        stuck.notes.iter().map(|note| &*note.message).collect::<Vec<_>>(),
        ["Flick is blocked here", "Fix is blocked here"]
    );
}

#[test]
fn a_leads_to_that_never_triggers_gets_a_warning() {
    assert_eq!(codes(&expect(Verdict::Holds, &lamp("TRUE", "(fixed /\\ ~on) ~> FALSE"), CONFIG)), ["never-triggered"]);
}

#[test]
fn a_violation_is_found_in_an_endless_search() {
    let body = "VARIABLE n\nSpec == n = 0 /\\ [][n' \\in {0, 2 * n, 2 * n + 1}]_n /\\ WF_n(n' = 0)\nP == <>[](n > 0)";
    expect(Verdict::Violated, body, CONFIG);
}

#[test]
fn a_loop_may_close_in_the_view() {
    let body = "VARIABLE n\nUp == n' = n + 1\nSpec == n = 0 /\\ [][Up]_n /\\ WF_n(Up)\nV == n % 2\nP == <>[](V = 0)";
    assert_eq!(states(&expect(Verdict::Violated, body, &format!("{CONFIG} VIEW V"))), ["0", "1"]);
}

#[test]
fn a_guard_protects_the_operands_after_it() {
    let body = "VARIABLE q\nNext == q' = IF q = <<>> THEN <<1>> ELSE <<>>\nSpec == q = <<>> /\\ [][Next]_q /\\ WF_q(Next)\nP == ";
    expect(Verdict::Holds, &format!("{body}[](q # <<>> => (Head(q) = 1 => <>(q = <<>>)))"), CONFIG);
    expect(Verdict::Violated, &format!("{body}[](IF q = <<>> THEN TRUE ELSE Head(q) = 2 /\\ <>(q = <<>>))"), CONFIG);
}

#[test]
fn fairness_of_a_random_action_never_holds_by_accident() {
    let body = "VARIABLES x, y\nStep == x' = RandomElement(1..1000) /\\ y' = 1 - y\n\
        Spec == x = 0 /\\ y = 0 /\\ [][Step]_<<x, y>> /\\ WF_y(Step)\nP == ";
    expect(Verdict::Unknown, &format!("{body}<>(x < 0)"), CONFIG);
    expect(Verdict::Violated, &format!("{body}[][x' = 0]_y"), CONFIG);
}

#[test]
fn a_formula_that_cannot_be_unfolded_is_unknown() {
    expect(Verdict::Unknown, &lamp("TRUE", "\\A b \\in {on} : <>(on = b)"), CONFIG);
}

#[test]
fn a_simulation_finds_violations_and_proves_nothing() {
    let simulate = |body: &str, config, workers| {
        check_with(body, config, |request| {
            let mut simulation = Simulation::default();
            simulation.walks = Some(200);
            (request.simulation, request.seed, request.workers) = (Some(simulation), 7, Some(workers));
        })
    };
    assert_eq!(simulate(&lamp("WF_vars(Flick)", "<>fixed"), CONFIG, 2).verdict, Verdict::Violated);
    let clean = simulate(&lamp("WF_vars(Flick) /\\ SF_vars(Fix)", "<>fixed"), CONFIG, 2);
    assert_eq!((clean.verdict, clean.stats.walks), (Verdict::Unknown, 200));

    let wander = "VARIABLE n\nInit == n = 0\nNext == n' \\in {n - 1, n + 1}\nNear == n < 20";
    let [one, four] = [1, 4].map(|workers| simulate(wander, "INIT Init NEXT Next INVARIANT Near", workers));
    assert_eq!(states(&one).last().map(|state| &**state), Some("20"));
    assert_eq!((states(&one), one.stats.generated), (states(&four), four.stats.generated));
}
