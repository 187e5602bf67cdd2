//! The contest's examinations.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ravel_api::report::{Agenda, Completion, Examination, ExaminationReport, NetAnswer};
use ravel_api::{Budget, Examine, Host, MemoryHost, ReadError, Step};

use crate::{LOCKS, PAINT, PATH, TANK, codes, position, request};

fn agenda(examination: Examination) -> Agenda {
    Agenda { examination, properties: None, runs: false }
}

/// The formulas are beside the net, under the examination's name.
fn files(net: &str, examination: Examination, formulas: &[String]) -> MemoryHost {
    let property = |(at, formula)| format!("<property><id>f{at}</id><formula>{formula}</formula></property>");
    let all: String = formulas.iter().enumerate().map(property).collect();
    let path = format!("nets/{}.xml", examination.name());
    MemoryHost::new(&[(PATH, net), (&path, &format!("<property-set>{all}</property-set>"))])
}

fn examine(net: &str, agenda: &Agenda, formulas: &[String]) -> ExaminationReport {
    Examine::new(request(), agenda, Arc::new(files(net, agenda.examination, formulas))).finish()
}

fn values(answers: &[NetAnswer]) -> String {
    answers.iter().map(|answer| answer.value.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" ")
}

/// The operators, outermost first, around `inner`.
fn within(operators: &str, inner: &str) -> String {
    operators.rsplit(' ').fold(inner.into(), |inner, tag| format!("<{tag}>{inner}</{tag}>"))
}

fn empty(place: &str) -> String {
    within("integer-le", &(within("tokens-count place", place) + &within("integer-constant", "0")))
}

#[test]
fn all_thirteen_are_answered() {
    use Examination::*;
    let (idle, leaves) = (empty("busy1"), within("is-fireable transition", "leave1"));
    let both = |first: &str, second: &str, atom: &str| vec![within(first, atom), within(second, atom)];
    for (examination, name) in Examination::ALL {
        assert_eq!(serde_json::json!(examination), examination.name());
        let (formulas, expected) = match examination {
            StateSpace => (vec![], "6 8 1 4"),
            ReachabilityDeadlock | QuasiLiveness | OneSafe => (vec![], "TRUE"),
            StableMarking | Liveness => (vec![], "FALSE"),
            UpperBounds => (vec![within("place-bound", "<place>half1</place><place>half2</place>")], "2"),
            ReachabilityCardinality => (both("exists-path finally", "all-paths globally", &idle), "TRUE FALSE"),
            ReachabilityFireability => (both("exists-path finally", "all-paths globally", &leaves), "TRUE FALSE"),
            CTLCardinality => {
                (both("all-paths globally exists-path finally", "all-paths finally negation", &idle), "TRUE FALSE")
            }
            CTLFireability => (
                both("all-paths globally exists-path finally", "exists-path next exists-path next", &leaves),
                "FALSE TRUE",
            ),
            LTLCardinality => (both("all-paths globally finally", "all-paths finally globally", &idle), "TRUE FALSE"),
            LTLFireability => (both("all-paths finally", "all-paths next negation", &leaves), "FALSE TRUE"),
        };
        let report = examine(LOCKS, &agenda(examination), &formulas);
        assert_eq!((report.status, &*values(&report.answers)), (Completion::Complete, expected), "{name}");
        let first = if examination == StateSpace {
            "STATES"
        } else if formulas.is_empty() {
            name
        } else {
            "f0"
        };
        assert_eq!((&*report.answers[0].id, report.reason), (first, None));
    }
}

#[test]
fn the_state_space_is_that_of_the_unfolding_and_may_be_infinite() {
    let space = |net| values(&examine(net, &agenda(Examination::StateSpace), &[]).answers);
    assert_eq!([space(PAINT), space(TANK)], ["4 4 1 2", "+inf +inf +inf +inf"]);
}

#[test]
fn runs_come_only_when_asked_for() {
    let plain = agenda(Examination::ReachabilityDeadlock);
    assert_eq!(examine(LOCKS, &plain, &[]).answers[0].run, None);
    let run = examine(LOCKS, &Agenda { runs: true, ..plain }, &[]).answers.remove(0).run.unwrap();
    assert_eq!(position(LOCKS, &run.firings).unwrap().enabled, []);
}

#[test]
fn an_answer_comes_at_once_and_outlasts_an_interruption() {
    struct Stoppable(MemoryHost, AtomicBool);
    impl Host for Stoppable {
        fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
            self.0.read(path)
        }
        fn now(&self) -> f64 {
            0.0
        }
        fn cancelled(&self) -> bool {
            self.1.load(Relaxed)
        }
        fn print(&self, _line: &str) {}
        fn stack_bytes(&self) -> usize {
            self.0.stack_bytes()
        }
    }

    let formulas =
        ["all-paths globally exists-path finally", "all-paths globally"].map(|it| within(it, &empty("level")));
    let host = Arc::new(Stoppable(files(TANK, Examination::CTLCardinality, &formulas), AtomicBool::new(false)));
    let mut examine = Examine::new(request(), &agenda(Examination::CTLCardinality), host.clone());
    while values(examine.answers()) == "? ?" {
        assert!(matches!(examine.run(Budget { seconds: f64::INFINITY }), Step::Paused));
    }
    host.1.store(true, Relaxed);
    let report = examine.finish();
    assert_eq!((report.status, &*values(&report.answers)), (Completion::Incomplete, "? FALSE"));
    assert_eq!(report.reason.as_deref(), Some("the check was interrupted"));
}

#[test]
fn bad_input_is_an_error_without_answers() {
    let elsewhere = |examination| Agenda { properties: Some("none.xml".into()), ..agenda(examination) };
    let bounds = agenda(Examination::UpperBounds);
    for (report, code) in [
        (examine(LOCKS, &elsewhere(Examination::UpperBounds), &[]), Some("file-not-found")),
        (examine(LOCKS, &elsewhere(Examination::OneSafe), &[]), Some("usage")),
        (examine(LOCKS, &bounds, &[]), None),
        (examine(LOCKS, &bounds, &[within("place-bound place", "nowhere")]), None),
        (examine("<pnml>", &bounds, &[]), None),
    ] {
        assert_eq!((report.status, report.answers.len(), report.diagnostics.len()), (Completion::Error, 0, 1));
        assert!(code.is_none_or(|code| codes(&report.diagnostics) == [code]), "{report:?}");
    }
}
