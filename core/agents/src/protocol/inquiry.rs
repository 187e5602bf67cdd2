//! Verifies a protocol: says which searches to run, and makes one verdict of their reports.
//!
//! The call model comes first, without the user's constraints. Then comes the spec as it is written, for its own
//! properties, for errors with their true places, and to learn whether it had hidden the flaw.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Overlay};
use ravel_report::numbers::counted;
use ravel_report::{
    Call, CheckRequest, FlawKind, ProtocolOptions, ProtocolReport, ProtocolStep, Report, Ruling, Severity, Verdict,
};

use super::model::QUEUE_LENGTHS;
use super::{Monitor, Protocol, snapshot};
use crate::words::joined;

/// Longer queues multiply the states, and a search that only explains a verdict is not worth a long wait.
const EXTRA_STATES: u64 = 3_000_000;

/// The most calls of the run that is shown for a protocol that holds.
const SAMPLE_CALLS: usize = 400;

/// The verification of a protocol, but for its searches, which the caller runs.
pub struct Inquiry {
    protocol: Protocol,
    options: ProtocolOptions,
    host: Arc<dyn Host>,
    started: f64,
    next: Option<Search>,
    report: ProtocolReport,
}

#[derive(Clone, Copy)]
enum Search {
    /// With an index into `QUEUE_LENGTHS`.
    ByCall(usize),
    AsWritten,
}

impl Inquiry {
    /// Nothing is searched yet.
    pub fn new(protocol: Protocol, options: ProtocolOptions, host: Arc<dyn Host>) -> Inquiry {
        let report = ProtocolReport::error(Some(protocol.topology().clone()), protocol.0.warnings.clone());
        Inquiry { protocol, options, started: host.now(), host, next: Some(Search::ByCall(0)), report }
    }

    /// The search to run now, with the host that has its files. Once there is none, the report is final.
    pub fn search(&self) -> Option<(CheckRequest, Overlay)> {
        let (mut request, contents) = (CheckRequest::default(), &self.protocol.0);
        (request.spec, request.workers, request.memory) =
            (contents.path.clone(), self.options.workers, self.options.memory);
        request.timeout = self.options.timeout.map(|seconds| (seconds - (self.host.now() - self.started)).max(0.001));
        let Search::ByCall(round) = self.next? else {
            request.translate = true;
            request.max_states = (self.report.verdict == Verdict::Violated).then_some(EXTRA_STATES);
            return Some((request, snapshot(contents.files.clone(), self.host.clone())));
        };
        request.max_states = (round > 0).then_some(EXTRA_STATES);
        let (formulas, own) = (&contents.model.formulas, &contents.model.invariants);
        let mut lines =
            format!("INVARIANTS {} {}\n{own}CONSTRAINT {}\n", formulas.obedient, formulas.tidy, formulas.bounds[round]);
        lines += &match self.options.allow_endless {
            true => format!("SPECIFICATION {} PROPERTY {}\n", formulas.generous, formulas.unstuck),
            false => format!("SPECIFICATION Spec PROPERTY {}\n", formulas.ends),
        };
        Some((request, self.protocol.by_call(&lines, self.host.clone())))
    }

    /// Takes the report of the last [`Self::search`].
    pub fn learn(&mut self, found: Report) {
        match self.next.take() {
            Some(Search::ByCall(round)) => self.by_call(round, found),
            Some(Search::AsWritten) => self.as_written(found),
            None => {}
        }
    }

    /// The answer so far.
    pub fn report(&self) -> &ProtocolReport {
        &self.report
    }

    fn by_call(&mut self, round: usize, found: Report) {
        let is_cut = found.scope.cut_by_constraints > 0;
        (self.next, self.report.by_call) = (Some(Search::AsWritten), Some(found.stats));
        let grows = |length| format!("a queue grows past {length} messages, so the search is not complete");
        match found.verdict {
            Verdict::Holds if is_cut && round + 1 < QUEUE_LENGTHS.len() => self.next = Some(Search::ByCall(round + 1)),
            Verdict::Holds if is_cut => self.give_up(grows(QUEUE_LENGTHS[round])),
            Verdict::Holds => self.report.verdict = Verdict::Holds,
            Verdict::Unknown if round > 0 => self.give_up(grows(QUEUE_LENGTHS[round - 1])),
            Verdict::Unknown => self.stop(&found),
            Verdict::Violated => self.violated(&found, true),
            Verdict::Error => {
                let errors = found.diagnostics.into_iter().filter(|it| it.severity == Severity::Error);
                self.report.diagnostics.extend(errors.map(|mut error| {
                    (error.location, error.notes) = (None, Vec::new());
                    error.message = format!("with one call a step: {}", error.message);
                    error
                }));
            }
        }
    }

