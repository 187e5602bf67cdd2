//! Nothing that the fast evaluator finds is believed until the reference evaluator has found it too.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_base::{Meter, Sources, Span};
use ravel_report::{CheckRequest, Verdict, Violation, ViolationKind};
use ravel_tla_compile::{Failure, Limit, Site, State, Trouble};
use ravel_tla_reference::{Error, ErrorKind, Evaluator, Label};
use ravel_tla_resolve::{Model, Named};

use super::answer::Answer;
use super::trace;
use crate::places::location;

pub struct Judge<'a> {
    model: &'a Model,
    sources: &'a Sources,
    request: &'a CheckRequest,
    evaluator: Evaluator<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a Model, sources: &'a Sources, meter: &Arc<Meter>, request: &'a CheckRequest) -> Self {
        Judge { model, sources, request, evaluator: Evaluator::new(model, sources, meter.clone()) }
    }

    pub fn deadlock(&mut self, states: &[State]) -> Answer {
        self.with_trace(states, |this| {
            let mut stuck = true;
            if let Some(last) = states.last() {
                this.evaluator.successors(last, &mut |_, _| {
                    stuck = false;
                    ControlFlow::Break(())
                })?;
            }
            Ok(if stuck { this.violated(ViolationKind::Deadlock, None) } else { Answer::disputed("the deadlock") })
        })
    }

    pub fn failure(&mut self, failure: &Failure, states: &[State]) -> Answer {
        self.with_trace(states, |this| {
            let answer = this.repeat(failure.site, states)?;
            Ok(answer.unwrap_or_else(|| match failure.trouble {
                Some(Trouble::Limit(limit)) => Answer::unknown(match limit {
                    Limit::Size => "a value is too large to list, to compare or to store",
                    Limit::Recursion => "definitions or calls are nested too deeply",
                    Limit::Unsupported => "the spec expands to more code than Ravel can compile",
                }),
                Some(_) => Answer::disputed("the evaluation error"),
                None => Answer::disputed("the violation"),
            }))
        })
    }

    /// Evaluates a formula again at the end of the trace. `None` if nothing is wrong with it.
    fn repeat(&mut self, site: Site, states: &[State]) -> Result<Option<Answer>, Error> {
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
            Site::Init | Site::Next | Site::View | Site::Search => {
                let go_on = &mut |_, _| ControlFlow::Continue(());
                match (site, last, &model.view) {
                    (Site::View, Some(last), Some(view)) => drop(self.evaluator.view(view.expr, last)?),
                    (Site::Next, Some(last), _) => self.evaluator.successors(last, go_on)?,
                    (Site::Init, ..) => self.evaluator.initial(go_on)?,
                    _ => {}
                }
                return Ok(None);
            }
        };
        let holds = self.evaluator.holds(formula.expr, current, next)?;
        Ok(kind.filter(|_| !holds).map(|kind| self.violated(kind, Some(formula))))
    }

    /// Replays the trace, and adds it to the answer that `judge` then gives.
    fn with_trace(&mut self, states: &[State], judge: impl FnOnce(&mut Self) -> Result<Answer, Error>) -> Answer {
        let labels = match self.labels(states) {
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
        let mut answer = judge(self).unwrap_or_else(|error| self.failed(error));
        answer.trace = (!states.is_empty()).then(|| trace::itf(self.model, self.sources, states, &labels));
        answer
    }

    fn labels(&mut self, states: &[State]) -> Result<Option<Vec<Label>>, Error> {
        let label = |(at, state): (usize, &State)| match at.checked_sub(1) {
            None => self.evaluator.confirm_initial(state),
            Some(before) => self.evaluator.confirm_step(&states[before], state),
        };
        states.iter().enumerate().map(label).collect::<Result<Vec<_>, _>>().map(|labels| labels.into_iter().collect())
    }

    fn violated(&self, kind: ViolationKind, formula: Option<&Named>) -> Answer {
        let name = formula.map(|formula| formula.name.clone()).filter(|name| !name.is_empty());
        Answer::violated(Violation {
            kind,
            name,
            message: None,
            location: self.place(formula.map(|formula| formula.span)),
        })
    }

    fn place(&self, span: Option<Span>) -> Option<ravel_report::Location> {
        span.map(|span| location(self.sources, span))
    }

    fn failed(&self, error: Error) -> Answer {
        let answer = match error.kind {
            ErrorKind::Stopped(stop) => return Answer::stopped(stop, self.request),
            ErrorKind::Evaluation => Answer::new(Verdict::Error),
            ErrorKind::Limit => Answer::unknown(error.diagnostic.message.clone()),
            ErrorKind::Assertion(message) => {
                let location = self.place(error.diagnostic.span);
                Answer::violated(Violation {
                    kind: ViolationKind::Assertion,
                    name: None,
                    message: Some(message),
                    location,
                })
            }
        };
        Answer { diagnostics: alloc::vec![*error.diagnostic], ..answer }
    }
}
