//! Checking a TLA+ spec: load it, search with the fast evaluator, and have the reference evaluator confirm the result.

mod answer;
mod confirm;
mod emptiness;
mod trace;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Diagnostic, Host, Meter, Sources, Step};
use ravel_explicit::{Settings, enter_pool, pool_size};
use ravel_report::{CheckRequest, Progress, Report, Scope, Stats, VERSION};
use ravel_tla_compile::{Checker, Conclusion};
use ravel_tla_resolve::{Input, Model, Named};

use self::answer::Answer;
use crate::places;

/// One check. Call [`Check::run`] until it is done.
pub struct Check {
    request: CheckRequest,
    host: Arc<dyn Host>,
    meter: Arc<Meter>,
    started: f64,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    model: Option<Model>,
    checker: Option<Box<Checker>>,
    report: Option<Report>,
}

impl Check {
    /// Reads and resolves the files, on the calling thread.
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Check {
        let started = host.now();
        let memory = request.memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let meter = Meter::new(host.clone(), request.timeout, memory);
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let input = Input {
            spec: &request.spec,
            config: request.config.as_deref(),
            library: &request.library,
            constants: &request.constants,
        };
        let mut model = ravel_tla_resolve::load(&*host, &mut sources, &input, &mut diagnostics);
        if let Some(model) = &mut model {
            model.check_deadlock &= !request.no_deadlock;
        }
        Check { request, host, meter, started, sources, diagnostics, model, checker: None, report: None }
    }

    /// Works for about as long as the budget says. With several workers, it runs on the current rayon pool.
    pub fn run(&mut self, budget: Budget) -> Step<Report> {
        if self.report.is_none() {
            let workers = self.request.workers.map_or_else(pool_size, |workers| workers.clamp(1, 1024) as usize);
            if let Step::Done(answer) = enter_pool(workers, || self.advance(budget, workers)) {
                self.report = Some(self.report_of(answer));
            }
        }
        self.report.clone().map_or(Step::Paused, Step::Done)
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> Report {
        loop {
            if let Step::Done(report) = self.run(Budget { seconds: f64::INFINITY }) {
                return report;
            }
        }
    }

    pub fn progress(&self) -> Progress {
        let counts = self.checker.as_ref().map(|checker| checker.counts()).unwrap_or_default();
        let stats = Stats {
            distinct: counts.distinct,
            generated: counts.generated,
            depth: counts.depth,
            queued: counts.queued,
            seconds: self.host.now() - self.started,
            collision_probability: self.checker.as_ref().map_or(0.0, |checker| checker.collision_probability()),
        };
        Progress { stats, memory: self.meter.bytes_used() as u64 }
    }

    fn advance(&mut self, budget: Budget, workers: usize) -> Step<Answer> {
        let Some(model) = &self.model else { return Step::Done(Answer::unloaded(&self.diagnostics)) };
        let checker = match &mut self.checker {
            Some(checker) => checker,
            None => {
                let settings =
                    Settings { workers, deadlock: model.check_deadlock, max_states: self.request.max_states };
                match Checker::new(model, settings, &self.meter) {
                    Ok(checker) => self.checker.insert(Box::new(checker)),
                    Err(stop) => return Step::Done(Answer::stopped(stop, &self.request)),
                }
            }
        };
        let Step::Done(conclusion) = checker.run(budget) else { return Step::Paused };
        let mut judge = confirm::Judge::new(model, &self.sources, &self.meter, &self.request);
        Step::Done(match conclusion {
            Conclusion::Complete(never_taken) => {
                self.diagnostics.extend(emptiness::warnings(model, checker.counts(), &never_taken, &self.sources));
                unchecked(model)
                    .map_or_else(Answer::holds, |what| Answer::unknown(format!("no violation was found, but {what}")))
            }
            Conclusion::Deadlock(states) => judge.deadlock(&states),
            Conclusion::Failed(failure, states) => judge.failure(&failure, &states),
            Conclusion::Stopped(stop) => Answer::stopped(stop, &self.request),
            Conclusion::Lost => Answer::disputed("the states that lead to what it found"),
        })
    }

    fn report_of(&mut self, answer: Answer) -> Report {
        let diagnostics = self.diagnostics.drain(..).chain(answer.diagnostics);
        let diagnostics = diagnostics.map(|diagnostic| places::diagnostic(&self.sources, diagnostic)).collect();
        let cut = self.checker.as_ref().map_or(0, |checker| checker.counts().cut);
        Report {
            version: VERSION,
            verdict: answer.verdict,
            violation: answer.violation,
            reason: answer.reason,
            engine: "explicit".into(),
            scope: self.model.as_ref().map(|model| scope(model, cut)).unwrap_or_default(),
            stats: self.progress().stats,
            trace: answer.trace,
            diagnostics,
        }
    }
}

fn scope(model: &Model, cut_by_constraints: u64) -> Scope {
    let mut checked: Vec<String> = Vec::new();
    for formula in [&model.invariants, &model.initial_properties, &model.action_properties, &model.temporal_properties]
        .into_iter()
        .flatten()
    {
        if !checked.contains(&formula.name) {
            checked.push(formula.name.clone());
        }
    }
    Scope {
        constants: model.constants.iter().cloned().collect(),
        cut_by_constraints,
        view: model.view.as_ref().map(|view| view.name.clone()),
        symmetry: None,
        checked,
        deadlock: model.check_deadlock && model.behavior.is_some(),
    }
}

/// What the configuration asks for that the search has not done.
fn unchecked(model: &Model) -> Option<String> {
    let first = |kind: &str, formulas: &[Named]| {
        formulas.first().map(|formula| format!("{kind} {} is not supported", formula.name))
    };
    first("the temporal property", &model.temporal_properties)
        .or_else(|| first("POSTCONDITION", &model.postconditions))
        .or_else(|| first("_POSSIBLE", &model.possible))
        .or_else(|| first("SYMMETRY", model.symmetry.as_slice()))
        .or_else(|| model.other_keywords.first().map(|(keyword, _)| format!("{keyword} is not supported")))
}
