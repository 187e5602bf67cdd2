//! Questions about the parts of a formula along a given trace, from which a counterexample is explained.

use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, ExprId, LocalId};

use crate::binders::Combinations;
use crate::explain::explain;
use crate::problem::{Fallible, Fault, Problem};
use crate::scope::{Binding, Env, Scope};
use crate::states::StateId;
use crate::temporal::{Lasso, stateless};
use crate::walk::{Aim, Walk};
use crate::{Error, Evaluator, Value};

/// An expression with all that gives it a value: what its names stand for, and its states. It belongs to one [`Probe`].
#[derive(Clone)]
pub struct Part {
    pub expr: ExprId,
    env: Env,
}

/// One thing that an evaluation passed on its way to a part.
pub enum Passage {
    Call(DefId, Part),
    Bound(Vec<(LocalId, Value)>),
}

impl Part {
    /// A closed expression, in no state.
    pub fn closed(expr: ExprId) -> Part {
        Part { expr, env: stateless(&Scope::default()) }
    }

    /// Another expression in the same scope and states.
    pub fn beside(&self, expr: ExprId) -> Part {
        Part { expr, env: self.env.clone() }
    }

    pub fn primed(&self) -> Part {
        Part { expr: self.expr, env: self.env.primed() }
    }

    /// The value that a quantifier has given to a name.
    pub fn bound(&self, local: LocalId) -> Option<&Value> {
        match self.env.scope.local(local)? {
            Binding::Value(value) => Some(value),
            Binding::Argument(_) => None,
        }
    }

    /// The calls and the bindings that led here, innermost first.
    pub fn passages(&self) -> impl Iterator<Item = Passage> {
        self.env.scope.trail().map(|(call, locals)| match call {
            Some(call) => Passage::Call(call.def, Part { expr: call.site, env: self.env.within(call.caller.clone()) }),
            None => {
                let value = |(local, binding): &(LocalId, Binding)| match binding {
                    Binding::Value(value) => Some((*local, value.clone())),
                    Binding::Argument(_) => None,
                };
                Passage::Bound(locals.iter().filter_map(value).collect())
            }
        })
    }
}

/// Why a part has no value.
pub struct Failure {
    fault: Fault,
    asked: Part,
}

impl Failure {
    /// The innermost expression that failed, in the states of the part that was asked about.
    pub fn part(&self) -> Part {
        match &self.fault.0.place {
            Some((expr, scope)) => Part { expr: *expr, env: self.asked.env.within(scope.clone()) },
            None => self.asked.clone(),
        }
    }

    pub fn is_temporal(&self) -> bool {
        matches!(self.fault.0.problem, Problem::Temporal)
    }
}

/// The values that the bounds of a quantifier can take.
pub struct Cases<'a> {
    all: Combinations<'a>,
    body: Part,
}

impl Cases<'_> {
    /// How many indices there are. Some may have no case.
    pub fn indices(&self) -> u64 {
        self.all.len()
    }
}

pub struct Probe<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    lasso: Lasso,
}

impl<'e, 'a> Probe<'e, 'a> {
    /// A trace that has no loop is taken to stutter in its last state.
    pub fn new(evaluator: &'e mut Evaluator<'a>, states: &[Vec<Value>], loop_start: Option<usize>) -> Self {
        evaluator.guard.start();
        evaluator.states.reset(evaluator.spec.variables.len());
        let last = states.len().saturating_sub(1);
        let states = states.iter().map(|state| evaluator.states.given(Some(state))).collect();
        Probe { evaluator, lasso: Lasso { states, loop_start: loop_start.unwrap_or(last).min(last) } }
    }

    /// The part in these states of the trace.
    pub fn place(&self, part: &Part, current: Option<usize>, next: Option<usize>) -> Part {
        let state = |at: Option<usize>| at.and_then(|at| self.lasso.states.get(at)).copied().unwrap_or(StateId::ABSENT);
        Part { expr: part.expr, env: part.env.between(state(current), state(next)) }
    }

