//! Nothing that the fast evaluator finds is believed until the reference evaluator has found it too.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_base::{Meter, Sources, Span};
use ravel_report::places::location;
use ravel_report::{CheckRequest, Location, Verdict, Violation, ViolationKind};
use ravel_tla_compile::{Failure, Limit, Moment, Site, State, Trouble};
use ravel_tla_reference::{Error, ErrorKind, Evaluator, Label};
use ravel_tla_resolve::{ExprId, Model, Named};

use super::answer::Answer;
use super::plan;
use super::trace::Behavior;

pub struct Judge<'a> {
    pub model: &'a Model,
    pub sources: &'a Sources,
    pub meter: &'a Arc<Meter>,
    pub request: &'a CheckRequest,
    pub workers: usize,
    pub evaluator: Evaluator<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(
        model: &'a Model,
        sources: &'a Sources,
        meter: &'a Arc<Meter>,
        request: &'a CheckRequest,
        workers: usize,
    ) -> Self {
        let mut evaluator = Evaluator::new(model, sources, meter.clone());
        evaluator.context = plan::context(model, request);
        evaluator.context.replaying = true;
        Judge { model, sources, meter, request, workers, evaluator }
    }

    pub fn deadlock(&mut self, trace: &[Moment]) -> Answer {
        self.with_trace(trace, None, |this, states| {
            let (Some(last), mut stuck) = (states.last(), true) else { return Ok(Answer::disputed("the deadlock")) };
            this.evaluator.context.level = states.len() as u64;
            let before = this.evaluator.context.clone();
            this.evaluator.successors(last, &mut |_, _| {
                stuck = false;
                Break(())
            })?;
            if !stuck {
                return Ok(Answer::disputed("the deadlock"));
            }
            this.evaluator.context = before;
            Ok(Answer::violated(Violation {
                notes: this.false_guards(last),
                ..this.violation(ViolationKind::Deadlock, None)
            }))
        })
    }

    pub fn cycle(&mut self, property: usize, trace: &[Moment], loop_start: usize) -> Answer {
        let (model, property) = (self.model, &self.model.temporal_properties[property]);
        let merges_states = model.view.is_some() || model.symmetry.is_some();
        let closes = trace.last().is_some_and(|last| last.state == trace[loop_start].state);
        // Under a VIEW the loop may end in another state with the same view. The step to that state is a real one.
        let closes_in_view = !closes && model.view.is_some() && model.symmetry.is_none();
        let lap = &trace[..trace.len() - usize::from(!closes_in_view)];
        let lap: Vec<_> = lap.iter().map(|moment| moment.state.clone()).collect();
        self.with_trace(trace, Some(loop_start), |this, states| {
            let mut confirmed =
                (closes || closes_in_view) && !this.evaluator.holds_on_lasso(property.expr, &lap, loop_start)?;
            for &condition in model.behavior.iter().flat_map(|behavior| &behavior.fairness) {
                confirmed = confirmed && this.evaluator.holds_on_lasso(condition, &lap, loop_start)?;
            }
            Ok(match confirmed {
                true => Answer::violated(Violation {
                    hint: this.missing_fairness(states, loop_start),
                    ..this.violation(ViolationKind::Liveness, Some(property))
                }),
                false if merges_states => Answer::unknown(format!(
                    "a cycle seems to violate {}, but only because VIEW or SYMMETRY takes different states for one",
                    property.name
                )),
                false => Answer::disputed("the cycle"),
            })
        })
    }

    pub fn failure(&mut self, failure: &Failure, trace: &[Moment]) -> Answer {
        match (failure.site, failure.trouble) {
            (_, Some(Trouble::Stopped(stop))) => return Answer::stopped(stop, self.request),
            (Site::Exit, _) => return Answer::unknown("the spec ended the search, with TLCSet(\"exit\", TRUE)"),
            (Site::Fairness(_) | Site::TemporalProperty(_), Some(Trouble::Limit(limit))) if trace.is_empty() => {
                return Answer::unknown(self.unfit_formula(failure.site, limit));
            }
            _ => {}
        }
        self.with_trace(trace, None, |this, states| {
            if let Some(context) = &failure.context {
                this.evaluator.context = (**context).clone();
                this.evaluator.context.replaying = true;
            }
            Ok(this.repeat(failure.site, states)?.unwrap_or_else(|| match failure.trouble {
                Some(Trouble::Limit(limit)) => Answer::unknown(match limit {
                    Limit::Size => "a value is too large to list, to compare or to store",
                    Limit::Recursion => "definitions or calls are nested too deeply",
                    Limit::Unsupported => "the spec expands to more code than Ravel can compile",
                }),
                Some(_) if matches!(failure.site, Site::Fairness(_) | Site::TemporalProperty(_)) => Answer::unknown(format!(
                    "a part of {} cannot be evaluated at the end of the trace; each part must have a value in every state and step, so guard it",
                    this.name_of(failure.site)
                )),
                Some(_) => Answer::disputed("the evaluation error"),
                None => Answer::disputed("the violation"),
            }))
        })
    }

    fn name_of(&self, site: Site) -> &str {
        match site {
            Site::TemporalProperty(at) => &self.model.temporal_properties[at].name,
            _ => "the specification's fairness",
        }
    }

    fn unfit_formula(&self, site: Site, limit: Limit) -> String {
        let name = self.name_of(site);
        match limit {
            Limit::Size => format!("the automaton for {name} is too large"),
            _ => format!(
                "{name} cannot be unfolded into [], <> and ~> over predicates and actions; it may quantify over a set that is not constant or has over 4096 elements, make a random draw, or use -+->"
            ),
        }
    }

    /// Evaluates a formula again at the end of the trace. `None` if nothing is wrong with it.
    pub fn repeat(&mut self, site: Site, states: &[State]) -> Result<Option<Answer>, Error> {
        let model = self.model;
        let mut back = states.iter().rev().map(|state| &state[..]);
        let (last, before) = (back.next(), back.next());
        let (formula, kind, current, next) = match site {
            Site::Assumption(at) => (&model.assumptions[at], Some(ViolationKind::Assumption), None, None),
            Site::Invariant(at) => (&model.invariants[at], Some(ViolationKind::Invariant), last, None),
            Site::InitialProperty(at) => {
                (&model.initial_properties[at], Some(ViolationKind::ActionProperty), last, None)
            }
            Site::ActionProperty(at) => {
                (&model.action_properties[at], Some(ViolationKind::ActionProperty), before, last)
            }
            Site::Constraint(at) => (&model.constraints[at], None, last, None),
            Site::ActionConstraint(at) => (&model.action_constraints[at], None, before, last),
            Site::Possible(at) => {
                self.evaluator.holds(model.possible[at].expr, before.or(last), last)?;
                (&model.possible[at], None, last, last)
            }
            _ => {
                let go_on = &mut |_, _| Continue(());
                match (site, last, &model.view, &model.behavior) {
                    (Site::View, Some(last), Some(view), _) => drop(self.evaluator.view(view.expr, last)?),
                    (Site::Next, Some(last), ..) => self.evaluator.successors(last, go_on)?,
                    (Site::Init, ..) => self.evaluator.initial(go_on)?,
                    (Site::Fairness(at), Some(_), _, Some(behavior)) => {
                        self.try_on_ends(behavior.fairness[at], states)?
                    }
                    (Site::TemporalProperty(at), Some(_), ..) => {
                        self.try_on_ends(model.temporal_properties[at].expr, states)?
                    }
                    _ => {}
                }
                return Ok(None);
            }
        };
        let holds = match self.evaluator.holds(formula.expr, current, next) {
            Ok(holds) => holds,
            Err(error) => return Ok(Some(Answer { failed_in: kind, ..self.failed(error) })),
        };
        Ok(kind.filter(|_| !holds).map(|kind| Answer::violated(self.violation(kind, Some(formula)))))
    }

    /// Looks for the error in a temporal formula at the last state, at the last step, and then on the whole trace.
    fn try_on_ends(&mut self, formula: ExprId, states: &[State]) -> Result<(), Error> {
        let mut ends = [1, 2, states.len()].into_iter().map(|count| &states[states.len().saturating_sub(count)..]);
        ends.try_for_each(|end| self.evaluator.holds_on_lasso(formula, end, end.len() - 1).map(drop))
    }

    /// Replays the trace, and adds it to the answer that `judge` then gives. A lasso loses its closing state.
    pub fn with_trace(
        &mut self,
        trace: &[Moment],
        loop_start: Option<usize>,
        judge: impl FnOnce(&mut Self, &[State]) -> Result<Answer, Error>,
    ) -> Answer {
        let labels: Result<Option<Vec<_>>, _> =
            (0..trace.len()).map(|at| self.label(trace, at, loop_start.is_some())).collect();
        let mut labels = match labels {
            Ok(Some(labels)) => labels,
            Ok(None) => return Answer::disputed("a step of its trace"),
            Err(error) if matches!(error.kind, ErrorKind::Stopped(_) | ErrorKind::Limit) => return self.failed(error),
            Err(error) => {
                return Answer {
                    diagnostics: alloc::vec![*error.diagnostic],
                    ..Answer::disputed("a step of its trace")
                };
            }
        };
        let closing = loop_start.and_then(|_| labels.pop());
        let states: Vec<_> = trace[..labels.len()].iter().map(|moment| moment.state.clone()).collect();
        let mut answer = judge(self, &states).unwrap_or_else(|error| self.failed(error));
        if !states.is_empty() {
            let behavior = Behavior { states, labels, loop_start, closing };
            answer.trace = Some(self.itf(&behavior, &mut answer.diagnostics));
            answer.behavior = Some(behavior);
        }
        answer
    }

    /// The action that leads to a state of the trace, if one does.
    fn label(&mut self, trace: &[Moment], at: usize, may_stutter: bool) -> Result<Option<Label>, Error> {
        let (state, before) = (&trace[at].state, at.checked_sub(1).map(|before| &trace[before].state));
        if let Some(behavior) = self.model.behavior.as_ref().filter(|_| may_stutter && before == Some(state)) {
            return Ok(Some(Label { name: "Stuttering".into(), arguments: Vec::new(), span: behavior.next.span }));
        }
        let Some(context) = &trace[at].context else {
            return match before {
                None => self.evaluator.confirm_initial(state),
                Some(before) => self.evaluator.confirm_step(before, state),
            };
        };
        // With effects, a way depends on those before it, so all are taken in their order.
        self.evaluator.context = context.clone();
        let mut found = None;
        let visit = &mut |made: State, label| {
            found = (made == *state).then_some(label);
            if found.is_some() { Break(()) } else { Continue(()) }
        };
        match before {
            None => self.evaluator.initial(visit)?,
            Some(before) => self.evaluator.successors(before, visit)?,
        }
        Ok(found)
    }

    pub fn violation(&self, kind: ViolationKind, formula: Option<&Named>) -> Violation {
        let name = formula.map(|formula| formula.name.clone()).filter(|name| !name.is_empty());
        let location = self.place(formula.map(|formula| formula.span));
        Violation { kind, name, message: None, location, hint: None, notes: Vec::new() }
    }

    fn place(&self, span: Option<Span>) -> Option<Location> {
        span.map(|span| location(self.sources, span))
    }

    pub fn failed(&self, error: Error) -> Answer {
        let answer = match error.kind {
            ErrorKind::Stopped(stop) => return Answer::stopped(stop, self.request),
            ErrorKind::Evaluation => Answer::new(Verdict::Error),
            ErrorKind::Limit => Answer::unknown(error.diagnostic.message.clone()),
            ErrorKind::Assertion(message) => {
                let location = self.place(error.diagnostic.span);
                Answer::violated(Violation {
                    message: Some(message),
                    location,
                    ..self.violation(ViolationKind::Assertion, None)
                })
            }
        };
        Answer { diagnostics: alloc::vec![*error.diagnostic], ..answer }
    }
}
