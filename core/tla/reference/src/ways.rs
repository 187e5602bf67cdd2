//! The ways to satisfy an initial predicate or an action, found by backtracking.

use alloc::rc::Rc;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, DefKind, ExprId, ExprKind};

use crate::calls::is_name;
use crate::memory::Reads;
use crate::outermost::Outermost;
use crate::problem::{Fallible, Fault, Problem};
use crate::scope::Env;
use crate::states::{Slot, StateId};
use crate::walk::{Aim, Goal, Route, Task, Walk};
use crate::{Evaluator, Symbolic, Value};

/// How a goal ended. It is changed in place, and only if it leads to another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    Pursue,
    Met,
    Failed,
}

impl<'a> Goal<'a> {
    #[inline]
    fn turn(&mut self, task: Task<'a>, expr: ExprId) -> Then {
        (self.task, self.expr) = (task, expr);
        Then::Pursue
    }

    fn turn_in(&mut self, env: Env, task: Task<'a>, expr: ExprId) -> Then {
        self.env = env;
        self.turn(task, expr)
    }
}

impl<'a> Evaluator<'a> {
    /// Goes on to the next way, whose assignments are then in the states. False if there is none.
    pub(crate) fn next_way(&mut self, walk: &mut Walk<'a>) -> Fallible<bool> {
        let mut then = Then::Failed;
        loop {
            let next = if then == Then::Met { walk.proceed() } else { walk.backtrack(&mut self.states) };
            let Some(mut goal) = next else { return Ok(then == Then::Met) };
            then = self.nested(|this| this.pursue_to_end(&mut goal, walk)).map_err(|fault| blame(fault, &goal))?;
            if then == Then::Failed && walk.aim == Aim::Step && self.states.obstacles.is_some() {
                self.note_obstacle(&goal, &walk.route)?;
            }
        }
    }

    /// `ENABLED action`, or `action \cdot second` as a predicate.
    pub(crate) fn has_way(
        &mut self,
        binder: ExprId,
        action: ExprId,
        second: Option<ExprId>,
        env: &Env,
    ) -> Fallible<bool> {
        self.has_witness(binder, Task::Formula, action, second, env)
    }

    /// `ENABLED <<action>>_subscript`, for the WF or SF at `binder`.
    pub(crate) fn can_change(
        &mut self,
        binder: ExprId,
        action: ExprId,
        subscript: ExprId,
        env: &Env,
    ) -> Fallible<bool> {
        self.has_witness(binder, Task::Changing(subscript), action, None, env)
    }

    fn has_witness(
        &mut self,
        binder: ExprId,
        task: Task<'a>,
        action: ExprId,
        second: Option<ExprId>,
        env: &Env,
    ) -> Fallible<bool> {
        let (outer, height) = (self.reads, self.states.height());
        let bound = self.bound_state(binder, env);
        let goal = Goal { task, expr: action, env: env.between(env.current, bound) };
        let mut walk = Walk::towards(goal, Aim::Witness, &self.states);
        let found = self.nested(|this| {
            while this.next_way(&mut walk)? {
                match second {
                    Some(second) if !this.boolean(second, &env.between(bound, env.next))? => {}
                    _ => return Ok(true),
                }
            }
            Ok(false)
        });
        self.states.truncate(height);
        self.reads = Reads { current: true, next: outer.next || second.is_some() };
        found
    }

    fn pursue_to_end(&mut self, goal: &mut Goal<'a>, walk: &mut Walk<'a>) -> Fallible<Then> {
        loop {
            match self.pursue(goal, walk)? {
                Then::Pursue => {}
                end => return Ok(end),
            }
        }
    }

