//! Making nodes: rewrites that keep the meaning, and constant folding.

use alloc::vec::Vec;

use ravel_explicit::Changes;
use ravel_tla_resolve::Builtin as B;

use super::Lowerer;
use crate::facts::Input;
use crate::ir::{Loop, NodeId, Op};
use crate::runtime::{Limit, Machine, Res, Trouble};
use crate::value::{Facts, Kind, Value};

/// A constant may never be needed, so folding one, and all of them, gets only so many steps.
const FOLD_STEPS: u64 = 1 << 20;
pub(super) const ALL_FOLD_STEPS: u64 = 1 << 24;
/// A constant union of up to this size is listed, since that makes membership quicker.
const LIST_UNION_UP_TO: u64 = 1 << 10;

impl Lowerer<'_> {
    pub(super) fn constant(&mut self, value: Value) -> NodeId {
        self.ir.add(Op::Const(value), &[])
    }

    pub(super) fn boolean(&mut self, value: bool) -> NodeId {
        self.constant(Value::bool(value))
    }

    pub(super) fn made(&mut self, make: impl FnOnce(&mut Machine) -> Res) -> NodeId {
        let machine = &mut self.workshop.machine;
        machine.refuel(u64::MAX);
        match make(machine).and_then(|value| machine.keep(value)) {
            Ok(value) => self.constant(value),
            Err(_) => self.fail(Some(Limit::Size)),
        }
    }

    pub(super) fn settled(&mut self, node: NodeId) -> NodeId {
        if self.ir[node].facts.symbolic { self.node(Op::Settle, &[node]) } else { node }
    }

    pub(super) fn builtin_node(&mut self, builtin: B, args: &[NodeId]) -> NodeId {
        self.node(Op::Builtin(builtin), args)
    }

    /// Puts the lazies of a scope around its body.
    pub(super) fn declare(&mut self, mut lazies: Vec<usize>, body: NodeId) -> NodeId {
        let facts = &self.ir[body].facts;
        lazies.retain(|&lazy| facts.provisional || facts.inputs.contains(&Input::Lazy(lazy)));
        match self.ir[body].op {
            _ if lazies.is_empty() => body,
            Op::Act(_) => self.behind_guards(Op::Let(lazies.into()), body),
            _ => self.node(Op::Let(lazies.into()), &[body]),
        }
    }

    pub(super) fn node(&mut self, op: Op, args: &[NodeId]) -> NodeId {
        if let Some(simpler) = self.rewrite(&op, args) {
            return simpler;
        }
        let node = self.ir.add(op, args);
        let node = self.within_stack(node);
        self.fold(node)
    }

    /// An invariant, whose conjuncts are skipped where a step has not touched them.
    pub(crate) fn skip_unchanged(&mut self, node: NodeId) -> NodeId {
        let (op, facts) = (self.ir[node].op.clone(), &self.ir[node].facts);
        if facts.effects {
            return node;
        }
        let reads = Changes::of(facts.inputs.iter().filter_map(|input| match *input {
            Input::Var(register) => Some(register),
            _ => None,
        }));
        let mut node = node;
        if let Op::Builtin(B::And) | Op::Let(_) = op {
            let parts: Vec<_> = self.ir[node].args.clone().iter().map(|&part| self.skip_unchanged(part)).collect();
            node = self.ir.add(op, &parts);
        }
        self.ir.add(Op::IfChanged(reads), &[node])
    }

    pub(super) fn within_stack(&mut self, node: NodeId) -> NodeId {
        if self.ir[node].facts.levels > self.most_levels { self.fail(Some(Limit::Recursion)) } else { node }
    }

    fn rewrite(&mut self, op: &Op, args: &[NodeId]) -> Option<NodeId> {
        let only_element = |set: NodeId| match (&self.ir[set].op, &self.ir[set].args[..]) {
            (Op::Builtin(B::Set), &[element]) => Some(Ok(element)),
            (Op::Const(set), _) => set.elements().filter(|elements| elements.len() == 1)?.next().map(Err),
            _ => None,
        };
        match *op {
            Op::If => Some(if self.ir.constant(args[0])?.as_bool()? { args[1] } else { args[2] }),
            Op::Builtin(join @ (B::And | B::Or)) => Some(self.junction(join, args)),
            Op::Builtin(builtin @ (B::Union | B::Difference)) => {
                let (set, element) = match (only_element(args[0]), only_element(args[1])) {
                    (_, Some(element)) => (args[0], element),
                    (Some(element), _) if builtin == B::Union && !self.ir[args[0]].facts.effects => (args[1], element),
                    _ => return None,
                };
                let element = element.unwrap_or_else(|value| self.constant(value));
                Some(self.node(if builtin == B::Union { Op::Insert } else { Op::Remove }, &[set, element]))
            }
            // Membership needs no union and no filtered set to be built.
            Op::Builtin(B::In) => self.membership(args[0], args[1]),
            _ => None,
        }
    }

    fn membership(&mut self, x: NodeId, set: NodeId) -> Option<NodeId> {
        match (&self.ir[set].op, &self.ir[set].args[..]) {
            (Op::Builtin(B::Union), &[a, b]) => Some(self.node(Op::InAny, &[x, a, b])),
            (&Op::Loop(Loop::Filter, slot), &[set, fits]) => {
                let element = self.ir.add(Op::Slot(slot), &[]);
                let inside = self.builtin_node(B::In, &[element, set]);
                let both = self.builtin_node(B::And, &[inside, fits]);
                Some(self.node(Op::Bind(slot), &[x, both]))
            }
            (&Op::Pick(listed), conditions) => {
                let (conditions, set) = (conditions.to_vec(), self.constant(listed));
                Some(self.with_slot(x, |this, x| {
                    let mut arms = Vec::new();
                    for (element, fits) in listed.elements().into_iter().flatten().zip(conditions) {
                        let element = this.constant(element);
                        let same = this.builtin_node(B::Equal, &[x, element]);
                        arms.push(this.builtin_node(B::And, &[same, fits]));
                    }
                    let parts = [this.builtin_node(B::In, &[x, set]), this.builtin_node(B::Or, &arms)];
                    this.builtin_node(B::And, &parts)
                }))
            }
            (Op::Let(lazies), &[body]) => {
                let op = Op::Let(lazies.clone());
                let inside = self.membership(x, body)?;
                Some(self.node(op, &[inside]))
            }
            (&Op::Lazy(lazy), _) if self.ir.lazies[lazy].slot.frame == self.frame && self.is_filter(set) => {
                self.membership(x, self.ir.lazies[lazy].value)
            }
            _ => None,
        }
    }

    fn is_filter(&self, set: NodeId) -> bool {
        match self.ir[set].op {
            Op::Lazy(lazy) => self.is_filter(self.ir.lazies[lazy].value),
            Op::Let(_) => self.is_filter(self.ir[set].args[0]),
            ref op => matches!(op, Op::Pick(_) | Op::Loop(Loop::Filter, _)) && !self.ir[set].facts.effects,
        }
    }

    fn junction(&mut self, join: B, args: &[NodeId]) -> NodeId {
        let (decisive, mut parts) = (Value::bool(join == B::Or), Vec::new());
        for &arg in args {
            match self.ir[arg].op {
                Op::Const(value) if value.as_bool().is_some() && value != decisive => {}
                // Temporal definitions are always inlined, so each that is used twice would double the list.
                _ if self.ir[arg].facts.temporal && self.ir[arg].args.len() > 64 => parts.push(arg),
                Op::Builtin(inner) if inner == join => parts.extend(&self.ir[arg].args),
                _ => parts.push(arg),
            }
            if parts.last().is_some_and(|&last| self.ir.constant(last) == Some(decisive)) {
                break;
            }
        }
        match parts[..] {
            [] => self.boolean(join == B::And),
            [only] if self.ir[only].facts.boolean => only,
            _ => {
                let node = self.ir.add(Op::Builtin(join), &parts);
                self.fold(node)
            }
        }
    }

    fn is_action(&self, node: NodeId) -> bool {
        match self.ir[node].op {
            Op::Act(_) => true,
            Op::If => self.ir[node].args[1..].iter().any(|&arm| self.is_action(arm)),
            Op::Let(_) | Op::Bind(_) => self.ir[node].args.last().is_some_and(|&body| self.is_action(body)),
            _ => false,
        }
    }

    fn fold(&mut self, node: NodeId) -> NodeId {
        let facts = &self.ir[node].facts;
        if !facts.is_closed() || facts.stubborn || self.is_action(node) {
            return node;
        }
        let steps = FOLD_STEPS.min(self.fold_steps);
        let code = self.workshop.code(&self.ir, node, self.frame);
        let machine = &mut self.workshop.machine;
        machine.refuel(steps);
        let folded = machine.enter(&self.workshop.routines, self.ir.frames[self.frame].size, |m| {
            let mut value = code.get(m)?;
            if value.of_kind(Kind::Union).is_some()
                && value.facts().flags & Facts::FRAMED == 0
                && value.size() <= LIST_UNION_UP_TO
            {
                value = m.list(value).unwrap_or(value);
            }
            if value.facts().flags & Facts::FRAMED != 0 { m.error() } else { m.keep(value) }
        });
        machine.temporary.reset();
        match folded {
            Ok(value) => self.constant(value),
            Err(_) => {
                if machine.trouble != Trouble::Error {
                    self.fold_steps -= steps;
                    self.ir.nodes[node.0].facts.stubborn = true;
                }
                node
            }
        }
    }
}
