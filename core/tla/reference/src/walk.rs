//! The state of a search for ways: what remains of the present way, and the branches not yet tried.
//!
//! Both are lists on the heap, so neither long conjunctions nor large sets take any machine stack.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use ravel_tla_resolve::ExprId;

use crate::binders::Combinations;
use crate::scope::{Env, Scope};
use crate::states::{Slot, StateId, States};
use crate::steps::Steps;

#[derive(Clone)]
pub enum Task<'a> {
    /// The ways of the expression.
    Formula,
    /// The same, or only its truth once every variable has its value.
    Conjunct,
    /// The operands that remain of a `/\` or a `\/`.
    Conjuncts(&'a [ExprId]),
    Disjuncts(&'a [ExprId]),
    /// The body of a quantifier, for the combinations from an index on.
    Forall(Rc<Combinations<'a>>, u64, ExprId),
    Exists(Rc<Combinations<'a>>, u64, ExprId),
    /// Gives a variable each element from an index on.
    Assign(Slot, Rc<Steps>, u64),
    Unchanged,
    /// The ways of the expression that change this subscript.
    Changing(ExprId),
    Changed,
    /// The same, once it is known which variables stay open.
    ChangedInTheEnd,
}

#[derive(Clone)]
pub struct Goal<'a> {
    pub task: Task<'a>,
    pub expr: ExprId,
    pub env: Env,
}

impl<'a> Goal<'a> {
    pub fn with(&self, task: Task<'a>, expr: ExprId) -> Goal<'a> {
        Goal { task, expr, env: self.env.clone() }
    }
}

/// The goals that remain of a way. Branches share the tail.
#[derive(Clone, Default)]
pub struct Goals<'a>(Option<Rc<(Goal<'a>, Goals<'a>)>>);

impl<'a> Goals<'a> {
    pub fn push(&mut self, goal: Goal<'a>) {
        *self = Goals(Some(Rc::new((goal, core::mem::take(self)))));
    }

    fn pop(&mut self) -> Option<Goal<'a>> {
        let (goal, rest) = Rc::unwrap_or_clone(self.0.take()?);
        *self = rest;
        Some(goal)
    }
}

/// A loop, because a recursive action can leave very many goals.
impl Drop for Goals<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            self.release();
        }
    }
}

impl Goals<'_> {
    #[inline(never)]
    fn release(&mut self) {
        while let Some((_, mut tail)) = self.0.take().and_then(Rc::into_inner) {
            self.0 = tail.0.take();
        }
    }
}

/// Where a way has been, for its label and its errors.
#[derive(Clone, Default)]
pub struct Route {
    /// The body of the definition that names the way.
    pub action: Scope,
    /// Whether the way has passed a form that ends the search for a name.
    pub named: bool,
    /// The last alternative that it took.
    pub branch: Option<ExprId>,
    /// The last conjunct in the user's text that it came to, or else the body of the action.
    pub conjunct: Option<ExprId>,
    /// How many goals it has met.
    pub progress: usize,
}

/// A branch not yet tried, and all that is needed to go back to it.
struct Branch<'a> {
    goal: Goal<'a>,
    rest: Goals<'a>,
    last: Goals<'a>,
    route: Route,
    assigned: usize,
    states: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Values for the unprimed variables.
    Initial,
    /// Values for the primed variables.
    Step,
    /// Values for some of the primed variables, as ENABLED needs.
    Witness,
}

pub struct Walk<'a> {
    pub aim: Aim,
    pub rest: Goals<'a>,
    /// Goals that wait until all others are met.
    pub last: Goals<'a>,
    pub route: Route,
    branches: Vec<Branch<'a>>,
    pub assigned: Vec<(StateId, Slot)>,
}

impl<'a> Walk<'a> {
    pub fn new(formula: ExprId, env: &Env, aim: Aim, states: &States) -> Box<Self> {
        Self::towards(Goal { task: Task::Formula, expr: formula, env: env.clone() }, aim, states)
    }

    pub fn towards(goal: Goal<'a>, aim: Aim, states: &States) -> Box<Self> {
        let mut walk = Walk {
            aim,
            rest: Goals::default(),
            last: Goals::default(),
            route: Route::default(),
            branches: Vec::new(),
            assigned: Vec::new(),
        };
        walk.branch(goal, states);
        Box::new(walk)
    }

    pub fn target(&self, env: &Env) -> StateId {
        if self.aim == Aim::Initial { env.current } else { env.next }
    }

    pub fn branch(&mut self, goal: Goal<'a>, states: &States) {
        let (rest, last, route) = (self.rest.clone(), self.last.clone(), self.route.clone());
        self.branches.push(Branch { goal, rest, last, route, assigned: self.assigned.len(), states: states.height() });
    }

    pub fn proceed(&mut self) -> Option<Goal<'a>> {
        self.route.progress += 1;
        self.rest.pop().or_else(|| self.last.pop())
    }

    pub fn backtrack(&mut self, states: &mut States) -> Option<Goal<'a>> {
        let branch = self.branches.pop()?;
        for (state, slot) in self.assigned.drain(branch.assigned..) {
            states.unassign(state, slot);
        }
        states.truncate(branch.states);
        (self.rest, self.last, self.route) = (branch.rest, branch.last, branch.route);
        Some(branch.goal)
    }
}