    fn pursue(&mut self, goal: &mut Goal<'a>, walk: &mut Walk<'a>) -> Fallible<Then> {
        let env = &goal.env;
        if matches!(goal.task, Task::Conjunct) && !self.sources[self.spec[goal.expr].span.file].built_in {
            walk.route.conjunct = Some(goal.expr);
        }
        Ok(match &goal.task {
            Task::Conjunct if self.states[walk.target(env)].open == 0 => test(self.boolean(goal.expr, env)?),
            Task::Conjunct | Task::Formula => self.formula(goal, walk)?,
            Task::Conjuncts([]) => Then::Met,
            Task::Conjuncts([first, rest @ ..]) => {
                walk.rest.push(goal.with(Task::Conjuncts(rest), goal.expr));
                goal.turn(Task::Conjunct, *first)
            }
            Task::Disjuncts([]) => Then::Failed,
            Task::Disjuncts([first, rest @ ..]) => {
                if !rest.is_empty() {
                    walk.branch(goal.with(Task::Disjuncts(rest), goal.expr), &self.states);
                }
                walk.route.branch = Some(*first);
                goal.turn(Task::Formula, *first)
            }
            Task::Forall(all, index, _) if *index == all.len() => Then::Met,
            Task::Forall(all, index, body) => {
                walk.rest.push(goal.with(Task::Forall(all.clone(), index + 1, *body), goal.expr));
                let (env, body) = (self.combination(all, *index, env)?, *body);
                env.map_or(Then::Met, |env| goal.turn_in(env, Task::Conjunct, body))
            }
            Task::Exists(all, index, _) if *index == all.len() => Then::Failed,
            Task::Exists(all, index, body) => {
                walk.branch(goal.with(Task::Exists(all.clone(), index + 1, *body), goal.expr), &self.states);
                let (env, body) = (self.combination(all, *index, env)?, *body);
                env.map_or(Then::Failed, |env| goal.turn_in(env, Task::Formula, body))
            }
            Task::Assign(_, steps, index) if *index == steps.len() => Then::Failed,
            Task::Assign(slot, steps, index) => {
                walk.branch(goal.with(Task::Assign(*slot, steps.clone(), index + 1), goal.expr), &self.states);
                match self.step(steps, *index)? {
                    Some(element) => self.assign(*slot, element, env, walk)?,
                    None => Then::Failed,
                }
            }
            Task::Unchanged => self.keep_unchanged(goal, walk)?,
            Task::Changing(subscript) => {
                walk.rest.push(goal.with(Task::Changed, *subscript));
                goal.turn(Task::Formula, goal.expr)
            }
            Task::Changed if walk.aim == Aim::Witness && self.has_open_part(goal.expr, env)? => {
                walk.last.push(goal.with(Task::ChangedInTheEnd, goal.expr));
                Then::Met
            }
            Task::ChangedInTheEnd if self.has_open_part(goal.expr, env)? => Then::Met,
            Task::Changed | Task::ChangedInTheEnd => test(!self.unchanged(goal.expr, env)?),
        })
    }

    #[inline(never)]
    fn formula(&mut self, goal: &mut Goal<'a>, walk: &mut Walk<'a>) -> Fallible<Then> {
        let spec = self.spec;
        let kind = &spec[goal.expr].kind;
        if is_name(kind) && self.unfold(&mut goal.expr, &mut goal.env)? {
            if let ExprKind::Call(def, _) = kind
                && !walk.route.named
                && spec[*def].kind != DefKind::Hidden
                && !self.sources[spec[*def].span.file].built_in
            {
                walk.route = Route { action: goal.env.scope.clone(), conjunct: Some(goal.expr), ..Route::default() };
            }
            return Ok(goal.turn(Task::Formula, goal.expr));
        }
        walk.route.named |= !matches!(kind, ExprKind::Builtin(Builtin::Or, _) | ExprKind::Exists(..));
        let env = &goal.env;
        let arm = match kind {
            ExprKind::If(condition, yes, no) => *if self.boolean(*condition, env)? { yes } else { no },
            ExprKind::Case { arms, other } => self.arm(arms, *other, env)?,
            ExprKind::Forall(bounds, body) | ExprKind::Exists(bounds, body) => {
                let task = if matches!(kind, ExprKind::Forall(..)) { Task::Forall } else { Task::Exists };
                let all = Rc::new(self.combinations(bounds, env)?);
                return Ok(goal.turn(task(all, 0, *body), goal.expr));
            }
            ExprKind::Builtin(op, args) => return self.connective(*op, args, goal, walk),
            _ => return Ok(test(self.boolean(goal.expr, env)?)),
        };
        walk.route.branch = Some(arm);
        Ok(goal.turn(Task::Formula, arm))
    }

