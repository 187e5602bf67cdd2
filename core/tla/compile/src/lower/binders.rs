//! Expressions that bind a name. Over a small constant set they are unrolled.

use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, Builtin as B, ExprId, Pattern};

use super::env::Env;
use super::{Lowerer, Mode, View};
use crate::ir::{Act, Loop, NodeId, Op, Slot};
use crate::value::Value;

/// The most elements and the most code for which a loop is unrolled.
#[derive(Clone, Copy)]
pub(super) struct Allowance(usize, usize);

pub(super) const EXPRESSION: Allowance = Allowance(32, 4_000);
const ACTION: Allowance = Allowance(256, 40_000);
/// Nothing is unrolled once lowering has taken this much work in all.
const UNROLL_UNTIL: usize = 300_000;
/// A constant set of up to this size is listed once rather than stepped through each time.
const LIST_UP_TO: u64 = 1 << 12;

type Body<'a, 'b> = &'b mut dyn FnMut(&mut Lowerer<'a>, NodeId) -> NodeId;

/// A loop's body: once for each element, or once with a slot.
pub(super) enum Bodies {
    Unrolled(Vec<NodeId>, Vec<NodeId>),
    Looped(Slot, NodeId),
}

impl<'a> Lowerer<'a> {
    /// Evaluates `value` first, and gives `body` an atomic node for it.
    pub(super) fn with_slot(&mut self, value: NodeId, body: impl FnOnce(&mut Self, NodeId) -> NodeId) -> NodeId {
        if matches!(self.ir[value].op, Op::Const(_) | Op::Var(_) | Op::Slot(_)) {
            return body(self, value);
        }
        let slot = self.ir.new_slot(self.frame);
        let held = self.ir.add(Op::Slot(slot), &[]);
        let node = body(self, held);
        self.node(Op::Bind(slot), &[value, node])
    }

