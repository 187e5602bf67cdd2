//! The truth of a temporal formula on a behavior that ends in a loop, straight from the definitions.
//!
//! Such a behavior has one suffix for each of its positions. A formula is evaluated at all the positions that matter
//! at once, so each of its parts is visited once.

use alloc::vec::Vec;

use ravel_base::CompactSort;
use ravel_tla_resolve::{Bound, Builtin, ExprId, ExprKind};

use crate::explain::explain;
use crate::problem::{Fallible, Problem};
use crate::scope::{Env, Scope};
use crate::states::StateId;
use crate::{Error, Evaluator, Value};

pub(crate) struct Lasso {
    pub states: Vec<StateId>,
    pub loop_start: usize,
}

impl Lasso {
    /// The step that leaves a position.
    fn step(&self, position: usize, scope: &Scope) -> Env {
        let next = self.states.get(position + 1).unwrap_or(&self.states[self.loop_start]);
        Env { scope: scope.clone(), current: self.states[position], next: *next }
    }

    /// The positions that come at or after any of these.
    fn onward(&self, positions: &[usize]) -> Positions {
        positions.first().map_or(Vec::new(), |&first| (first.min(self.loop_start)..self.states.len()).collect())
    }

    /// Those of `positions` at or after which one of `targets` comes.
    fn reaching(&self, positions: &[usize], targets: &[usize]) -> Positions {
        let reaches = |position: &usize| targets.last().is_some_and(|&last| last >= self.loop_start.min(*position));
        positions.iter().copied().filter(reaches).collect()
    }
}

/// In ascending order.
type Positions = Vec<usize>;

fn without(positions: &[usize], others: &[usize]) -> Positions {
    positions.iter().copied().filter(|position| others.binary_search(position).is_err()).collect()
}

pub(crate) fn stateless(scope: &Scope) -> Env {
    Env { scope: scope.clone(), current: StateId::ABSENT, next: StateId::ABSENT }
}

impl<'a> Evaluator<'a> {
    /// Whether a closed formula holds of the behavior that goes through `states`, and then repeats
    /// `states[loop_start..]` for ever. That part must not be empty.
    pub fn holds_on_lasso(&mut self, expr: ExprId, states: &[Vec<Value>], loop_start: usize) -> Result<bool, Error> {
        assert!(loop_start < states.len(), "a lasso has a loop");
        self.guard.start();
        self.states.reset(self.spec.variables.len());
        let lasso = Lasso { states: states.iter().map(|state| self.states.given(Some(state))).collect(), loop_start };
        match self.satisfying(expr, &Scope::default(), &[0], &lasso) {
            Ok(positions) => Ok(!positions.is_empty()),
            Err(fault) => Err(explain(self.spec, self.sources, fault, expr)),
        }
    }

    /// Those of the positions `at` where `expr` holds. It counts as an action until it proves to be temporal.
    pub(crate) fn satisfying(
        &mut self,
        expr: ExprId,
        scope: &Scope,
        at: &[usize],
        lasso: &Lasso,
    ) -> Fallible<Positions> {
        let mut found = Vec::new();
        for (index, &position) in at.iter().enumerate() {
            match self.boolean(expr, &lasso.step(position, scope)) {
                Err(fault) if matches!(fault.0.problem, Problem::Temporal) => {
                    let (expr, env) = self.unfolded(expr, stateless(scope))?;
                    let rest = self.nested(|this| this.temporal(expr, &env.scope, &at[index..], lasso));
                    found.extend(rest.map_err(|fault| fault.at(expr, &env.scope))?);
                    break;
                }
                truth => found.extend(truth?.then_some(position)),
            }
        }
        Ok(found)
    }

    fn falsifying(&mut self, expr: ExprId, scope: &Scope, at: &[usize], lasso: &Lasso) -> Fallible<Positions> {
        Ok(without(at, &self.satisfying(expr, scope, at, lasso)?))
    }

    fn temporal(&mut self, expr: ExprId, scope: &Scope, at: &[usize], lasso: &Lasso) -> Fallible<Positions> {
        match &self.spec[expr].kind {
            ExprKind::Builtin(op, args) => self.temporal_operator(*op, args, expr, scope, at, lasso),
            ExprKind::If(test, yes, no) => self.by_cases(&[(*test, *yes)], Some(*no), scope, at, lasso),
            ExprKind::Case { arms, other } => self.by_cases(arms, *other, scope, at, lasso),
            ExprKind::Forall(bounds, body) => Ok(without(at, &self.witnessed(false, bounds, *body, scope, at, lasso)?)),
            ExprKind::Exists(bounds, body) => self.witnessed(true, bounds, *body, scope, at, lasso),
            _ => Err(Problem::Unsupported.into()),
        }
    }