    /// Which state of the trace the part's unprimed variables read.
    pub fn position(&self, part: &Part) -> Option<usize> {
        part.env.current.after(*self.lasso.states.first()?).filter(|&at| at < self.lasso.states.len())
    }

    fn ask<T>(&mut self, part: &Part, work: impl FnOnce(&mut Evaluator<'a>) -> Fallible<T>) -> Result<T, Failure> {
        self.evaluator.context.level = self.position(part).map_or(0, |at| at as u64 + 1);
        work(self.evaluator).map_err(|fault| Failure { fault, asked: part.clone() })
    }

    pub fn error(&self, failure: Failure) -> Error {
        explain(self.evaluator.spec, self.evaluator.sources, failure.fault, failure.asked.expr)
    }

    /// A set is listed if it can be.
    pub fn value(&mut self, part: &Part) -> Result<Value, Failure> {
        self.ask(part, |it| it.settled(part.expr, &part.env))
    }

    /// A set keeps the form in which it is written, such as `[S -> T]`.
    pub fn form(&mut self, part: &Part) -> Result<Value, Failure> {
        self.ask(part, |it| it.eval(part.expr, &part.env))
    }

    pub fn holds(&mut self, part: &Part) -> Result<bool, Failure> {
        self.ask(part, |it| it.boolean(part.expr, &part.env))
    }

    pub fn contains(&mut self, set: &Value, element: &Value) -> Option<bool> {
        self.evaluator.contains(set, element).ok()
    }

    /// Those of the ascending `positions` from which on a temporal formula holds.
    pub fn holding(&mut self, part: &Part, positions: &[usize]) -> Result<Vec<usize>, Failure> {
        let positions: Vec<_> = positions.iter().copied().filter(|&at| at < self.lasso.states.len()).collect();
        let found = self.evaluator.satisfying(part.expr, &part.env.scope, &positions, &self.lasso);
        found.map_err(|fault| Failure { fault, asked: part.clone() })
    }

    /// What a call, an argument, a LET or a substituted variable stands for.
    pub fn unfold(&mut self, part: &Part) -> Option<Part> {
        let Part { mut expr, mut env } = part.clone();
        self.evaluator.unfold(&mut expr, &mut env).ok()?.then_some(Part { expr, env })
    }

    pub fn cases(&mut self, binder: &Part) -> Option<Cases<'a>> {
        let (bounds, body) = self.evaluator.spec[binder.expr].kind.binder()?;
        let all = self.ask(binder, |it| it.combinations(bounds, &binder.env)).ok()?;
        Some(Cases { all, body: binder.beside(body) })
    }

    /// The body of the quantifier, with its names bound.
    pub fn case(&mut self, Cases { all, body }: &Cases, index: u64) -> Result<Option<Part>, Failure> {
        Ok(self.ask(body, |it| it.combination(all, index, &body.env))?.map(|env| Part { expr: body.expr, env }))
    }

    /// Goes through the ways of an action, or of an initial predicate if the part is in no state, until `enough` says
    /// so. That is told whether the way changes a variable. A failure's part reads the state that was being made.
    pub fn ways(&mut self, part: &Part, enough: &mut dyn FnMut(bool) -> bool) -> Result<bool, Failure> {
        let (from, height) = (part.env.current, self.evaluator.states.height());
        let to = self.evaluator.states.blank(from != StateId::ABSENT, None);
        let (aim, env) = match from {
            StateId::ABSENT => (Aim::Initial, part.env.between(to, StateId::ABSENT)),
            _ => (Aim::Step, part.env.between(from, to)),
        };
        let part = Part { expr: part.expr, env };
        let found = self.ask(&part, |it| {
            let mut walk = Walk::new(part.expr, &part.env, aim, &it.states);
            while it.next_way(&mut walk)? {
                if enough(it.states[to].values != it.states[from].values) {
                    return Ok(true);
                }
            }
            Ok(false)
        })?;
        self.evaluator.states.truncate(height);
        Ok(found)
    }
}
