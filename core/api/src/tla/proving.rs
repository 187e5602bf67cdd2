//! Checking a spec symbolically. What the engines suspect, the reference evaluator has to confirm.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_base::{Budget, Diagnostic, Phase, Sources, Step};
use ravel_report::places::location;
use ravel_report::{CheckRequest, Domain, DomainOrigin, ProofReport, SatSolver, Verdict};
use ravel_symbolic::SolverKind;
use ravel_tla_compile::{Moment, Site};
use ravel_tla_encode::{Cause, Failure, Obligation};
use ravel_tla_prove::{Conclusion, Domains, Explanation, Notation, Options, Origin, Prover, Run, Subject};
use ravel_tla_reference::Evaluator;
use ravel_tla_resolve::{ExprId, Model};

use super::advice::{effect, leftover, quote};
use super::answer::Answer;
use super::confirm::Judge;
use super::{Check, emptiness, plan};

#[derive(Default)]
pub struct Proving {
    pub prover: Option<Prover>,
    /// What the verdict `holds` rests on.
    pub proof: Option<Explanation>,
}

/// `unknown`, because an expression cannot be encoded.
pub fn unencodable(model: &Model, sources: &Sources, expr: Option<ExprId>, need: &str) -> Answer {
    let Some(span) = expr.map(|expr| model.spec[expr].span) else {
        return Answer::unknown(format!("the spec cannot be encoded: it needs {need}"));
    };
    let warning = Diagnostic::warning(Phase::Evaluation, "cannot-encode", span, format!("this needs {need}"));
    let hint = "`ravel check` evaluates it state by state, and may have no trouble with it";
    let reason = format!("{} cannot be encoded: it needs {need}", quote(sources, span));
    Answer { diagnostics: Vec::from([warning.hint(hint)]), ..Answer::unknown(reason) }
}

/// `unknown`, because the encoding has trouble where the reference evaluator has none.
pub fn doubted(model: &Model, sources: &Sources, (expr, cause): (ExprId, Cause)) -> Answer {
    let need = match cause {
        Cause::Unsupported(need) => need,
        Cause::Recursion => "a recursion that is too deep",
        Cause::Error => "values of several kinds, or a laziness, that the encoding cannot tell from an error",
    };
    unencodable(model, sources, Some(expr), need)
}

/// `unknown`, because a state seems dead although it has a successor.
pub fn doubted_deadlock() -> Answer {
    Answer::unknown("an action chooses from a set that is too large to rule out deadlock; try --no-deadlock")
}

pub fn failed(subject: Subject, request: &CheckRequest, failure: Failure) -> Answer {
    match failure {
        Failure::Stopped(stop) => Answer::stopped(stop, request),
        Failure::TooLarge(expr, need) => unencodable(subject.model, subject.sources, expr, need),
    }
}

/// Nothing if they cannot be written down within the limits.
pub fn describe(subject: Subject, domains: &Domains) -> Option<Vec<Domain>> {
    let (spec, notation) = (&subject.model.spec, Notation::new(subject).ok()?);
    let domain = |(at, origin): (usize, &Origin)| {
        let (origin, location) = match *origin {
            Origin::Declared(conjunct) => {
                (DomainOrigin::Declared, Some(location(subject.sources, spec[conjunct].span)))
            }
            Origin::Closed => (DomainOrigin::Closed, None),
            Origin::Assumed => (DomainOrigin::Assumed, None),
        };
        Domain {
            variable: spec.variables[at].name.clone(),
            set: notation.shape(&domains.bounds.shapes[at]),
            origin,
            location,
        }
    };
    Some(domains.origins.iter().enumerate().map(domain).collect())
}