    fn temporal_operator(
        &mut self,
        op: Builtin,
        args: &[ExprId],
        expr: ExprId,
        scope: &Scope,
        at: &[usize],
        lasso: &Lasso,
    ) -> Fallible<Positions> {
        Ok(match op {
            Builtin::Not => self.falsifying(args[0], scope, at, lasso)?,
            Builtin::And => args.iter().try_fold(at.to_vec(), |at, &arg| self.satisfying(arg, scope, &at, lasso))?,
            Builtin::Or => {
                without(at, &args.iter().try_fold(at.to_vec(), |at, &arg| self.falsifying(arg, scope, &at, lasso))?)
            }
            Builtin::Implies => {
                let premise = self.satisfying(args[0], scope, at, lasso)?;
                without(at, &self.falsifying(args[1], scope, &premise, lasso)?)
            }
            Builtin::Equivalent => {
                let left = self.satisfying(args[0], scope, at, lasso)?;
                let right = self.satisfying(args[1], scope, at, lasso)?;
                without(&without(at, &without(&left, &right)), &without(&right, &left))
            }
            Builtin::Eventually => lasso.reaching(at, &self.satisfying(args[0], scope, &lasso.onward(at), lasso)?),
            Builtin::Always => {
                without(at, &lasso.reaching(at, &self.falsifying(args[0], scope, &lasso.onward(at), lasso)?))
            }
            Builtin::LeadsTo => {
                let causes = self.satisfying(args[0], scope, &lasso.onward(at), lasso)?;
                let effects = self.satisfying(args[1], scope, &lasso.onward(&causes), lasso)?;
                let unanswered = without(&causes, &lasso.reaching(&causes, &effects));
                without(at, &lasso.reaching(at, &unanswered))
            }
            Builtin::WeakFairness | Builtin::StrongFairness => {
                if self.is_fair(op, args, expr, scope, lasso)? {
                    at.to_vec()
                } else {
                    Vec::new()
                }
            }
            _ => return Err(Problem::Unsupported.into()),
        })
    }

    /// Only the loop matters to fairness.
    fn is_fair(&mut self, op: Builtin, args: &[ExprId], expr: ExprId, scope: &Scope, lasso: &Lasso) -> Fallible<bool> {
        let (action, subscript) = (args[0], args[1]);
        let (mut always, mut ever) = (true, false);
        for position in lasso.loop_start..lasso.states.len() {
            let step = lasso.step(position, scope);
            let enabled = self.can_change(expr, action, subscript, &step)?;
            if enabled && !self.unchanged(subscript, &step)? && self.boolean(action, &step)? {
                return Ok(true);
            }
            (always, ever) = (always && enabled, ever || enabled);
        }
        Ok(if op == Builtin::WeakFairness { !always } else { !ever })
    }

    fn by_cases(
        &mut self,
        arms: &[(ExprId, ExprId)],
        other: Option<ExprId>,
        scope: &Scope,
        at: &[usize],
        lasso: &Lasso,
    ) -> Fallible<Positions> {
        let (mut open, mut found) = (at.to_vec(), Vec::new());
        for &(test, arm) in arms {
            let chosen = self.satisfying(test, scope, &open, lasso)?;
            found.extend(self.satisfying(arm, scope, &chosen, lasso)?);
            open = without(&open, &chosen);
        }
        if !open.is_empty() {
            found.extend(self.satisfying(other.ok_or(Problem::NoCase)?, scope, &open, lasso)?);
        }
        found.compact_sort();
        Ok(found)
    }

    /// The positions where `body` has this `truth` for some combination of the bounds.
    fn witnessed(
        &mut self,
        truth: bool,
        bounds: &'a [Bound],
        body: ExprId,
        scope: &Scope,
        at: &[usize],
        lasso: &Lasso,
    ) -> Fallible<Positions> {
        // Constant sets serve all positions at once.
        let constant = self.combinations(bounds, &stateless(scope)).is_ok();
        let mut found = Vec::new();
        for group in at.chunks(if constant { at.len() } else { 1 }) {
            let env = lasso.step(group[0], scope);
            let all = self.combinations(bounds, &env)?;
            let (mut open, mut index) = (group.to_vec(), 0);
            while index < all.len() && !open.is_empty() {
                if let Some(inner) = self.combination(&all, index, &env)? {
                    let holds = self.satisfying(body, &inner.scope, &open, lasso)?;
                    open = if truth { without(&open, &holds) } else { holds };
                }
                index += 1;
            }
            found.extend(without(group, &open));
        }
        Ok(found)
    }
}
