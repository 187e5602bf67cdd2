//! No counterexample is shown until the reference evaluator has found the same.

use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_base::Stop;
use ravel_tla_encode::Shape;
use ravel_tla_reference::{Error, ErrorKind, Evaluator, Label, Value};
use ravel_tla_resolve::{Model, Named};

use super::conjuncts::Conjunct;
use super::table::{Claim, Column, Row, Witness};

type Given<'s> = Option<&'s [Value]>;

/// What the solver has found. Without `before`, it is about the initial states.
pub struct Suspicion {
    pub claim: Claim,
    pub before: Option<Vec<Value>>,
    pub after: Option<Vec<Value>>,
}

pub struct Referee<'a, 'b> {
    pub model: &'b Model,
    pub conjuncts: &'b [Conjunct],
    pub shapes: &'b [Shape],
    pub evaluator: &'b mut Evaluator<'a>,
}

fn is_fault(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Evaluation | ErrorKind::Assertion(_))
}

/// An error that is the spec's fault becomes a result.
fn caught<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match result {
        Err(error) if !is_fault(&error) => Err(error),
        result => Ok(result),
    }
}

impl Referee<'_, '_> {
    /// Nothing if the states do not break the claim.
    pub fn confirm(&mut self, suspicion: &Suspicion) -> Result<Option<Witness>, Stop> {
        self.witness(suspicion).or_else(|error| match error.kind {
            ErrorKind::Stopped(stop) => Err(stop),
            _ => Ok(None),
        })
    }

    fn witness(&mut self, suspicion: &Suspicion) -> Result<Option<Witness>, Error> {
        let (model, before, after) = (self.model, suspicion.before.as_deref(), suspicion.after.as_deref());
        let mut witness = Witness { before: suspicion.before.clone(), after: None, error: None };
        if before.is_some() {
            let truth = self.invariant(before)?;
            if caught(self.all(&model.constraints, before, None))? == Ok(false) {
                return Ok(None);
            } else if suspicion.claim == Claim::Defined {
                return Ok(truth.err().map(|error| Witness { error: Some(error), ..witness }));
            } else if truth != Ok(true) {
                return Ok(None);
            }
        }
        if suspicion.claim == Claim::NoError
            && let Err(error) = caught(self.explore(before))?
        {
            return Ok(Some(Witness { error: Some(error), ..witness }));
        }
        if let Some(after) = after {
            let column = if let Claim::Keeps(_, column) = suspicion.claim { Some(column) } else { None };
            let Some(label) = self.label(before, after, column)? else { return Ok(None) };
            witness.after = Some((label, after.into()));
        }
        Ok(match caught(self.is_met(suspicion.claim, before, after))? {
            Ok(is_met) => (!is_met).then_some(witness),
            Err(error) => Some(Witness { error: Some(error), ..witness }),
        })
    }

    /// False if any conjunct is. Otherwise it has the first of their errors, if they have one.
    fn invariant(&mut self, state: Given) -> Result<Result<bool, Error>, Error> {
        let mut truth = Ok(true);
        for conjunct in self.conjuncts {
            match caught(self.evaluator.holds(conjunct.expr, state, None))? {
                Ok(false) => return Ok(Ok(false)),
                own => truth = truth.and(own),
            }
        }
        Ok(truth)
    }

    fn all(&mut self, formulas: &[Named], current: Given, next: Given) -> Result<bool, Error> {
        formulas.iter().try_fold(true, |all, formula| Ok(all && self.evaluator.holds(formula.expr, current, next)?))
    }

    fn each(&mut self, formulas: &[Named], current: Given, next: Given) -> Result<(), Error> {
        formulas.iter().try_for_each(|formula| self.evaluator.holds(formula.expr, current, next).map(drop))
    }

    fn is_kept(&mut self, before: Given, after: Given) -> Result<bool, Error> {
        let model = self.model;
        Ok(self.all(&model.constraints, after, None)?
            && (before.is_none() || self.all(&model.action_constraints, before, after)?))
    }

    /// Evaluates the invariants of a state, and all the ways from it.
    fn explore(&mut self, state: Given) -> Result<(), Error> {
        if state.is_some() {
            self.each(&self.model.invariants, state, None)?;
        }
        self.evaluator.states_after(state, &mut |_| Continue(()))
    }

    /// That of a way from one state to the other, within the column.
    fn label(&mut self, before: Given, after: &[Value], column: Option<Column>) -> Result<Option<Label>, Error> {
        let (model, mut found) = (self.model, None);
        let wanted = match column {
            Some(Column::Action(def)) => Some((&model.spec[def].name, model.spec[def].span)),
            Some(Column::Rest) => model.behavior.as_ref().map(|behavior| (&behavior.next.name, behavior.next.span)),
            Some(Column::Init) | None => None,
        };
        self.evaluator.ways_to(before, after, &mut |_, label| {
            found = wanted.is_none_or(|wanted| wanted == (&label.name, label.span)).then_some(label);
            if found.is_some() { Break(()) } else { Continue(()) }
        })?;
        Ok(found)
    }

    fn is_met(&mut self, claim: Claim, before: Given, after: Given) -> Result<bool, Error> {
        let model = self.model;
        match claim {
            Claim::Keeps(..) if !self.is_kept(before, after)? => Ok(true),
            Claim::Keeps(Row::Conjunct(at), _) => self.evaluator.holds(self.conjuncts[at].expr, after, None),
            Claim::Keeps(Row::Bound(variable), _) => {
                let at = variable.0 as usize;
                Ok(after.is_none_or(|after| self.shapes[at].contains(&after[at])))
            }
            Claim::Invariant(at) => self.evaluator.holds(model.invariants[at].expr, after.or(before), None),
            Claim::InitialProperty(at) => self.evaluator.holds(model.initial_properties[at].expr, after, None),
            Claim::ActionProperty(at) => self.evaluator.holds(model.action_properties[at].expr, before, after),
            Claim::NoDeadlock => {
                let mut moves = false;
                self.evaluator.states_after(before, &mut |_| {
                    moves = true;
                    Break(())
                })?;
                Ok(moves)
            }
            Claim::NoError if after.is_some() => {
                if !self.is_kept(before, after)? {
                    self.each(&model.invariants, after, None)?;
                }
                match before {
                    Some(_) => self.each(&model.action_properties, before, after)?,
                    None => self.each(&model.initial_properties, after, None)?,
                }
                Ok(true)
            }
            Claim::NoError | Claim::Defined => Ok(true),
        }
    }
}