/// Warnings for a proof that says little. That there is no initial state is noticed only if it is soon seen.
fn vacuity(Subject { model, sources, meter }: Subject) -> Vec<Diagnostic> {
    let [mut generator, mut checker] = [(); 2].map(|()| Evaluator::new(model, sources, meter.briefly(1.0)));
    let (mut is_cut, mut is_kept) = (false, false);
    let listed = generator.states_after(None, &mut |state| {
        is_cut =
            model.constraints.iter().any(|constraint| checker.holds(constraint.expr, Some(state), None) == Ok(false));
        is_kept = !is_cut;
        if is_kept { Break(()) } else { Continue(()) }
    });
    let unstarted = model.behavior.as_ref().filter(|_| listed.is_ok() && !is_kept);
    emptiness::nothing_checked(model)
        .into_iter()
        .chain(unstarted.map(|it| emptiness::no_initial_state(&it.init, is_cut)))
        .collect()
}

impl Check {
    /// Call it before the first `run`.
    pub fn be_symbolic(&mut self) {
        self.proving = Some(Proving::default());
    }

    pub(super) fn advance_proof(&mut self, budget: Budget, workers: usize) -> Step<()> {
        let (Some(model), Some(proving)) = (&self.model, &mut self.proving) else { return Step::Done(()) };
        let (request, subject) = (&self.request, Subject { model, sources: &self.sources, meter: &self.meter });
        let mut judge = Judge::new(model, &self.sources, &self.meter, request, workers);
        if proving.prover.is_none()
            && let Some(answer) = judge.before_proof()
        {
            self.answers.push(answer);
            return Step::Done(());
        }
        let solver = if request.solver == Some(SatSolver::Varisat) { SolverKind::Varisat } else { SolverKind::Cdcl };
        let prover =
            proving.prover.get_or_insert_with(|| Prover::new(Options { workers, solver, depth: request.depth }));
        let Step::Done(conclusion) = prover.run(subject, budget) else { return Step::Paused };
        self.answers.push(match conclusion {
            Conclusion::Proved(proof) => match leftover(model) {
                Some(rest) => Answer::unknown(format!("no run breaks a safety property, but {rest}")),
                None => {
                    proving.proof = Some(proof);
                    Answer { diagnostics: vacuity(subject), ..Answer::new(Verdict::Holds) }
                }
            },
            Conclusion::Unexplained(stop) => Answer::unknown(format!(
                "k-induction finds no violation, but {} before there was an invariant that could be checked",
                crate::spending::reason(stop, request)
            )),
            Conclusion::Suspected(run) => judge.suspicion(&run),
            Conclusion::Shallow => Answer::unknown(format!(
                "nothing is violated within {}, which says nothing of longer runs",
                ravel_report::numbers::counted(request.depth.unwrap_or(0), "step")
            )),
            Conclusion::Unbounded(variable) => Answer::unknown(format!(
                "no finite domain was found for {}, which keeps taking new values; a CONSTRAINT can bound it",
                model.spec[variable].name
            )),
            Conclusion::Failed(failure) => failed(subject, request, failure),
            Conclusion::Faulty => Answer::disputed("the run that an engine found"),
        });
        Step::Done(())
    }

    /// The engine, and what else the report says about the proof.
    pub(super) fn proof_report(&self) -> Option<(String, ProofReport)> {
        let Proving { prover, proof } = self.proving.as_ref()?;
        let progress = prover.as_ref().map(Prover::progress).unwrap_or_default();
        // The time limit may be why the run has ended.
        let meter = &self.meter.afresh(1.0);
        let subject = self.model.as_ref().map(|model| Subject { model, sources: &self.sources, meter });
        let domains = prover.as_ref().and_then(|prover| describe(subject?, prover.domains()?));
        let constraints = self.model.iter().flat_map(|model| model.constraints.iter().chain(&model.action_constraints));
        let report = ProofReport {
            invariant: proof.as_ref().map(|proof| proof.text.clone()),
            lemmas: proof.as_ref().map_or(0, |proof| proof.lemmas),
            domains: domains.unwrap_or_default(),
            bits: progress.bits,
            gates: progress.gates,
            widenings: progress.widenings,
            depth: self.request.depth,
            constraints: constraints.map(|constraint| constraint.name.clone()).collect(),
        };
        Some((prover.as_ref().and_then(Prover::engine).unwrap_or("none").into(), report))
    }
}

