//! The engines at work on some questions, for a check and for an examination alike.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Diagnostic, Meter, Phase, Sources, Step};
use ravel_explicit::enter_pool;
use ravel_petri_examine::{Answer, Examination, Options, Question, Technique};
use ravel_petri_net::{Model, Run};
use ravel_report::places;
use ravel_report::{CheckRequest, NetRun, Progress, Report, Stats};

use crate::spending::{reason, workers};

pub struct Search {
    pub model: Arc<Model>,
    pub questions: Vec<Question>,
    pub wants_runs: bool,
    meter: Arc<Meter>,
    /// Made by the first `run`, since that is where the pool is known.
    engines: Option<Examination>,
}

impl Search {
    pub fn new(model: Model, questions: Vec<Question>, wants_runs: bool, meter: Arc<Meter>) -> Search {
        Search { model: Arc::new(model), questions, wants_runs, meter, engines: None }
    }

    /// Pauses early when there is a new answer. It ends in the `unknown` that is due if an answer is missing.
    pub fn run(&mut self, budget: Budget, request: &CheckRequest) -> Step<Report> {
        let workers = workers(request.workers);
        let options = Options { workers, wants_runs: self.wants_runs };
        let start = || Examination::new(self.model.clone(), self.questions.clone(), options, self.meter.clone());
        let engines = self.engines.get_or_insert_with(start);
        let Step::Done(result) = enter_pool(workers, || engines.run(budget)) else { return Step::Paused };
        let fault = engines.fault().map(|technique| {
            let message = format!("a replay could not confirm a run of the engine {}", engine(technique));
            let warning = Diagnostic::warning(Phase::Evaluation, "run-dropped", None, message);
            warning.hint("no answer rests on it, but this is a bug in Ravel, so please report it")
        });
        let why = result.map_or_else(|stop| reason(stop, request), |()| "no method can go on within the limits".into());
        let mut report = Report::unknown(why, progress(Some(self), &self.meter).stats);
        report.diagnostics.extend(fault.map(|warning| places::diagnostic(&Sources::default(), warning)));
        Step::Done(report)
    }

    pub fn answer(&self, question: usize) -> Option<&Answer> {
        self.engines.as_ref()?.answers().get(question)?.as_ref()
    }
}

pub fn progress(search: Option<&Search>, meter: &Meter) -> Progress {
    let counts = search.and_then(|search| search.engines.as_ref()).map(Examination::progress).unwrap_or_default();
    let (distinct, generated, seconds) = (counts.markings, counts.firings, meter.seconds());
    Progress {
        stats: Stats { distinct, generated, seconds, ..Stats::default() },
        memory: meter.bytes_used() as u64,
        storage: None,
    }
}

pub fn engine(technique: Technique) -> &'static str {
    match technique {
        Technique::Simplification => "simplification",
        Technique::Reduction => "reduction",
        Technique::StateEquation => "state-equation",
        Technique::Walk => "walk",
        Technique::Explicit => "explicit",
        Technique::Stubborn => "stubborn-sets",
        Technique::Diagrams => "diagrams",
        Technique::Sat(name) => name,
    }
}

/// A count that may be infinite, as the contest writes it.
pub fn figure(count: Option<impl ToString>) -> String {
    count.map_or_else(|| "+inf".into(), |count| count.to_string())
}

pub fn net_run(run: &Run) -> NetRun {
    NetRun { firings: run.firings.clone(), loop_start: run.loop_start.map(|start| start as u32) }
}
