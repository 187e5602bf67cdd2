use ravel_api::report::{CheckRequest, Export, Report, SatSolver, Verdict, ViolationKind};
use serde_json::json;

use crate::{CACHE, DIGIT, File, RING, check, check_with, codes, edited};

/// `safe` holds. `early` is reached in step 0, and `late` in step 1.
const THREE: File = ("three.aag", "aag 1 0 1 0 0 3\n2 1\n0\n3\n2\nl0 on\nb0 safe\nb1 early\nb2 late\n");

fn verdicts(report: &Report) -> Vec<Verdict> {
    report.design.iter().flat_map(|design| &design.properties).map(|property| property.verdict).collect()
}

#[test]
fn the_examples_have_their_verdicts() {
    let mended = edited(DIGIT, "9 ugt", "9 ugte");
    for file in [RING, CACHE, ("DIGIT.BTOR2", &mended)] {
        let report = check(file);
        assert_eq!((report.verdict, codes(&report)), (Verdict::Holds, vec![]), "{report:#?}");
        assert_ne!(report.engine, "none");
    }
    assert_eq!(check(RING).scope.checked, ["two_tokens", "no_token"]);
}

#[test]
fn a_trace_has_the_names_and_values_of_the_design() {
    let report = check(DIGIT);
    let (violation, trace) = (report.violation.unwrap(), report.trace.unwrap());
    assert_eq!((violation.kind, violation.name.as_deref()), (ViolationKind::Invariant, Some("not_a_digit")));
    assert_eq!(trace.vars, ["tick", "digit"]);
    assert_eq!(report.stats.depth, trace.states.len() as u64);
    let [.., before, last] = &trace.states[..] else { panic!("{trace:?}") };
    assert_eq!(json!(before.values), json!({ "tick": true, "digit": { "#bigint": "9" } }));
    assert_eq!((&*last.meta.text[1], last.meta.changed.last().unwrap().as_str()), ("10", "digit"));
    assert_eq!(trace.export, None);
}

#[test]
fn a_name_cannot_pass_for_a_tag_of_the_format() {
    let trace = check(("a.aag", "aag 2 2 0 0 0 1\n2\n4\n2\ni0 #meta\ni1 \\#meta\n")).trace.unwrap();
    assert_eq!(trace.vars, ["\\#meta", "\\\\#meta"]);
    assert_eq!(json!(trace.states[0])["#meta"]["index"], 0);
}

#[test]
fn a_trace_is_exported_as_asked() {
    let export = |export| {
        let report = check_with(THREE, |it| (it.property, it.export) = (Some("late".into()), Some(export)));
        report.trace.unwrap().export.unwrap()
    };
    assert_eq!(export(Export::Witness), "1\nb2\n0\n\n\n.\n");
    assert!(export(Export::Vcd).contains("$enddefinitions"));
}

#[test]
fn one_violation_ends_the_check_unless_it_is_to_go_on() {
    use Verdict::{Holds, Unknown, Violated};
    assert_eq!(verdicts(&check(THREE)), [Holds, Violated, Unknown]);
    let report = check_with(THREE, |request| request.keep_going = true);
    assert_eq!((verdicts(&report), codes(&report)), (vec![Holds, Violated, Violated], vec![]));
    assert_eq!(report.violation.unwrap().name.unwrap(), "early");
    assert_eq!(report.further[0].violation.name.as_deref(), Some("late"));
}

#[test]
fn a_property_is_chosen_by_name_or_by_label() {
    let choose = |file, name: &str| check_with(file, |request| request.property = Some(name.into()));
    assert_eq!(choose(THREE, "safe").verdict, Verdict::Holds);
    assert_eq!(choose(THREE, "b2").scope.checked, ["late"]);
    assert_eq!(codes(&choose(THREE, "b3")), ["unknown-property"]);
    let twins = edited(THREE, "early", "safe");
    assert_eq!(choose(("twins.aag", &twins), "safe").diagnostics[0].hint.as_deref(), Some("choose one of b0, b1"));
}