    fn with_slots(
        &mut self,
        values: &[NodeId],
        held: &mut Vec<NodeId>,
        body: &mut dyn FnMut(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let Some((&first, rest)) = values.split_first() else { return body(self, held) };
        self.with_slot(first, |this, first| {
            held.push(first);
            this.with_slots(rest, held, body)
        })
    }

    pub(super) fn components(
        &mut self,
        tuple: NodeId,
        count: usize,
        body: &mut dyn FnMut(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        let parts: Vec<_> = (0..count).map(|at| self.node(Op::Component { at, count }, &[tuple])).collect();
        self.with_slots(&parts, &mut Vec::new(), body)
    }

    pub(super) fn matching(
        &mut self,
        pattern: &Pattern,
        value: NodeId,
        env: &Env,
        body: &mut dyn FnMut(&mut Self, &Env) -> NodeId,
    ) -> NodeId {
        match pattern {
            Pattern::One(local) => {
                let env = self.bind(env, *local, value);
                body(self, &env)
            }
            Pattern::Tuple(locals) => self.components(value, locals.len(), &mut |this, parts| {
                let env =
                    locals.iter().zip(parts).fold(env.clone(), |env, (&local, &part)| this.bind(&env, local, part));
                body(this, &env)
            }),
        }
    }

    pub(super) fn matching_all(
        &mut self,
        bounds: &[Bound],
        values: &[NodeId],
        env: &Env,
        body: &mut dyn FnMut(&mut Self, &Env) -> NodeId,
    ) -> NodeId {
        let Some((first, rest)) = bounds.split_first() else { return body(self, env) };
        self.matching(&first.pattern, values[0], env, &mut |this, env| this.matching_all(rest, &values[1..], env, body))
    }

    pub(super) fn set_of(&mut self, bound: &Bound, env: &Env, view: View) -> NodeId {
        match bound.set {
            Some(set) => self.value(set, env, view),
            None => self.fail(None),
        }
    }

    pub(super) fn listed(&mut self, set: NodeId) -> NodeId {
        if self.ir.constant(set).is_none_or(|set| !set.is_symbolic() || set.size() > LIST_UP_TO) {
            return set;
        }
        self.settled(set)
    }

    fn looped(&mut self, body: Body<'a, '_>) -> (Slot, NodeId) {
        let slot = self.ir.new_slot(self.frame);
        let element = self.ir.add(Op::Slot(slot), &[]);
        self.loops += 1;
        let node = body(self, element);
        self.loops -= 1;
        (slot, node)
    }

    pub(super) fn bodies(&mut self, set: NodeId, allowance: Allowance, body: Body<'a, '_>) -> Bodies {
        let elements = self.ir.constant(set).and_then(Value::elements);
        if let Some(elements) = elements.filter(|elements| elements.len() <= allowance.0 && self.work < UNROLL_UNTIL) {
            let elements: Vec<_> = elements.map(|element| self.constant(element)).collect();
            let (start, mut size, mut nodes) = (self.work, 0, Vec::new());
            // Most of the work of lowering goes into constants, and leaves no code behind.
            while nodes.len() < elements.len()
                && size.max((self.work - start) / 16) * elements.len() <= allowance.1 * nodes.len()
            {
                let node = body(self, elements[nodes.len()]);
                size += usize::from(self.ir[node].facts.size);
                nodes.push(node);
            }
            if nodes.len() == elements.len() {
                return Bodies::Unrolled(elements, nodes);
            }
        }
        let (slot, node) = self.looped(body);
        match elements.filter(|_| self.ir[node].facts.temporal) {
            Some(elements) => {
                let elements: Vec<_> = elements.map(|element| self.constant(element)).collect();
                let nodes = elements.iter().map(|&element| body(self, element)).collect();
                Bodies::Unrolled(elements, nodes)
            }
            None => Bodies::Looped(slot, node),
        }
    }

    /// Nests one loop for each bound, the first innermost. `level` makes a loop from a set and a body.
    fn nest(
        &mut self,
        bounds: &[Bound],
        env: &Env,
        view: View,
        level: &dyn Fn(&mut Self, usize, NodeId, Body<'a, '_>) -> NodeId,
        body: &dyn Fn(&mut Self, &Env) -> NodeId,
    ) -> NodeId {
        let sets: Vec<_> = bounds.iter().map(|bound| self.set_of(bound, env, view)).collect();
        let sets: Vec<_> = sets.into_iter().map(|set| self.listed(set)).collect();
        if sets.len() == 1 {
            return self.nest_in(bounds, &sets, env, level, body);
        }
        self.with_slots(&sets, &mut Vec::new(), &mut |this, sets| this.nest_in(bounds, sets, env, level, body))
    }

    fn nest_in(
        &mut self,
        bounds: &[Bound],
        sets: &[NodeId],
        env: &Env,
        level: &dyn Fn(&mut Self, usize, NodeId, Body<'a, '_>) -> NodeId,
        body: &dyn Fn(&mut Self, &Env) -> NodeId,
    ) -> NodeId {
        let Some((last, rest)) = bounds.split_last() else { return body(self, env) };
        level(self, rest.len(), sets[rest.len()], &mut |this, element| {
            this.matching(&last.pattern, element, env, &mut |this, env| this.nest_in(rest, sets, env, level, body))
        })
    }

    pub(super) fn quantifier(
        &mut self,
        all: bool,
        bounds: &[Bound],
        body: ExprId,
        env: &Env,
        view: View,
        mode: Mode,
    ) -> NodeId {
        let level = |this: &mut Self, _, set, body: Body<'a, '_>| {
            let bodies = this.bodies(set, if mode.is_action() { ACTION } else { EXPRESSION }, body);
            let set = match bodies {
                Bodies::Looped(slot, node) if !all => this.narrowed(set, slot, node).unwrap_or(set),
                _ => set,
            };
            match (bodies, mode.is_action(), all) {
                (Bodies::Unrolled(_, nodes), false, _) => this.builtin_node(if all { B::And } else { B::Or }, &nodes),
                (Bodies::Looped(slot, node), false, _) => {
                    this.node(Op::Loop(if all { Loop::All } else { Loop::Any }, slot), &[set, node])
                }
                (Bodies::Unrolled(_, nodes), true, true) => this.seq(&nodes),
                (Bodies::Unrolled(_, nodes), true, false) => this.branch(&nodes),
                (Bodies::Looped(slot, node), true, false) => this.node(Op::Act(Act::Each(slot)), &[set, node]),
                (Bodies::Looped(slot, node), true, true) if !this.ir[node].facts.assigns => {
                    this.node(Op::Act(Act::All(slot)), &[set, node])
                }
                (Bodies::Looped(..), true, true) => {
                    // The action for one element is still running when the next begins, so each needs a frame.
                    let procedure = this.procedure(Some(this.frame), 1, view, true, |this, params| {
                        this.with_slot(params[0], &mut *body)
                    });
                    this.node(Op::Act(Act::Every(procedure)), &[set])
                }
            }
        };
        self.nest(bounds, env, view, &level, &|this, env| this.lower(body, env, view, mode))
    }

    pub(super) fn map(&mut self, bounds: &[Bound], body: ExprId, env: &Env, view: View) -> NodeId {
        let level = |this: &mut Self, inner: usize, set, body: Body<'a, '_>| {
            let image = match this.bodies(set, EXPRESSION, &mut |this, element| {
                let node = body(this, element);
                this.settled(node)
            }) {
                Bodies::Unrolled(_, nodes) => this.builtin_node(B::Set, &nodes),
                Bodies::Looped(slot, node) => this.node(Op::Loop(Loop::Map, slot), &[set, node]),
            };
            if inner == 0 { image } else { this.builtin_node(B::Flatten, &[image]) }
        };
        self.nest(bounds, env, view, &level, &|this, env| this.value(body, env, view))
    }

    /// CHOOSE, or a filter.
    pub(super) fn selection(&mut self, kind: Loop, bound: &Bound, body: ExprId, env: &Env, view: View) -> NodeId {
        let level = |this: &mut Self, _, set, body: Body<'a, '_>| match (
            this.bodies(set, EXPRESSION, body),
            this.ir.constant(set),
        ) {
            (Bodies::Unrolled(_, nodes), Some(set)) if kind == Loop::Filter => this.node(Op::Pick(set), &nodes),
            (Bodies::Unrolled(elements, nodes), _) => {
                let none = this.fail(None);
                this.chain(&nodes.into_iter().zip(elements).collect::<Vec<_>>(), none)
            }
            (Bodies::Looped(slot, node), _) => this.node(Op::Loop(kind, slot), &[set, node]),
        };
        self.nest(core::slice::from_ref(bound), env, view, &level, &|this, env| this.value(body, env, view))
    }

    pub(super) fn higher_order(&mut self, builtin: B, args: &[ExprId], env: &Env, view: View) -> NodeId {
        if builtin == B::SelectSeq {
            let sequence = self.value(args[0], env, view);
            let (slot, test) = self.looped(&mut |this, element| this.apply_operator(args[1], &[element], env, view));
            return self.node(Op::Loop(Loop::Select, slot), &[sequence, test]);
        }
        let (base, set) = (self.item(args[1], env, view), self.value(args[2], env, view));
        let so_far = self.ir.new_slot(self.frame);
        let held = self.ir.add(Op::Slot(so_far), &[]);
        let (slot, step) = self.looped(&mut |this, element| {
            let node = this.apply_operator(args[0], &[element, held], env, view);
            this.settled(node)
        });
        self.node(Op::Fold(slot, so_far), &[base, set, step])
    }
}
