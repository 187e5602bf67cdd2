//! Checking a TLA+ spec: load it, search with the fast evaluator, and have the reference evaluator confirm the result.

mod advice;
mod analysis;
mod answer;
pub mod authoring;
mod confirm;
mod emptiness;
mod ending;
#[cfg(feature = "certificates")]
mod evidence;
mod explain;
mod explanation;
mod graph;
#[cfg(feature = "certificates")]
mod induct;
mod lint;
mod pcal;
mod plan;
mod premises;
#[cfg(feature = "certificates")]
mod proving;
mod reduction;
#[cfg(feature = "agents")]
pub mod repair;
#[cfg(feature = "rust")]
pub mod rust;
mod stepping;
#[cfg(feature = "disk")]
mod storage;
mod summary;
mod trace;
#[cfg(feature = "certificates")]
mod types;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Diagnostic, Host, Meter, Phase, Sources, Step, Stop};
use ravel_explicit::enter_pool;
use ravel_report::{CheckRequest, Progress, Report, Stats, Verdict, ViolationKind};
use ravel_tla_compile::{Checker, Conclusion};
use ravel_tla_resolve::{Input, Model};

#[cfg(feature = "certificates")]
pub use self::analysis::type_at;
pub use self::analysis::{
    Project, analyse, built_in_module, completions, diagnose, fixes, fixes_for, meaning, outline,
};
use self::answer::Answer;
use self::confirm::Judge;
pub use self::explanation::{explain, unreadable_trace};
pub use self::graph::graph;
#[cfg(feature = "certificates")]
pub use self::induct::Induct;
pub use self::lint::{LINTS, Neighbours, lint, lint_among};
pub use self::pcal::pcal;
pub use self::premises::{Premise, Premises, premises};
pub use self::stepping::{evaluate, position};
#[cfg(feature = "disk")]
pub use self::storage::Storage;
#[cfg(feature = "certificates")]
pub use self::types::typecheck;
use crate::spending::{meter, workers};

fn input(request: &CheckRequest) -> Input<'_> {
    Input {
        spec: &request.spec,
        config: request.config.as_deref(),
        library: &request.library,
        constants: &request.constants,
        translate: request.translate,
    }
}

/// One check. Call [`Check::run`] until it is done.
pub struct Check {
    request: CheckRequest,
    meter: Arc<Meter>,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    /// With `keep_going`, it loses each formula that is found violated.
    model: Option<Model>,
    /// The names of the invariants and properties that were asked for.
    checked: Vec<String>,
    deadlock: bool,
    checker: Option<Box<Checker>>,
    /// What has been found so far. The first gives the verdict.
    answers: Vec<Answer>,
    report: Option<Report>,
    #[cfg(feature = "certificates")]
    kept: Option<evidence::Kept>,
    /// The behaviour that the report shows.
    #[cfg(feature = "certificates")]
    counterexample: Option<trace::Behavior>,
    /// Present if the check is symbolic.
    #[cfg(feature = "certificates")]
    proving: Option<proving::Proving>,
    advice: Option<String>,
    #[cfg(feature = "disk")]
    lent: Option<storage::Lent>,
}

impl Check {
    /// Reads and resolves the files, on the calling thread.
    pub fn new(mut request: CheckRequest, host: Arc<dyn Host>) -> Check {
        let meter = meter(&request, host, request.timeout);
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let mut model = ravel_tla_resolve::load(meter.host(), &mut sources, &input(&request), &mut diagnostics);
        if let Some(model) = &mut model {
            diagnostics.extend(plan::adjust(model, &request));
            diagnostics.extend(reduction::refuse(model, &mut request, false));
        }
        let checked = model.as_ref().map(summary::checked).unwrap_or_default();
        let deadlock = model.as_ref().is_some_and(|model| model.check_deadlock && model.behavior.is_some());
        Check {
            request,
            meter,
            sources,
            diagnostics,
            model,
            checked,
            deadlock,
            checker: None,
            answers: Vec::new(),
            report: None,
            #[cfg(feature = "certificates")]
            kept: None,
            #[cfg(feature = "certificates")]
            counterexample: None,
            #[cfg(feature = "certificates")]
            proving: None,
            advice: None,
            #[cfg(feature = "disk")]
            lent: None,
        }
    }

    /// Works for about as long as the budget says. With several workers, it runs on the current rayon pool.
    pub fn run(&mut self, budget: Budget) -> Step<Report> {
        if self.report.is_none() {
            let workers = workers(self.request.workers);
            if let Step::Done(()) = enter_pool(workers, || self.advance(budget, workers)) {
                self.report = Some(self.summarize());
            }
        }
        self.report.clone().map_or(Step::Paused, Step::Done)
    }

