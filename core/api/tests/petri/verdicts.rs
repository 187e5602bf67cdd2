//! `Check` on nets, and the runs in its reports.

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Export, NetRun, Report, Verdict, ViolationKind};
use ravel_api::{Check, MemoryHost};
use serde_json::json;

use crate::{LOCKS, PAINT, check, check_with, codes, place, pnml, position, request, step};

fn run(report: &Report) -> &NetRun {
    report.net.as_ref().unwrap().run.as_ref().unwrap()
}

fn kind(report: &Report) -> Option<ViolationKind> {
    report.violation.as_ref().map(|violation| violation.kind)
}

fn wheel() -> String {
    pnml(
        &[
            place("a", 1),
            place("b", 0),
            place("c", 0),
            step("in", "a", "b"),
            step("on", "b", "c"),
            step("back", "c", "b"),
        ]
        .concat(),
    )
}

#[test]
fn a_deadlock_comes_with_firings_that_lead_to_it() {
    let report = check(LOCKS, None);
    assert_eq!((report.verdict, kind(&report)), (Verdict::Violated, Some(ViolationKind::Deadlock)));
    assert_eq!(position(LOCKS, &run(&report).firings).unwrap().enabled, []);
    let trace = report.trace.as_ref().unwrap();
    assert_eq!(trace.vars, ["idle1", "idle2", "a", "b", "half1", "half2", "busy1", "busy2"]);
    assert_eq!(trace.states.len(), run(&report).firings.len() + 1);
    let last = trace.states.last().unwrap();
    assert_eq!(last.meta.text, ["0", "0", "0", "0", "1", "1", "0", "0"]);
    assert_eq!(last.values["half1"], json!({ "#bigint": "1" }));
    let changed = if last.meta.action == "first1" { ["idle1", "a", "half1"] } else { ["idle2", "b", "half2"] };
    assert_eq!(last.meta.changed, changed);
    assert_eq!(check(&wheel(), None).verdict, Verdict::Holds);
}

#[test]
fn formulas_have_verdicts_and_runs() {
    for (formula, violated, has_run) in [
        ("AG (busy1 + busy2 <= 1)", None, false),
        ("AG (busy2 = 0)", Some(ViolationKind::Invariant), true),
        ("EF (busy2 = 1)", None, true),
        ("EF (busy1 + busy2 = 2)", Some(ViolationKind::Liveness), false),
    ] {
        let report = check(LOCKS, Some(formula));
        let verdict = if violated.is_some() { Verdict::Violated } else { Verdict::Holds };
        assert_eq!((report.verdict, kind(&report), report.trace.is_some()), (verdict, violated, has_run), "{formula}");
        assert_eq!(report.scope.checked, [formula]);
        if let Some(trace) = &report.trace {
            assert_eq!(trace.states.last().unwrap().values["busy2"], json!({ "#bigint": "1" }));
        }
    }
    let report = check(LOCKS, Some("bound(half1 + half2)"));
    assert_eq!((report.verdict, report.net.unwrap().bound.as_deref()), (Verdict::Holds, Some("2")));
}

#[test]
fn a_lasso_closes_with_its_last_firing() {
    let report = check(&wheel(), Some("G F (a = 1)"));
    let (trace, run) = (report.trace.as_ref().unwrap(), run(&report));
    assert_eq!((kind(&report), trace.loop_start), (Some(ViolationKind::Liveness), run.loop_start));
    assert_eq!(trace.states.len(), run.firings.len());
    let (closing, start) = (trace.closing.as_ref().unwrap(), &trace.states[run.loop_start.unwrap() as usize].meta);
    assert_eq!((closing.index, &closing.text), (start.index, &start.text));
}

#[test]
fn an_endless_run_may_stay_in_a_dead_marking() {
    let report = check(PAINT, Some("G F (tins >= 1)"));
    let trace = report.trace.as_ref().unwrap();
    assert_eq!((trace.states.len(), trace.loop_start, &trace.closing), (3, Some(2), &None));
}