    fn connective(
        &mut self,
        op: Builtin,
        args: &'a [ExprId],
        goal: &mut Goal<'a>,
        walk: &mut Walk<'a>,
    ) -> Fallible<Then> {
        let env = &goal.env;
        Ok(match op {
            Builtin::And => goal.turn(Task::Conjuncts(args), goal.expr),
            Builtin::Or => goal.turn(Task::Disjuncts(args), goal.expr),
            Builtin::Implies if self.boolean(args[0], env)? => goal.turn(Task::Formula, args[1]),
            Builtin::Implies => Then::Met,
            Builtin::Unchanged if walk.aim != Aim::Initial => goal.turn(Task::Unchanged, args[0]),
            Builtin::Square if walk.aim != Aim::Initial => {
                walk.branch(goal.with(Task::Unchanged, args[1]), &self.states);
                goal.turn(Task::Formula, args[0])
            }
            Builtin::Angle if walk.aim != Aim::Initial => goal.turn(Task::Changing(args[1]), args[0]),
            Builtin::Compose if walk.aim != Aim::Initial => {
                let middle = self.bound_state(goal.expr, env);
                walk.rest.push(Goal { task: Task::Conjunct, expr: args[1], env: env.between(middle, env.next) });
                goal.turn_in(env.between(env.current, middle), Task::Formula, args[0])
            }
            Builtin::Apply => self.applied_formula(args, goal)?,
            Builtin::Equal | Builtin::In | Builtin::SubsetEq
                if let Some(slot) = self.open_variable(args[0], env, walk.target(env))? =>
            {
                self.assignment(op, slot, args[1], goal, walk)?
            }
            _ => test(self.boolean(goal.expr, env)?),
        })
    }

    /// `f[a]` is a test, unless it needs a variable that has no value yet. Then it has the ways of the function's body.
    #[inline(never)]
    fn applied_formula(&mut self, args: &[ExprId], goal: &mut Goal<'a>) -> Fallible<Then> {
        match self.boolean(goal.expr, &goal.env) {
            Err(fault) if matches!(fault.0.problem, Problem::Unassigned { .. }) => {
                match self.entry_of(args[0], args[1], &goal.env)? {
                    Outermost::Pending(body) => Ok(goal.turn_in(body.env, Task::Formula, body.expr)),
                    Outermost::Value(_) => Err(fault),
                }
            }
            result => result.map(test),
        }
    }

    /// `x' = right`, `x' \in right` or `x' \subseteq right`, where `x'` has no value yet.
    #[inline(never)]
    fn assignment(
        &mut self,
        op: Builtin,
        slot: Slot,
        right: ExprId,
        goal: &mut Goal<'a>,
        walk: &mut Walk<'a>,
    ) -> Fallible<Then> {
        let env = &goal.env;
        if op == Builtin::Equal {
            let value = self.settled(right, env)?;
            return self.assign(slot, value, env, walk);
        }
        let set = self.set(right, env)?;
        let set = if op == Builtin::In { set } else { Value::symbolic(Symbolic::Powerset, Vec::from([set])) };
        let Some(wanted) = self.states.wanted(walk.target(env), slot).cloned() else {
            let steps = self.steps(&set).map_err(|fault| fault.at(right, &env.scope))?;
            return Ok(goal.turn(Task::Assign(slot, Rc::new(steps), 0), goal.expr));
        };
        match self.contains(&set, &wanted) {
            Ok(true) => self.assign(slot, wanted, env, walk),
            // Stepping through the set would not have come upon a value of another kind.
            Err(fault) if !matches!(fault.0.problem, Problem::Membership { .. }) => Err(fault),
            _ => Ok(Then::Failed),
        }
    }