    pub fn progress(&self) -> Progress {
        let counts = self.checker.as_ref().map(|checker| checker.counts()).unwrap_or_default();
        let stats = Stats {
            distinct: counts.distinct,
            generated: counts.generated,
            depth: counts.depth,
            queued: counts.queued,
            initial: counts.initial,
            walks: counts.walks,
            seconds: self.meter.seconds(),
            collision_probability: self.checker.as_ref().map_or(0.0, |checker| checker.collision_probability()),
        };
        #[cfg(feature = "certificates")]
        let stats = match self.proving.as_ref().and_then(|proving| proving.prover.as_ref()) {
            Some(prover) => Stats { depth: prover.progress().depth, ..stats },
            None => stats,
        };
        Progress { stats, memory: self.meter.bytes_used() as u64, storage: self.storage() }
    }

    #[cfg(not(feature = "disk"))]
    fn storage(&self) -> Option<ravel_report::Storage> {
        None
    }

    fn advance(&mut self, budget: Budget, workers: usize) -> Step<()> {
        let Some(model) = &self.model else {
            self.answers.push(Answer::unloaded(&self.diagnostics));
            return Step::Done(());
        };
        #[cfg(feature = "certificates")]
        if self.proving.is_some() {
            return self.advance_proof(budget, workers);
        }
        let judge = || Judge::new(model, &self.sources, &self.meter, &self.request, workers);
        let checker = match &mut self.checker {
            Some(checker) => checker,
            None => match judge().start() {
                Ok(checker) => {
                    #[cfg_attr(not(feature = "disk"), expect(unused_mut))]
                    let mut checker = Box::new(checker);
                    #[cfg(feature = "disk")]
                    if let Some(lent) = &mut self.lent
                        && let Some(answer) = lent.attach(&mut checker, model, &self.request, &mut self.diagnostics)
                    {
                        self.answers.push(answer);
                        return Step::Done(());
                    }
                    self.checker.insert(checker)
                }
                Err(answer) => {
                    self.answers.push(*answer);
                    return Step::Done(());
                }
            },
        };
        #[cfg(feature = "certificates")]
        let keeper = self.kept.as_mut().map(|kept| kept as _);
        #[cfg(not(feature = "certificates"))]
        let keeper = None;
        let Step::Done(conclusion) = checker.run(budget, keeper) else { return Step::Paused };
        #[cfg(feature = "disk")]
        checker.close(matches!(conclusion, Conclusion::Stopped(_) | Conclusion::Lost));
        if self.request.codegen == Some(true) && model.behavior.is_some() && !checker.runs_generated_code() {
            let message = "there was no generated code, so the check ran on the portable evaluator";
            let warning = Diagnostic::warning(Phase::Evaluation, "no-codegen", None, message);
            self.diagnostics.push(warning.hint("the spec is too large for it, or this system or build cannot run any"));
        }
        let mut judge = judge();
        let answer = match conclusion {
            Conclusion::Complete => judge.completion(checker, self.answers.is_empty()),
            Conclusion::Deadlock(trace) => judge.deadlock(&trace),
            Conclusion::Failed(failure, trace) => judge.failure(&failure, &trace),
            Conclusion::Cycle { property, trace, loop_start } => judge.cycle(property, &trace, loop_start),
            #[cfg(feature = "disk")]
            Conclusion::Stopped(Stop::Outside) => storage::stopped(checker, Stop::Outside, &self.request),
            Conclusion::Stopped(stop) => {
                let is_limit = stop != Stop::Cancelled && self.request.simulation.is_none();
                self.advice = is_limit.then(|| advice::after_limit(model, &self.sources));
                Answer::stopped(stop, &self.request)
            }
            Conclusion::Lost => Answer::disputed("the states that lead to what it found"),
        };
        let goes_on = self.request.keep_going && answer.verdict == Verdict::Violated;
        let kind =
            answer.violation.as_ref().filter(|_| goes_on).map(|violation| (violation.kind, violation.name.clone()));
        self.answers.push(answer);
        match kind {
            Some((
                kind @ (ViolationKind::Invariant
                | ViolationKind::ActionProperty
                | ViolationKind::Liveness
                | ViolationKind::Deadlock),
                name,
            )) => {
                drop(judge);
                // Starting again keeps the search simple, and every trace shortest.
                self.checker = None;
                self.model.iter_mut().for_each(|model| plan::forget(model, kind, name.as_deref()));
                Step::Paused
            }
            _ => {
                let late = judge.postconditions(checker, &self.answers);
                self.answers.extend(late);
                Step::Done(())
            }
        }
    }
}
