//! Putting the answer of a check into a report.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources};
use ravel_petri_examine::{Answer, Question, Value};
use ravel_petri_net::{Model, Run};
use ravel_report::numbers::{counted, grouped};
use ravel_report::places;
use ravel_report::{CheckRequest, NetReport, Report, Severity, Verdict, Violation, ViolationKind};

use super::search::{Search, engine, figure, net_run};
use super::{load, trace};

/// What the trace of a report may take in memory.
const TRACE_BYTES: u64 = 64 << 20;

/// `report` is the `unknown` that the search ended in.
pub fn report(search: &Search, request: &CheckRequest, mut report: Report) -> Report {
    let mut net = NetReport { size: load::size(&search.model), formula: request.formula.clone(), ..Default::default() };
    report.scope.checked.extend(request.formula.clone());
    report.scope.deadlock = request.formula.is_none();
    if let Some(Answer { value, technique, run }) = search.answer(0) {
        (report.verdict, report.reason, report.engine) = (Verdict::Holds, None, engine(*technique).into());
        let kind = match (&search.questions[0], value) {
            (Question::Deadlock, Value::Truth(true)) => Some(ViolationKind::Deadlock),
            (Question::Query(_), Value::Truth(false)) => Some(match run {
                Some(Run { loop_start: None, .. }) => ViolationKind::Invariant,
                _ => ViolationKind::Liveness,
            }),
            _ => None,
        };
        if let Some(kind) = kind {
            let name = request.formula.clone();
            let violation = Violation { kind, name, message: None, location: None, hint: None, notes: Vec::new() };
            (report.verdict, report.violation) = (Verdict::Violated, Some(violation));
        }
        if let Value::Bound(bound) = value {
            net.bound = Some(figure(*bound));
        }
        if let Some(run) = run {
            let bytes = TRACE_BYTES.min(request.memory.unwrap_or(u64::MAX) / 4);
            add_run(&search.model, run, bytes, &mut report, &mut net);
        }
    }
    if request.deny_warnings && !report.diagnostics.is_empty() {
        report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
        if report.violation.is_none() {
            (report.verdict, report.reason) = (Verdict::Error, None);
        }
    }
    Report { net: Some(net), ..report }
}

fn add_run(model: &Model, run: &Run, bytes: u64, report: &mut Report, net: &mut NetReport) {
    let trace::Shown { trace, skipped, effects } = trace::itf(model, run, bytes);
    let mut cuts: Vec<String> = Vec::new();
    if skipped > 0 {
        let (shown, all) = (grouped(effects.len() as u64), counted(run.firings.len() as u64, "firing"));
        cuts.push(format!("the last {shown} of {all}"));
    }
    if trace.vars.len() < model.places.len() {
        cuts.push(format!("{} of {}", grouped(trace.vars.len() as u64), counted(model.places.len() as u64, "place")));
    }
    if !cuts.is_empty() {
        let message = format!("the trace is so large that the report has only {}", cuts.join(" and "));
        let warning = Diagnostic::warning(Phase::Evaluation, "trace-cut", None, message);
        let warning = warning.hint("with `--output json`, `net.run` has every firing");
        report.diagnostics.push(places::diagnostic(&Sources::default(), warning));
    }
    (report.trace, net.run, net.skipped, net.effects) = (Some(trace), Some(net_run(run)), skipped as u32, effects);
}