    #[inline(never)]
    fn assign(&mut self, slot: Slot, value: Value, env: &Env, walk: &mut Walk<'a>) -> Fallible<Then> {
        let state = walk.target(env);
        if !value.is_concrete() {
            return Err(Problem::Unstorable(Some(slot), value).into());
        }
        if self.states.wanted(state, slot).is_some_and(|wanted| *wanted != value) {
            return Ok(Then::Failed);
        }
        self.states.assign(state, slot, value);
        walk.assigned.push((state, slot));
        Ok(Then::Met)
    }

    #[inline(never)]
    fn keep_unchanged(&mut self, goal: &Goal<'a>, walk: &mut Walk<'a>) -> Fallible<Then> {
        let env = &goal.env;
        if let ExprKind::Var(var) = self.spec[goal.expr].kind
            && self.states.is_open(env.next, Slot::Variable(var))
        {
            // The usual case, in which there is nothing to unfold.
            let value = self.read(Slot::Variable(var), env)?;
            return self.assign(Slot::Variable(var), value, env, walk);
        }
        if let Some((parts, inner)) = self.tuple_parts(goal.expr, env)? {
            for &expr in parts.iter().rev() {
                walk.rest.push(Goal { task: Task::Unchanged, expr, env: inner.clone() });
            }
            return Ok(Then::Met);
        }
        let (part, _) = self.unfolded(goal.expr, env.primed())?;
        match self.open_slot(part, env.next) {
            Some(slot) => {
                let value = self.settled(goal.expr, env)?;
                self.assign(slot, value, env, walk)
            }
            None => Ok(test(self.unchanged(goal.expr, env)?)),
        }
    }

    /// Whether a variable of `expr` has no value in the next state, looking through tuples.
    #[inline(never)]
    fn has_open_part(&mut self, expr: ExprId, env: &Env) -> Fallible<bool> {
        let mut parts = Vec::from([(expr, env.primed())]);
        while let Some((expr, primed)) = parts.pop() {
            let (part, primed) = self.unfolded(expr, primed)?;
            if let ExprKind::Builtin(Builtin::Tuple, inner) = &self.spec[part].kind {
                parts.extend(inner.iter().map(|&expr| (expr, primed.clone())));
            } else if self.open_slot(part, env.next).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The variable of `target` that `expr` stands for, if it has no value yet.
    #[inline(never)]
    fn open_variable(&mut self, expr: ExprId, env: &Env, target: StateId) -> Fallible<Option<Slot>> {
        let kind = &self.spec[expr].kind;
        if !is_name(kind) && !matches!(kind, ExprKind::Builtin(Builtin::Prime, _)) {
            return Ok(self.open_slot(expr, target).filter(|_| env.current == target));
        }
        let (mut expr, mut env) = self.unfolded(expr, env.clone())?;
        if let ExprKind::Builtin(Builtin::Prime, args) = &self.spec[expr].kind {
            (expr, env) = self.unfolded(args[0], env.primed())?;
        }
        Ok(self.open_slot(expr, target).filter(|_| env.current == target))
    }

    fn open_slot(&self, unfolded: ExprId, state: StateId) -> Option<Slot> {
        let slot = match self.spec[unfolded].kind {
            ExprKind::Var(var) => Slot::Variable(var),
            ExprKind::Mapped { var, .. } => Slot::Mapped(var),
            _ => return None,
        };
        self.states.is_open(state, slot).then_some(slot)
    }
}

fn test(holds: bool) -> Then {
    if holds { Then::Met } else { Then::Failed }
}

#[cold]
#[inline(never)]
fn blame(mut fault: Fault, goal: &Goal) -> Fault {
    if let Problem::Unassigned { formula, .. } = &mut fault.0.problem {
        formula.get_or_insert(goal.expr);
    }
    fault.at(goal.expr, &goal.env.scope)
}
