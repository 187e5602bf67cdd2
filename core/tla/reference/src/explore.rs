//! A plain breadth-first search over whole states, to compare the real one with.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::successors;
use core::ops::ControlFlow;

use ravel_base::{Meter, Sources};
use ravel_tla_resolve::{Model, Named};

use crate::{Error, Evaluator, Label, Value};

/// A violation carries the name of the formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Says nothing of temporal properties or postconditions.
    Holds,
    Assumption(String),
    Invariant(String),
    InitialProperty(String),
    ActionProperty(String),
    Deadlock,
    Failed(Error),
}

#[derive(Clone, Debug)]
pub struct Exploration {
    pub outcome: Outcome,
    /// Ends with the state that was being checked, or else with the one whose successors were being computed.
    pub trace: Vec<(Vec<Value>, Label)>,
    pub distinct: u64,
    pub generated: u64,
    pub depth: u64,
}

struct Found {
    state: Vec<Value>,
    label: Label,
    parent: Option<usize>,
    depth: u64,
}

struct Search<'a> {
    model: &'a Model,
    checker: Evaluator<'a>,
    /// In the order of their discovery, which makes this the queue as well.
    found: Vec<Found>,
    seen: BTreeSet<Vec<Value>>,
    generated: u64,
    trace: Vec<(Vec<Value>, Label)>,
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Outcome {
        Outcome::Failed(error)
    }
}

/// Checks the assumptions and the safety properties of a model. SYMMETRY is ignored.
pub fn explore(model: &Model, sources: &Sources, meter: Arc<Meter>) -> Exploration {
    let checker = Evaluator::new(model, sources, meter.clone());
    let mut search =
        Search { model, checker, found: Vec::new(), seen: BTreeSet::new(), generated: 0, trace: Vec::new() };
    let outcome = search.run(&mut Evaluator::new(model, sources, meter)).err().unwrap_or(Outcome::Holds);
    let depth = search.found.last().map_or(0, |last| last.depth);
    Exploration {
        outcome,
        trace: search.trace,
        distinct: search.found.len() as u64,
        generated: search.generated,
        depth,
    }
}

impl Search<'_> {
    fn run(&mut self, generator: &mut Evaluator) -> Result<(), Outcome> {
        if let Some(name) = first_false(&mut self.checker, &self.model.assumptions, None, None)? {
            return Err(Outcome::Assumption(name));
        }
        self.expand(generator, None)?;
        let mut next = 0;
        while next < self.found.len() {
            let before = self.generated;
            self.expand(generator, Some(next))?;
            if self.generated == before && self.model.check_deadlock {
                self.trace = self.path(Some(next));
                return Err(Outcome::Deadlock);
            }
            next += 1;
        }
        Ok(())
    }

    /// Checks the successors of a state, or else the initial states.
    fn expand(&mut self, generator: &mut Evaluator, parent: Option<usize>) -> Result<(), Outcome> {
        let from = parent.map(|parent| self.found[parent].state.clone());
        let (mut ended, mut last) = (Ok(()), None);
        let mut visit = |state: Vec<Value>, label: Label| {
            ended = self.check(parent, &state, &label);
            last = ended.is_err().then_some((state, label));
            if ended.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let generated = match from {
            Some(from) => generator.successors(&from, &mut visit),
            None => generator.initial(&mut visit),
        };
        ended.and(generated.map_err(Outcome::from)).inspect_err(|_| {
            self.trace = self.path(parent);
            self.trace.extend(last);
        })
    }

    fn check(&mut self, parent: Option<usize>, state: &[Value], label: &Label) -> Result<(), Outcome> {
        let (model, checker) = (self.model, &mut self.checker);
        self.generated += 1;
        let from = parent.map(|parent| self.found[parent].state.clone());
        let (from, to) = (from.as_deref(), Some(state));
        let within = first_false(checker, &model.constraints, to, None)?.is_none()
            && (from.is_none() || first_false(checker, &model.action_constraints, from, to)?.is_none());
        let mut new = true;
        if within {
            new = self.seen.insert(match &model.view {
                Some(view) => Vec::from([checker.view(view.expr, state)?]),
                None => state.to_vec(),
            });
            if new {
                let depth = parent.map_or(1, |parent| self.found[parent].depth + 1);
                self.found.push(Found { state: state.to_vec(), label: label.clone(), parent, depth });
            }
        }
        if new && let Some(name) = first_false(checker, &model.invariants, to, None)? {
            return Err(Outcome::Invariant(name));
        }
        let broken = match from {
            Some(_) => first_false(checker, &model.action_properties, from, to)?.map(Outcome::ActionProperty),
            None if new => first_false(checker, &model.initial_properties, to, None)?.map(Outcome::InitialProperty),
            None => None,
        };
        broken.map_or(Ok(()), Err)
    }

    fn path(&self, last: Option<usize>) -> Vec<(Vec<Value>, Label)> {
        let backwards = successors(last, |&index| self.found[index].parent).map(|index| &self.found[index]);
        let mut path: Vec<_> = backwards.map(|found| (found.state.clone(), found.label.clone())).collect();
        path.reverse();
        path
    }
}

fn first_false(
    checker: &mut Evaluator,
    formulas: &[Named],
    current: Option<&[Value]>,
    next: Option<&[Value]>,
) -> Result<Option<String>, Error> {
    for formula in formulas {
        if !checker.holds(formula.expr, current, next)? {
            return Ok(Some(formula.name.clone()));
        }
    }
    Ok(None)
}
