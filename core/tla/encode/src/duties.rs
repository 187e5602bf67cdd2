//! The steps of a spec, and all that must not go wrong in a state or a step. They are those of an explicit search.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_resolve::{DefId, Named, VarId};

use crate::builder::Encoded;
use crate::evaluate::{Aim, Encoder, Env, State};
use crate::shape::Shape;
use crate::trouble::Trouble;

/// A formula is given by its place in the model's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obligation {
    Invariant(usize),
    InitialProperty(usize),
    ActionProperty(usize),
    Deadlock,
    /// There is no trouble. Where there is, the other duties mean nothing.
    Evaluation(Trouble),
    /// The variable stays within its shape, unless a constraint cuts the state off.
    Bound(VarId),
}

#[derive(Clone, Copy, Debug)]
pub struct Duty {
    pub obligation: Obligation,
    pub broken: Lit,
}

/// The way that some inputs choose, of the initial predicate or of the next-state action. They can choose any.
#[derive(Clone, Debug)]
pub struct Move {
    /// Whether they have chosen one. If not, the state means nothing.
    pub taken: Lit,
    pub to: State,
    /// Whether it is taken, and no constraint cuts it off.
    pub kept: Lit,
    /// The definitions that label ways, each with whether one of its ways is taken.
    pub actions: Vec<(DefId, Lit)>,
    /// They include the invariants of a state that is cut off, which is checked but not explored.
    pub duties: Vec<Duty>,
}

impl<'a> Encoder<'a> {
    /// From no state to an initial one, or else from this state to a successor. Without `shapes` there is no duty to stay
    /// within them.
    pub fn step(&mut self, from: Option<&State>, shapes: &[Shape]) -> Encoded<Move> {
        let (mut step, trouble) = self.apart(|this| {
            let mut step = this.choose_way(from)?;
            if step.taken != Lit::FALSE {
                this.under(&[step.taken], |this| this.arrive(from, &mut step, shapes))?;
            }
            Ok(step)
        })?;
        step.duties.insert(0, Duty { obligation: Obligation::Evaluation(trouble), broken: trouble.lit });
        step.duties.retain(|duty| duty.broken != Lit::FALSE);
        Ok(step)
    }

    fn choose_way(&mut self, from: Option<&State>) -> Encoded<Move> {
        let blank = self.blank();
        let (env, aim) = if from.is_some() {
            (Env::between(from, Some(&blank)), Aim::Step)
        } else {
            (Env::between(Some(&blank), None), Aim::Initial)
        };
        let mut step = Move { taken: Lit::FALSE, to: blank, kept: Lit::FALSE, actions: Vec::new(), duties: Vec::new() };
        let Some(behavior) = &self.model.behavior else { return Ok(step) };
        let formula = if from.is_some() { behavior.next.expr } else { behavior.init.expr };
        self.nested(Some(formula), |this| {
            let (ways, broken): (Vec<_>, Vec<_>) =
                this.ways(formula, &env, aim)?.into_iter().partition(|way| way.state.is_complete());
            broken.into_iter().for_each(|way| this.out.fail_if(way.guard));
            let choices: Vec<_> = this.out.choice(ways.len()).into_iter().zip(ways).collect();
            for (lit, way) in choices.iter().filter(|_| from.is_some()) {
                let Some(action) = way.action else { continue };
                let is_taken = this.out.aig.and(*lit, way.guard);
                match step.actions.iter_mut().find(|known| known.0 == action) {
                    Some(known) => known.1 = this.out.aig.or(known.1, is_taken),
                    None => step.actions.push((action, is_taken)),
                }
            }
            if !choices.is_empty() {
                let way = this.merge(&choices, true)?;
                (step.taken, step.to) = (way.guard, way.state);
            }
            Ok(step)
        })
    }

    fn arrive(&mut self, from: Option<&State>, step: &mut Move, shapes: &[Shape]) -> Encoded<()> {
        let (model, to) = (self.model, &step.to.clone());
        let (there, across) = (Env::between(Some(to), None), Env::between(from, Some(to)));
        let constraints = model.constraints.iter().map(|it| (it, &there));
        let constraints =
            constraints.chain(model.action_constraints.iter().filter(|_| from.is_some()).map(|it| (it, &across)));
        let mut is_within = Lit::TRUE;
        for (constraint, env) in constraints {
            is_within = self.and_then(is_within, |this| this.boolean(constraint.expr, env))?;
        }
        step.kept = self.out.aig.and(step.taken, is_within);
        let is_cut = self.out.aig.and(step.taken, !is_within);
        step.duties = self.duties(&model.invariants, Obligation::Invariant, is_cut, &there)?;
        step.duties.extend(match from {
            Some(_) => self.duties(&model.action_properties, Obligation::ActionProperty, step.taken, &across)?,
            None => self.duties(&model.initial_properties, Obligation::InitialProperty, step.taken, &there)?,
        });
        for (variable, shape) in (0..).map(VarId).zip(shapes) {
            let strays = self.strays(to, variable, shape)?;
            step.duties
                .push(Duty { obligation: Obligation::Bound(variable), broken: self.out.aig.and(step.kept, strays) });
        }
        Ok(())
    }

    fn duties(
        &mut self,
        formulas: &[Named],
        kind: fn(usize) -> Obligation,
        applies: Lit,
        env: &Env<'a>,
    ) -> Encoded<Vec<Duty>> {
        let duty = |(at, formula): (usize, &Named)| {
            Ok(Duty {
                obligation: kind(at),
                broken: self.and_then(applies, |this| Ok(!this.boolean(formula.expr, env)?))?,
            })
        };
        formulas.iter().enumerate().map(duty).collect()
    }

    /// Those of a state that is explored: the invariants, and a successor if the model asks for that.
    pub fn state_duties(&mut self, state: &State) -> Encoded<Vec<Duty>> {
        let (model, env) = (self.model, Env::between(Some(state), None));
        let (mut duties, trouble) = self.apart(|this| {
            let mut duties = this.duties(&model.invariants, Obligation::Invariant, Lit::TRUE, &env)?;
            if let Some(behavior) = model.behavior.as_ref().filter(|_| model.check_deadlock) {
                let is_enabled = this.has_way(behavior.next.expr, None, &env, true)?;
                duties.push(Duty { obligation: Obligation::Deadlock, broken: !is_enabled });
            }
            Ok(duties)
        })?;
        duties.insert(0, Duty { obligation: Obligation::Evaluation(trouble), broken: trouble.lit });
        duties.retain(|duty| duty.broken != Lit::FALSE);
        Ok(duties)
    }

    /// Whether a state meets the state constraints, as each one does that is explored. It is true where there is trouble.
    pub fn may_be_explored(&mut self, state: &State) -> Encoded<Lit> {
        let (model, env) = (self.model, Env::between(Some(state), None));
        let (holds, trouble) = self.apart(|this| {
            model
                .constraints
                .iter()
                .try_fold(Lit::TRUE, |all, it| this.and_then(all, |this| this.boolean(it.expr, &env)))
        })?;
        Ok(self.out.aig.or(holds, trouble.lit))
    }
}