#[test]
fn coloured_places_are_multisets() {
    let report = check(PAINT, None);
    let states = &report.trace.as_ref().unwrap().states;
    assert_eq!(states[0].meta.text, ["1'red + 1'blue", "0"]);
    assert_eq!(states[2].values["tins"], json!({ "#map": [] }));
    assert_eq!(
        states[2].values["wall"],
        json!({ "#map": [["red", { "#bigint": "1" }], ["blue", { "#bigint": "1" }]] })
    );
    let colour = if run(&report).firings[0] == 0 { "red" } else { "blue" };
    assert_eq!((&*states[1].meta.action, &states[1].meta.arguments[..]), ("brush", &[format!("x = {colour}")][..]));
    assert_eq!(report.net.unwrap().effects[0], format!("tins -1'{colour}, wall +1'{colour}"));
}

#[test]
fn places_that_share_a_label_stay_apart() {
    let labelled = |id: &str, name: &str| format!(r#"<place id="{id}"><name><text>{name}</text></name></place>"#);
    let places = [labelled("p", "same"), labelled("q", "same"), labelled("r", "p"), labelled("s", "#meta")];
    let trace = check(&pnml(&places.concat()), None).trace.unwrap();
    assert_eq!(trace.vars, ["p", "q", "p (3)", "\\#meta"]);
}

// Limit: The trace in a report on a net
#[test]
fn a_long_run_of_a_wide_net_is_cut_to_its_end_and_the_places_that_change() {
    let idle: String = (0..300).map(|at| place(&format!("idle{at}"), 0)).collect();
    let report =
        check(&pnml(&[idle, place("full", 2500), place("empty", 0), step("pour", "full", "empty")].concat()), None);
    assert_eq!(codes(&report.diagnostics), ["trace-cut"]);
    let (trace, net) = (report.trace.as_ref().unwrap(), report.net.as_ref().unwrap());
    assert_eq!((run(&report).firings.len(), net.skipped, trace.states.len()), (2500, 500, 2001));
    // A count takes a little over 800 bytes, so 64 MiB hold 41 in each state.
    assert_eq!(trace.vars.len(), 41);
    assert!(trace.vars.ends_with(&["full".into(), "empty".into()]));
    assert_eq!(trace.states[0].values["empty"], json!({ "#bigint": "500" }));
}

#[test]
fn options_that_do_not_apply_are_refused() {
    let refusal = |adjust: fn(&mut CheckRequest)| check_with(LOCKS, adjust).diagnostics.remove(0).message;
    assert_eq!(refusal(|it| it.no_deadlock = true), "`--no-deadlock` does not apply to a net");
    assert_eq!(refusal(|it| it.keep_going = true), "`--continue` does not apply to a net");
    assert_eq!(refusal(|it| it.export = Some(Export::Vcd)), "`--trace-format vcd` does not apply to a net");
    let for_spec = refusal(|it| (it.spec, it.formula) = ("A.tla".into(), Some("true".into())));
    assert_eq!(for_spec, "`--formula` does not apply to a TLA+ spec");
}

#[test]
fn the_extension_may_be_in_any_case() {
    let mut request = request();
    request.spec = "Locks.PNML".into();
    let report = Check::new(request, Arc::new(MemoryHost::new(&[("Locks.PNML", LOCKS)]))).finish();
    assert_eq!(report.verdict, Verdict::Violated);
}

#[test]
fn errors_name_their_place() {
    let place_of = |mut report: Report| {
        assert_eq!(report.verdict, Verdict::Error);
        report.diagnostics.remove(0).location.unwrap()
    };
    let at = place_of(check(LOCKS, Some("AG (busy3 = 0)")));
    assert_eq!((&*at.file, at.line, at.column, at.end_column), ("formula", 1, 5, 10));
    let at = place_of(check(&LOCKS.replace(r#"target="half2""#, r#"target="nowhere""#), None));
    assert!(at.source.contains("nowhere"), "{at:?}");

    let many: String = (0..1000).map(|at| place(&format!("p{at}"), 0)).collect();
    let at = place_of(check(&pnml(&(many + &step("t", "p0", "nowhere"))), None));
    assert!(at.column > 50_000 && at.source.is_empty(), "{at:?}");
    assert_eq!(codes(&check_with(LOCKS, |it| it.spec = "none.pnml".into()).diagnostics), ["file-not-found"]);
}