#[test]
fn justice_fails_on_a_lasso() {
    let report = check(("blink.aag", "aag 1 0 1 0 0 0 0 1\n2 3\n1\n2\n"));
    assert_eq!(report.violation.unwrap().kind, ViolationKind::Liveness);
    assert!(report.trace.unwrap().loop_start.is_some());
    assert_eq!(check(("once.aag", "aag 1 0 1 0 0 0 0 1\n2 0 1\n1\n2\n")).verdict, Verdict::Holds);
}

#[test]
fn a_counterexample_may_need_many_cells_of_a_large_array() {
    // Three cells of an empty memory have to be written, one in each step.
    let design = "1 sort bitvec 1\n2 sort bitvec 32\n3 sort array 2 1\n4 zero 1\n5 state 3 memory\n6 init 3 5 4\n\
        7 input 2\n8 write 3 5 7 -4\n9 next 3 5 8\n10 constd 2 7\n11 constd 2 70000\n12 ones 2\n\
        13 read 1 5 10\n14 read 1 5 11\n15 read 1 5 12\n16 and 1 13 14\n17 and 1 16 15\n18 bad 17\n";
    let trace = check(("cells.btor2", design)).trace.unwrap();
    let memory = &trace.states.last().unwrap().values["memory"];
    assert_eq!(memory["others"], false);
    assert!(memory["cells"]["#map"].as_array().unwrap().contains(&json!([{ "#bigint": "70000" }, true])), "{memory}");
}

#[test]
fn a_design_without_a_property_gets_a_warning() {
    let idle = ("idle.aag", "aag 1 1 0 0 0\n2\n");
    assert_eq!((check(idle).verdict, codes(&check(idle))), (Verdict::Holds, vec!["no-property"]));
    assert_eq!(check_with(idle, |request| request.deny_warnings = true).verdict, Verdict::Error);
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let report = check(("digit.btor2", &edited(DIGIT, "8 inc 2 5", "8 inc 1 5")));
    let location = report.diagnostics[0].location.as_ref().unwrap();
    assert_eq!((report.verdict, location.line, &*location.source), (Verdict::Error, 10, "8 inc 1 5"));
    assert_eq!(codes(&check_with(RING, |request| request.spec = "absent.aig".into())), ["file-not-found"]);
}

#[test]
fn an_option_for_the_other_language_is_refused_by_name() {
    let message = |file, adjust: fn(&mut CheckRequest)| check_with(file, adjust).diagnostics.remove(0).message;
    assert_eq!(message(RING, |it| it.no_deadlock = true), "`--no-deadlock` does not apply to a design");
    assert_eq!(message(RING, |it| it.max_states = Some(9)), "`--max-states` does not apply to a design");
    let varisat = |it: &mut CheckRequest| it.solver = Some(SatSolver::Varisat);
    assert_eq!(message(("A.tla", ""), varisat), "`--solver` does not apply to a TLA+ spec");
}

#[test]
fn too_little_memory_is_no_verdict() {
    let report = check_with(CACHE, |request| request.memory = Some(1000));
    assert_eq!(report.verdict, Verdict::Unknown);
    assert!(report.reason.unwrap().contains("memory"));
}

// Limit: The traces in a report on a design
#[test]
fn a_huge_trace_loses_signals_but_no_steps() {
    let wide = format!("{}15 sort bitvec 500000\n16 input 15 wide\n", DIGIT.1);
    let report = check_with(("wide.btor2", &wide), |request| request.memory = Some(20 << 20));
    assert_eq!((report.verdict, codes(&report)), (Verdict::Violated, vec!["trace-cut"]), "{:?}", report.reason);
    let trace = report.trace.unwrap();
    assert_eq!(trace.vars, ["tick", "digit"]);
    assert!(trace.states.len() > 10);
}
