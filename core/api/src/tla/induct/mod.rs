//! Checking a given invariant for induction. `yes` needs the word of the certificate checker too.

mod table;
mod words;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Diagnostic, Host, Meter, Phase, Severity, Sources, Step};
use ravel_certificate::Refusal;
use ravel_certificate::tla::Induction;
use ravel_report::{
    CheckRequest, DesignFormat, InductionReport, Inductive, Progress, Report, Scope, Stats, VERSION, Verdict, is_net,
    places,
};
use ravel_tla_prove::Subject;
use ravel_tla_prove::induct::{Claim, Inductor, Row, Status, Table};
use ravel_tla_resolve::{ExprId, Level, Model, find_effect, load_with};

use super::advice::leftover;
use super::answer::Answer;
use super::confirm::Judge;
use super::proving::{doubted, doubted_deadlock, failed, unencodable};
use super::{input, summary};
use crate::check::{misplaced_option, search_option};
use crate::spending;

/// One check of `request.invariant`. Call [`Induct::run`] until it is done.
pub struct Induct {
    request: CheckRequest,
    meter: Arc<Meter>,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    task: Option<Box<Task>>,
    report: Option<InductionReport>,
}

struct Task {
    model: Model,
    invariant: ExprId,
    inductor: Inductor,
    has_begun: bool,
}

fn usage(request: &CheckRequest) -> Option<Report> {
    let refusal = |message: String, hint: Option<&str>| Some(Report::error("usage", message, hint.map(String::from)));
    if DesignFormat::of(&request.spec).is_some() || is_net(&request.spec) {
        refusal("induction applies only to a TLA+ spec".into(), Some("`ravel check` decides designs and nets"))
    } else if request.invariant.as_ref().is_none_or(|text| text.trim().is_empty()) {
        let hint = "name a definition, as in `--invariant Inv`, or let `ravel prove` look for one";
        refusal("there is no invariant to check".into(), Some(hint))
    } else if let Some(name) = search_option(request).or(request.depth.map(|_| "--depth")) {
        refusal(format!("`{name}` does not apply to induction"), None)
    } else {
        misplaced_option(request)
    }
}

impl Induct {
    /// Reads and resolves the files, on the calling thread.
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Induct {
        let (meter, sources) = (spending::meter(&request, host, request.timeout), Sources::default());
        let mut this = Induct { request, meter, sources, diagnostics: Vec::new(), task: None, report: None };
        match usage(&this.request) {
            Some(Report { diagnostics, .. }) => {
                this.report = Some(InductionReport { diagnostics, ..this.summarize(Answer::new(Verdict::Error)) })
            }
            None => this.task = this.load().map(Box::new),
        }
        this
    }

    fn load(&mut self) -> Option<Task> {
        let (request, diagnostics) = (&self.request, &mut self.diagnostics);
        let text = request.invariant.as_deref()?;
        let (model, query) = load_with(self.meter.host(), &mut self.sources, &input(request), text, diagnostics)?;
        let query = query.map_err(|error| diagnostics.push(*error)).ok()?;
        if query.level > Level::State {
            let (span, message) = (model.spec[query.expr].span, "the invariant is not a state predicate");
            let error = Diagnostic::error(Phase::Config, "wrong-formula-level", span, message);
            diagnostics.push(error.hint("give a formula without primes or temporal operators"));
            return None;
        }
        let check_deadlock = model.check_deadlock && !request.no_deadlock && model.behavior.is_some();
        let model = Model { check_deadlock, view: None, symmetry: None, ..model };
        Some(Task { inductor: Inductor::new(&model.spec, query.expr), model, invariant: query.expr, has_begun: false })
    }

