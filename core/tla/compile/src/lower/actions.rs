//! Initial predicates, actions and the bodies of ENABLED: formulas that assign variables.

use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin as B, ExprId, ExprKind};

use super::env::Env;
use super::{Lowerer, Mode, View};
use crate::ir::{Act, NodeId, Op};
use crate::value::Value;

impl Lowerer<'_> {
    pub(super) fn action(&mut self, expr: ExprId, env: &Env, view: View, mode: Mode) -> NodeId {
        let node = match self.spec[expr].kind {
            ExprKind::Exists(ref bounds, body) => return self.quantifier(false, bounds, body, env, view, mode),
            ExprKind::Builtin(B::Or, ref args) => {
                let parts: Vec<_> = args.iter().map(|&arg| self.lower(arg, env, view, mode)).collect();
                return self.branch(&parts);
            }
            ExprKind::Forall(ref bounds, body) => self.quantifier(true, bounds, body, env, view, Mode::Action),
            ExprKind::If(..) | ExprKind::Case { .. } => self.conditional(expr, env, view, Mode::Action),
            ExprKind::Builtin(builtin, ref args) => self.builtin_action(builtin, args, expr, env, view),
            _ => {
                let test = self.expression(expr, env, view);
                self.guard(test)
            }
        };
        let node = self.counted_action(expr, node);
        self.labelled(node, mode)
    }

    pub(super) fn labelled(&mut self, node: NodeId, mode: Mode) -> NodeId {
        let Mode::Step(Some(def)) = mode else { return node };
        let label = self.labels.iter().position(|&known| known == def).unwrap_or_else(|| {
            self.labels.push(def);
            self.labels.len() - 1
        });
        self.behind_guards(Op::Act(Act::Label(label)), node)
    }

    pub(super) fn builtin_action(
        &mut self,
        builtin: B,
        args: &[ExprId],
        expr: ExprId,
        env: &Env,
        view: View,
    ) -> NodeId {
        match builtin {
            B::And => {
                let mut parts = Vec::new();
                for &arg in args {
                    parts.push(self.lower(arg, env, view, Mode::Action));
                    if self.is_dead(parts[parts.len() - 1]) {
                        break;
                    }
                }
                self.seq(&parts)
            }
            B::Implies => {
                let parts =
                    [self.value(args[0], env, view), self.lower(args[1], env, view, Mode::Action), self.seq(&[])];
                self.node(Op::If, &parts)
            }
            B::Equal | B::In | B::SubsetEq => {
                let left = self.value(args[0], env, view);
                let right = self.value(args[1], env, view);
                self.assignment(builtin, left, right, view)
            }
            B::Apply if self.leads_to_function(args[0], env, view) => self.application(args, env, view, Mode::Action),
            B::Unchanged => self.lower(args[0], env, view, Mode::Unchanged),
            B::Square => {
                let parts =
                    [self.lower(args[0], env, view, Mode::Action), self.lower(args[1], env, view, Mode::Unchanged)];
                self.branch(&parts)
            }
            B::Angle => {
                let (action, changed) =
                    (self.lower(args[0], env, view, Mode::Action), self.lower(args[1], env, view, Mode::Changed));
                // Under ENABLED, a variable that is open here may yet be assigned by a later conjunct.
                let waits = view
                    .next
                    .is_some_and(|bank| bank.open && bank.own.is_some() && !self.middles.contains(&bank.first));
                let changed = if waits { self.ir.add(Op::Act(Act::Finally), &[changed]) } else { self.guard(changed) };
                self.seq(&[action, changed])
            }
            B::Compose => {
                let middle = self.new_bank(self.spec[expr].instance);
                self.middles.push(middle.first);
                let first = self.lower(
                    args[0],
                    env,
                    View { next: Some(middle), target: Some(middle.first), ..view },
                    Mode::Action,
                );
                let second = self.lower(args[1], env, View { current: Some(middle), ..view }, Mode::Action);
                let both = self.seq(&[first, second]);
                self.node(Op::Act(Act::Between(middle.first..middle.first + self.ir.stride)), &[both])
            }
            _ => {
                let test = self.builtin(builtin, args, expr, env, view);
                self.guard(test)
            }
        }
    }

    /// `left = right`, `left \in right` or `left \subseteq right`, which assigns if `left` is a variable that can be.
    fn assignment(&mut self, builtin: B, left: NodeId, right: NodeId, view: View) -> NodeId {
        let in_target =
            |register: usize| view.target.is_some_and(|first| (first..first + self.ir.stride).contains(&register));
        match (&self.ir[left].op, builtin) {
            (&Op::Open(register), B::Equal) if in_target(register) => {
                self.node(Op::Act(Act::Assign(register)), &[right])
            }
            (&Op::Open(register), _) if in_target(register) => {
                let set = if builtin == B::In { right } else { self.builtin_node(B::Powerset, &[right]) };
                self.node(Op::Act(Act::AssignFrom(register)), &[set])
            }
            _ => {
                let left = if builtin == B::SubsetEq { left } else { self.settled(left) };
                let right = if builtin == B::Equal { self.settled(right) } else { right };
                let test = self.builtin_node(builtin, &[left, right]);
                self.guard(test)
            }
        }
    }

    /// Says that an expression changes or does not. A tuple is taken apart.
    pub(super) fn frame_condition(&mut self, expr: ExprId, env: &Env, view: View, mode: Mode) -> NodeId {
        if let ExprKind::Builtin(B::Tuple, ref args) = self.spec[expr].kind {
            let parts: Vec<_> = args.iter().map(|&arg| self.lower(arg, env, view, mode)).collect();
            return match mode {
                Mode::Unchanged => self.seq(&parts),
                _ => self.builtin_node(if mode == Mode::Same { B::And } else { B::Or }, &parts),
            };
        }
        let (after, before) = (self.item(expr, env, view.primed()), self.item(expr, env, view));
        match (mode, &self.ir[after].op, &self.ir[before].op) {
            (Mode::Unchanged, &Op::Open(register), &Op::Var(variable))
                if self.ir.next_variable(register) == Some(variable) && view.target == Some(self.ir.stride) =>
            {
                self.ir.add(Op::Act(Act::Keep([variable].into())), &[])
            }
            (Mode::Unchanged, ..) => self.assignment(B::Equal, after, before, view),
            (Mode::Changed, &Op::Open(register), _) if view.next.is_some_and(|bank| bank.first != self.ir.stride) => {
                let parts = [self.ir.add(Op::IsUnset(register), &[]), self.builtin_node(B::NotEqual, &[after, before])];
                self.builtin_node(B::Or, &parts)
            }
            _ => self.builtin_node(if mode == Mode::Same { B::Equal } else { B::NotEqual }, &[after, before]),
        }
    }

    /// ENABLED, or a composition as a predicate.
    pub(super) fn possible(&mut self, builtin: B, args: &[ExprId], expr: ExprId, env: &Env, view: View) -> NodeId {
        if builtin == B::Enabled {
            return self.enabled(expr, view, |this, view| this.lower(args[0], env, view, Mode::Action));
        }
        let action = self.builtin_action(builtin, args, expr, env, View { target: None, ..view });
        self.has_way(action, 0..0)
    }

    pub(super) fn enabled(
        &mut self,
        expr: ExprId,
        view: View,
        action: impl FnOnce(&mut Self, View) -> NodeId,
    ) -> NodeId {
        let bank = self.new_bank(self.spec[expr].instance);
        let action = action(self, View { next: Some(bank), target: Some(bank.first), ..view });
        self.has_way(action, bank.first..bank.first + self.ir.stride)
    }

    fn has_way(&mut self, action: NodeId, registers: core::ops::Range<usize>) -> NodeId {
        let action = self.tighten(action, View::default(), false);
        if self.ir[action].facts.assigns { self.node(Op::Possible(registers), &[action]) } else { self.as_test(action) }
    }

    pub(super) fn guard(&mut self, test: NodeId) -> NodeId {
        let test = self.builtin_node(B::And, &[test]);
        if self.ir.constant(test) == Some(Value::TRUE) {
            self.seq(&[])
        } else {
            self.ir.add(Op::Act(Act::Guard), &[test])
        }
    }

    fn is_dead(&self, action: NodeId) -> bool {
        let first = self.ir.steps(action).first().map(|&first| &self.ir[first]);
        first.is_some_and(|first| {
            first.op == Op::Act(Act::Guard) && self.ir.constant(first.args[0]) == Some(Value::FALSE)
        })
    }

    pub(super) fn seq(&mut self, parts: &[NodeId]) -> NodeId {
        let mut steps: Vec<NodeId> = Vec::new();
        for step in parts.iter().flat_map(|&part| self.ir.steps(part)).collect::<Vec<_>>() {
            match (steps.last_mut().map(|last| (&self.ir[*last].op, last)), &self.ir[step].op) {
                (Some((Op::Act(Act::Keep(these)), last)), Op::Act(Act::Keep(those))) => {
                    let mut all = [&these[..], those].concat();
                    all.sort_unstable();
                    all.dedup();
                    *last = self.ir.add(Op::Act(Act::Keep(all.into())), &[]);
                }
                _ => steps.push(step),
            }
        }
        let node = if let [only] = steps[..] { only } else { self.ir.add(Op::Act(Act::Seq), &steps) };
        self.within_stack(node)
    }

    pub(super) fn branch(&mut self, parts: &[NodeId]) -> NodeId {
        let mut arms = Vec::new();
        for &part in parts.iter().filter(|&&part| !self.is_dead(part)) {
            match self.ir[part].op {
                Op::Act(Act::Branch) => arms.extend(&self.ir[part].args),
                _ => arms.push(part),
            }
        }
        match arms[..] {
            [] => {
                let never = self.boolean(false);
                self.guard(never)
            }
            [only] => only,
            _ => self.ir.add(Op::Act(Act::Branch), &arms),
        }
    }

    /// Wraps an action in a label or a LET, but for the first guards that do not need it. Those are the ones that a
    /// branch can test without entering the action.
    pub(super) fn behind_guards(&mut self, wrapper: Op, action: NodeId) -> NodeId {
        let mut steps = self.ir.steps(action);
        let is_free = |&&step: &&NodeId| {
            let needs = |lazies: &[usize]| {
                lazies.iter().any(|&lazy| self.ir[step].facts.inputs.contains(&crate::facts::Input::Lazy(lazy)))
            };
            let node = &self.ir[step];
            node.op == Op::Act(Act::Guard)
                && !matches!(&wrapper, Op::Let(lazies) if node.facts.provisional || needs(lazies))
        };
        let rest = steps.split_off(steps.iter().take_while(is_free).count());
        let rest = self.seq(&rest);
        steps.push(self.ir.add(wrapper, &[rest]));
        self.seq(&steps)
    }
}