    fn as_written(&mut self, found: Report) {
        self.report.as_written = Some(found.stats);
        let hidden = found.scope.cut_by_constraints;
        match (self.report.verdict, found.verdict) {
            (Verdict::Violated, Verdict::Holds) => self.explain_gap(hidden),
            (Verdict::Violated, _) | (Verdict::Error | Verdict::Unknown, Verdict::Holds | Verdict::Unknown) => {}
            (_, Verdict::Violated) => {
                self.report.diagnostics.clone_from(&self.protocol.0.warnings);
                self.violated(&found, false);
            }
            (_, Verdict::Error) => {
                (self.report.verdict, self.report.reason, self.report.diagnostics) =
                    (Verdict::Error, None, found.diagnostics);
            }
            (Verdict::Holds, Verdict::Unknown) => self.stop(&found),
            (Verdict::Holds, Verdict::Holds) => self.holds(&found),
        }
    }

    fn give_up(&mut self, reason: String) {
        (self.report.verdict, self.report.reason) = (Verdict::Unknown, Some(reason));
    }

    fn stop(&mut self, found: &Report) {
        let is_late = self.options.timeout.filter(|&seconds| self.host.now() - self.started >= seconds);
        let reason = is_late.map(|seconds| format!("the time limit of {seconds} s was reached"));
        self.give_up(reason.or_else(|| found.reason.clone()).unwrap_or_default());
        self.next = None;
    }

    fn violated(&mut self, found: &Report, by_call: bool) {
        let told = Monitor::new(&self.protocol, self.host.clone()).ok().zip(found.violation.as_ref());
        let Some((mut monitor, violation)) = told else {
            return self.give_up(
                "the spec has a flaw that cannot be told in the protocol's terms; run `ravel check` on it".into(),
            );
        };
        let run = found.trace.as_ref().and_then(|trace| monitor.follow(trace)).unwrap_or_default();
        let loop_start = run.loop_start.filter(|&start| start < run.steps.len()).map(|start| start as u32);
        let report = &mut self.report;
        (report.verdict, report.reason, report.flaw) =
            (Verdict::Violated, None, Some(monitor.flaw(violation, &run, by_call)));
        (report.run, report.loop_start) = (run.steps, loop_start);
    }

    /// The spec as written holds, and the call model does not.
    fn explain_gap(&mut self, hidden: u64) {
        let kind = self.report.flaw.as_ref().map(|flaw| flaw.kind);
        if hidden > 0 {
            let hidden = counted(hidden, "state");
            self.report
                .notes
                .push(format!("the configuration's bound cuts off {hidden}, and within it the spec holds"));
        } else if matches!(kind, Some(FlawKind::Deadlock | FlawKind::Property)) {
            let labels = self.protocol.0.model.compound.iter().map(|label| self.protocol.text(label.span));
            let labels: Vec<_> =
                labels.filter(|label| self.report.run.iter().any(|step| step.label == *label)).collect();
            let note = format!(
                "as written the spec holds, but other agents can act between the calls of {}",
                joined(&labels, "and")
            );
            self.report.notes.extend((!labels.is_empty()).then_some(note));
        }
    }

    fn holds(&mut self, written: &Report) {
        let hidden = written.scope.cut_by_constraints;
        let notes = [
            (!self.options.allow_endless).then(|| "every fair run ends".into()),
            self.options.allow_endless.then(|| "no agent is stuck for ever, but whether every run ends was not checked".into()),
            (hidden > 0).then(|| {
                let hidden = counted(hidden, "state");
                format!("the configuration's bound cuts off {hidden}; all but its PROPERTY lines were also checked without it")
            }),
        ];
        self.report.notes.extend(notes.into_iter().flatten());
        self.report.run = Monitor::new(&self.protocol, self.host.clone()).map(sample).unwrap_or_default();
    }
}

/// One run, with seeded choices.
fn sample(mut monitor: Monitor) -> Vec<ProtocolStep> {
    let (mut steps, mut dice) = (Vec::new(), fastrand::Rng::with_seed(1));
    let agents = monitor.stage.protocol.topology().agents.len();
    while steps.len() < SAMPLE_CALLS {
        let ready = |agent| {
            monitor.outlook(agent).into_iter().flat_map(|it| it.ready.into_keys()).map(move |call| (agent, call))
        };
        let mut calls: Vec<(usize, Call)> = (0..agents).flat_map(ready).collect();
        if calls.is_empty() {
            break;
        }
        let (agent, call) = calls.swap_remove(dice.u32(..calls.len() as u32) as usize);
        let id = monitor.stage.id(agent).clone();
        let Ruling::Made(step) = monitor.call(&id, &call) else { break };
        steps.push(step);
    }
    steps
}