    /// Works for about as long as the budget says. The call that fills the table also confirms it, whatever its budget.
    pub fn run(&mut self, budget: Budget) -> Step<InductionReport> {
        if self.report.is_none()
            && let Step::Done(answer) = self.advance(budget)
        {
            self.report = Some(self.summarize(answer));
        }
        self.report.clone().map_or(Step::Paused, Step::Done)
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> InductionReport {
        loop {
            if let Step::Done(report) = self.run(Budget { seconds: f64::INFINITY }) {
                return report;
            }
        }
    }

    /// Only the time and the memory move.
    pub fn progress(&self) -> Progress {
        let stats = Stats { seconds: self.meter.seconds(), ..Stats::default() };
        Progress { stats, memory: self.meter.bytes_used() as u64, storage: None }
    }

    /// `Holds` stands for `yes`, and `Violated` for `no`.
    fn advance(&mut self, budget: Budget) -> Step<Answer> {
        let Some(Task { model, invariant, inductor, has_begun }) = self.task.as_deref_mut() else {
            return Step::Done(Answer::unloaded(&self.diagnostics));
        };
        let (request, subject) = (&self.request, Subject { model, sources: &self.sources, meter: &self.meter });
        let mut judge = Judge::new(model, &self.sources, &self.meter, request, 1);
        if !core::mem::replace(has_begun, true)
            && let Some(answer) = judge.before_induction(*invariant)
        {
            return Step::Done(answer);
        }
        let Step::Done(outcome) = inductor.run(subject, &mut judge.evaluator, budget) else { return Step::Paused };
        Step::Done(match (outcome, inductor.table()) {
            (Err(failure), _) => failed(subject, request, failure),
            (Ok(()), Some(table)) => judge.conclude(table, *invariant),
            (Ok(()), None) => Answer::disputed("the table"),
        })
    }

    fn summarize(&mut self, mut answer: Answer) -> InductionReport {
        let mut diagnostics = core::mem::take(&mut self.diagnostics);
        diagnostics.append(&mut answer.diagnostics);
        let mut report = InductionReport {
            version: VERSION,
            inductive: match answer.verdict {
                Verdict::Holds => Inductive::Yes,
                Verdict::Violated => Inductive::No,
                Verdict::Error => Inductive::Error,
                Verdict::Unknown => Inductive::Unknown,
            },
            reason: answer.reason,
            scope: Scope::default(),
            constraints: Vec::new(),
            actions: Vec::new(),
            conjuncts: Vec::new(),
            goals: Vec::new(),
            counterexamples: Vec::new(),
            diagnostics: Vec::new(),
            seconds: 0.0,
        };
        if let Some(task) = &self.task {
            let model = &task.model;
            report.scope = Scope {
                constants: model.constants.iter().filter(|(_, value)| !value.is_empty()).cloned().collect(),
                checked: summary::checked(model),
                deadlock: model.check_deadlock,
                stale_translation: diagnostics.iter().any(|diagnostic| diagnostic.code == "stale-translation"),
                ..Scope::default()
            };
            report.constraints =
                model.constraints.iter().chain(&model.action_constraints).map(|it| it.name.clone()).collect();
            // The time limit may be why the run has ended.
            let meter = self.meter.afresh(1.0);
            let judge = Judge::new(model, &self.sources, &meter, &self.request, 1);
            if report.inductive != Inductive::Error {
                table::fill(&mut report, judge, task, &mut diagnostics);
            }
        }
        if self.request.deny_warnings && !diagnostics.is_empty() {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
            if report.inductive != Inductive::No {
                (report.inductive, report.reason) = (Inductive::Error, None);
            }
        }
        report.diagnostics = diagnostics.into_iter().map(|it| places::diagnostic(&self.sources, it)).collect();
        InductionReport { seconds: self.meter.seconds(), ..report }
    }
}

impl Judge<'_> {
    /// The answer, if there is one before anything is encoded.
    fn before_induction(&mut self, invariant: ExprId) -> Option<Answer> {
        let (model, sources) = (self.model, self.sources);
        let Some(mut answer) = self.before_proof() else {
            let (effect, need) = (find_effect(&model.spec, sources, &[invariant])?, "a value that depends on the run");
            return Some(unencodable(model, sources, Some(effect), need));
        };
        // No invariant can make up for an assumption that fails.
        if let Some(violation) = answer.violation.take() {
            let is_it = |span| Some(places::location(sources, span)) == violation.location;
            if let Some(span) = model.assumptions.iter().map(|it| it.span).find(|&span| is_it(span)) {
                let error = Diagnostic::error(Phase::Evaluation, "false-assumption", span, "this assumption is false");
                answer.diagnostics.push(error.hint("give the constants values that satisfy it"));
            }
            answer.verdict = Verdict::Error;
        }
        Some(answer)
    }

    /// For a table in which nothing is open.
    fn conclude(&self, table: &Table, invariant: ExprId) -> Answer {
        let (model, sources) = (self.model, self.sources);
        if table.is_refuted() {
            return Answer::new(Verdict::Violated);
        }
        match table.entries.iter().find(|entry| !matches!(entry.1, Status::Met)) {
            Some((_, Status::Doubtful(Some(culprit)))) => return doubted(model, sources, *culprit),
            Some((Claim::Keeps(Row::Bound(variable), _), Status::Broken(_))) => {
                let name = &model.spec[*variable].name;
                return Answer::unknown(format!(
                    "no counterexample was found, but the invariant gives {name} no finite set, and {name} can leave \
                     the one that was assumed; bound it in the invariant or with a CONSTRAINT"
                ));
            }
            Some((Claim::NoDeadlock, _)) => return doubted_deadlock(),
            Some(_) => return Answer::disputed("a counterexample"),
            None => {}
        }
        let induction = Induction::new(model, sources, invariant, &table.bounds, self.meter);
        match (induction.and_then(|induction| induction.discharge()), leftover(model)) {
            (Ok(()), None) => Answer::new(Verdict::Holds),
            (Ok(()), Some(rest)) => {
                Answer::unknown(format!("the invariant is inductive and implies the safety properties, but {rest}"))
            }
            (Err(Refusal::Stopped(stop)), _) => Answer::stopped(stop, self.request),
            (Err(Refusal::Malformed(why) | Refusal::Unproved(why) | Refusal::Undecided(why)), _) => {
                Answer::unknown(format!("no counterexample was found, but that could not be confirmed: {why}"))
            }
        }
    }
}