impl Judge<'_> {
    /// The answer, if there is one before anything is encoded.
    pub fn before_proof(&mut self) -> Option<Answer> {
        let model = self.model;
        if let Some(answer) = plan::unsupported_keyword(model) {
            return Some(answer);
        } else if let Some(expr) = effect(model, self.sources) {
            return Some(unencodable(
                model,
                self.sources,
                Some(expr),
                "a value that depends on the run, or acts outside it",
            ));
        }
        let assumption = |at| self.repeat(Site::Assumption(at), &[]).unwrap_or_else(|error| Some(self.failed(error)));
        let nothing = || {
            Answer::unknown("the configuration names no behaviour, so there is nothing to prove; its assumptions hold")
        };
        (0..model.assumptions.len()).find_map(assumption).or_else(|| model.behavior.is_none().then(nothing))
    }

    /// Evaluates what an explicit search would at the end of the run, in its order.
    fn suspicion(&mut self, run: &Run) -> Answer {
        let model = self.model;
        let moment = |state: &Vec<_>| Moment { state: state.clone(), context: None };
        let trace: Vec<_> = run.states.iter().chain(&run.arrival).map(moment).collect();
        let (explored, is_initial) = (&trace[..run.states.len()], run.states.is_empty());
        let all = |count: usize, site: fn(usize) -> Site| (0..count).map(site);
        let mut before = Vec::from_iter(all(model.invariants.len(), Site::Invariant).filter(|_| !is_initial));
        let mut after = Vec::new();
        match run.obligation {
            Obligation::Evaluation(_) => before.push(if is_initial { Site::Init } else { Site::Next }),
            Obligation::Deadlock
                if let answer = self.deadlock(explored)
                    && answer.verdict != Verdict::Unknown =>
            {
                return answer;
            }
            _ => {}
        }
        if run.arrival.is_some() {
            after.extend(all(model.constraints.len(), Site::Constraint));
            after.extend(all(model.action_constraints.len(), Site::ActionConstraint).filter(|_| !is_initial));
            after.extend(all(model.invariants.len(), Site::Invariant));
            after.extend(match is_initial {
                true => all(model.initial_properties.len(), Site::InitialProperty),
                false => all(model.action_properties.len(), Site::ActionProperty),
            });
        }
        for (sites, trace) in [(before, explored), (after, &trace[..])] {
            let states: Vec<_> = trace.iter().map(|moment| moment.state.clone()).collect();
            for site in sites {
                match self.repeat(site, &states) {
                    // A constraint that is false keeps the later ones from being evaluated.
                    Ok(Some(_)) | Err(_) if self.is_skipped(site, &states) => {}
                    Ok(None) => {}
                    found => {
                        return self.with_trace(trace, None, |_, _| {
                            found.map(|answer| answer.unwrap_or_else(|| Answer::disputed("it")))
                        });
                    }
                }
            }
        }
        match (run.obligation, run.culprit) {
            (_, Some(culprit)) => doubted(model, self.sources, culprit),
            (Obligation::Deadlock, _) => doubted_deadlock(),
            _ => Answer::disputed("the violation"),
        }
    }

    fn is_skipped(&mut self, site: Site, states: &[Vec<ravel_tla_reference::Value>]) -> bool {
        let (model, mut back) = (self.model, states.iter().rev().map(|state| &state[..]));
        let (last, before) = (back.next(), back.next());
        let (of_states, of_steps) = match site {
            Site::Constraint(at) => (&model.constraints[..at], &[][..]),
            Site::ActionConstraint(at) => (&model.constraints[..], &model.action_constraints[..at]),
            _ => return false,
        };
        let mut earlier =
            of_states.iter().map(|it| (it, last, None)).chain(of_steps.iter().map(|it| (it, before, last)));
        earlier.any(|(constraint, current, next)| self.evaluator.holds(constraint.expr, current, next) == Ok(false))
    }
}
