//! What is known about each node: what it reads, what it costs, and which arguments it is sure to use.

use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_resolve::{Builtin as B, Effect, Native};

use crate::ir::{Act, Ir, Loop, NodeId, Op, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Input {
    Var(usize),
    Open(usize),
    Slot(Slot),
    Param(Slot),
    /// A lazy that is declared outside. What it reads is listed as well.
    Lazy(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    /// Sorted. With these and no effects, the node always has the same value.
    pub inputs: Vec<Input>,
    /// It must be evaluated exactly when the spec says: never folded, remembered or brought forward.
    pub effects: bool,
    /// It calls a procedure that is still being lowered, so these facts are not final.
    pub provisional: bool,
    /// Folding it, or a part of it, took too long.
    pub stubborn: bool,
    /// It may be a symbolic set that can be listed.
    pub symbolic: bool,
    pub boolean: bool,
    /// It has a temporal operator, and so no value.
    pub temporal: bool,
    /// It makes a random draw.
    pub draws: bool,
    /// Of an action: it is more than a test, or it may have several ways.
    pub assigns: bool,
    pub branches: bool,
    /// A guess, in nanoseconds.
    pub cost: u32,
    /// Roughly how much code it needs.
    pub size: u16,
    /// How many frames of machine stack it may take, apart from calls.
    pub levels: usize,
}

impl Facts {
    pub fn is_closed(&self) -> bool {
        self.inputs.is_empty() && !self.effects && !self.provisional && !self.temporal
    }

    pub fn reads_open(&self) -> bool {
        self.provisional || self.inputs.iter().any(|input| matches!(input, Input::Open(_)))
    }

    fn absorb(&mut self, part: &Facts) {
        self.inputs.extend(&part.inputs);
        self.effects |= part.effects;
        self.provisional |= part.provisional;
        self.stubborn |= part.stubborn;
        self.temporal |= part.temporal;
        self.draws |= part.draws;
    }

    pub fn of(ir: &Ir, op: &Op, args: &[NodeId]) -> Facts {
        let mut facts = Facts { size: 1, ..Facts::default() };
        let of = |id: &NodeId| &ir[*id].facts;
        for part in args.iter().map(of) {
            facts.absorb(part);
            facts.assigns |= part.assigns;
            facts.branches |= part.branches;
            facts.cost = facts.cost.saturating_add(part.cost);
            facts.size = facts.size.saturating_add(part.size);
            // What follows an action runs inside it.
            let nests = *op == Op::Act(Act::Seq) && (part.assigns || part.branches);
            facts.levels = if nests { facts.levels + part.levels } else { facts.levels.max(part.levels) };
        }
        facts.levels +=
            if matches!(op, Op::Loop(..) | Op::Fold(..) | Op::Act(Act::Each(_) | Act::AssignFrom(_))) { 3 } else { 1 };
        facts.add_inputs(ir, op);
        facts.inputs.sort_unstable();
        facts.inputs.dedup();

        let last = args.last().map(of);
        let (own, repeats) = match op {
            Op::Const(_) | Op::Var(_) | Op::Slot(_) | Op::Let(_) | Op::Settle => (0, 0),
            Op::Lazy(lazy) => (ir[ir.lazies[*lazy].value].facts.cost, 0),
            Op::Loop(..) | Op::Fold(..) | Op::Act(Act::Each(_) | Act::All(_)) => (20, 5),
            Op::Call(_) | Op::Act(Act::Run(_) | Act::Every(_)) => (300, 0),
            Op::Builtin(B::Native(_)) => (40, 0),
            Op::Builtin(
                B::Union | B::Intersection | B::Difference | B::Flatten | B::Merge | B::Concat | B::SubsetEq,
            ) => (25, 0),
            Op::Insert | Op::Remove | Op::InAny | Op::Builtin(B::Set) => (25, 0),
            Op::Table(_) | Op::Except(_) | Op::Builtin(B::In | B::Append | B::Tail | B::SubSeq) => (10, 0),
            _ => (2, 0),
        };
        facts.cost =
            facts.cost.saturating_add(own).saturating_add(last.map_or(0, |body| body.cost.saturating_mul(repeats)));

        let results = match op {
            Op::If => &args[1..],
            Op::Let(_) | Op::Bind(_) | Op::Count(_) | Op::IfChanged(_) => &args[args.len() - 1..],
            Op::Lazy(lazy) => core::slice::from_ref(&ir.lazies[*lazy].value),
            _ => &[],
        };
        facts.boolean = match op {
            Op::Const(value) => value.as_bool().is_some(),
            Op::Builtin(builtin) => is_predicate(*builtin),
            Op::Loop(Loop::All | Loop::Any, _) | Op::InAny | Op::IsUnset(_) | Op::Possible(_) | Op::Fail(_) => true,
            Op::Unrefuted => true,
            _ => !results.is_empty() && results.iter().all(|result| of(result).boolean),
        };
        facts.symbolic = match op {
            Op::Const(value) => value.is_symbolic(),
            Op::Builtin(B::Intersection | B::Difference | B::Print | B::Native(Native::Fixed)) | Op::Remove => {
                args.iter().any(|arg| of(arg).symbolic)
            }
            Op::Loop(Loop::Filter, _) => of(&args[0]).symbolic,
            Op::Builtin(B::Set) => args.len() > 1,
            Op::Builtin(B::Union | B::Flatten | B::Range | B::Domain | B::Powerset | B::FunctionSet | B::Seq) => true,
            Op::Insert | Op::Choices(_) | Op::Loop(Loop::Map, _) | Op::Param(_) | Op::Call(_) => true,
            _ => results.iter().any(|result| of(result).symbolic),
        };
        match op {
            Op::Act(Act::Branch | Act::Each(_)) => facts.branches = true,
            Op::Act(Act::AssignFrom(_) | Act::Run(_) | Act::Every(_)) => (facts.assigns, facts.branches) = (true, true),
            Op::Act(Act::Assign(_) | Act::Keep(_) | Act::Label(_) | Act::Between(_) | Act::Finally) => {
                facts.assigns = true
            }
            Op::Possible(_) => (facts.assigns, facts.branches) = (false, false),
            Op::Let(lazies) => {
                facts.size =
                    lazies.iter().fold(facts.size, |size, &lazy| size.saturating_add(of(&ir.lazies[lazy].value).size));
            }
            Op::Lazy(_) => facts.levels += of(&results[0]).levels,
            _ => {}
        }
        facts
    }

    fn add_inputs(&mut self, ir: &Ir, op: &Op) {
        self.draws |= matches!(op, Op::Builtin(B::Native(native)) if native.effect() == Effect::Draw);
        match *op {
            Op::Var(register) => self.inputs.push(Input::Var(register)),
            Op::Open(register) | Op::IsUnset(register) | Op::Act(Act::Assign(register) | Act::AssignFrom(register)) => {
                self.inputs.push(Input::Open(register));
            }
            Op::Act(Act::Keep(ref variables)) => {
                self.inputs.extend(variables.iter().flat_map(|&at| [Input::Var(at), Input::Open(ir.stride + at)]));
            }
            Op::Slot(slot) => self.inputs.push(Input::Slot(slot)),
            Op::Param(slot) => self.inputs.push(Input::Param(slot)),
            Op::Lazy(lazy) => {
                self.absorb(&ir[ir.lazies[lazy].value].facts);
                self.inputs.push(Input::Lazy(lazy));
            }
            Op::Let(ref lazies) => {
                self.inputs.retain(|input| !matches!(input, Input::Lazy(lazy) if lazies.contains(lazy)))
            }
            Op::Bind(slot) | Op::Except(slot) | Op::Loop(_, slot) | Op::Act(Act::Each(slot) | Act::All(slot)) => {
                self.inputs.retain(|&input| input != Input::Slot(slot));
            }
            Op::Fold(a, b) => self.inputs.retain(|&input| input != Input::Slot(a) && input != Input::Slot(b)),
            Op::Possible(ref bank) | Op::Act(Act::Between(ref bank)) => {
                self.inputs.retain(|input| !matches!(input, Input::Open(register) if bank.contains(register)));
            }
            Op::Call(procedure) | Op::Act(Act::Run(procedure) | Act::Every(procedure)) => {
                let procedure = &ir.procedures[procedure];
                let Some(body) = procedure.body else { return self.provisional = true };
                let mut body = ir[body].facts.clone();
                body.inputs.retain(
                    |input| !matches!(input, Input::Param(slot) | Input::Slot(slot) if slot.frame == procedure.frame),
                );
                self.absorb(&body);
            }
            Op::Builtin(B::Print) | Op::Count(_) | Op::IfChanged(_) => self.effects = true,
            Op::Builtin(
                B::Always | B::Eventually | B::LeadsTo | B::WhilePlus | B::WeakFairness | B::StrongFairness,
            ) => self.temporal = true,
            Op::Builtin(B::Native(Native::Fixed)) => self.effects = false,
            Op::Builtin(B::Native(native)) => self.effects |= native.effect() != Effect::None,
            _ => {}
        }
    }
}

fn is_predicate(builtin: B) -> bool {
    matches!(builtin, B::And | B::Or | B::Not | B::Equivalent | B::Equal | B::NotEqual | B::In | B::SubsetEq)
        || matches!(builtin, B::Less | B::LessEq | B::Greater | B::GreaterEq | B::IsFiniteSet)
}

impl Ir {
    pub fn reads_next(&self, node: NodeId) -> bool {
        self[node].facts.inputs.iter().any(|input| matches!(*input, Input::Var(register) if register >= self.stride))
    }

    /// Makes the facts final, once the procedures from `first` on all have bodies. `since` is their first node.
    pub fn close_procedures(&mut self, first: usize, since: usize) {
        let unsure: Vec<usize> = (since..self.nodes.len()).filter(|&at| self.nodes[at].facts.provisional).collect();
        unsure.iter().for_each(|&at| self.nodes[at].facts.provisional = false);
        let mut changed = true;
        while core::mem::take(&mut changed) {
            for &at in &unsure {
                let facts = Facts::of(self, &self.nodes[at].op, &self.nodes[at].args);
                changed |= facts != self.nodes[at].facts;
                self.nodes[at].facts = facts;
            }
        }

        self.procedures[first..].iter_mut().for_each(|procedure| procedure.strict = u64::MAX);
        changed = true;
        while core::mem::take(&mut changed) {
            for at in first..self.procedures.len() {
                let (frame, body) = (self.procedures[at].frame, self.procedures[at].body);
                let strict = body.map_or(0, |body| self.surely_used(body, frame, &mut HashMap::new()));
                changed |= self.procedures[at].strict & !strict != 0;
                self.procedures[at].strict &= strict;
            }
        }
    }

    /// The parameters in `frame` that every evaluation of the node uses.
    fn surely_used(&self, id: NodeId, frame: usize, done: &mut HashMap<NodeId, u64>) -> u64 {
        if let Some(&used) = done.get(&id) {
            return used;
        }
        let args = &self[id].args[..];
        let mut all = |args: &[NodeId]| args.iter().fold(0, |used, &arg| used | self.surely_used(arg, frame, done));
        let used = match self[id].op {
            Op::Param(slot) if slot.frame == frame && slot.index < 64 => 1 << slot.index,
            Op::Lazy(lazy) => all(&[self.lazies[lazy].value]),
            Op::If => all(&args[..1]) | all(&args[1..2]) & all(&args[2..]),
            Op::Builtin(B::And | B::Or) | Op::Loop(..) | Op::Product => all(&args[..1]),
            Op::Except(_) | Op::Fold(..) => all(&args[..2]),
            Op::Call(callee) => {
                let strict = |&(at, _): &(usize, &NodeId)| at < 64 && self.procedures[callee].strict >> at & 1 != 0;
                args.iter().enumerate().filter(strict).fold(0, |used, (_, &arg)| used | all(&[arg]))
            }
            Op::Act(_) | Op::Possible(_) | Op::Unrefuted => 0,
            _ => all(args),
        };
        done.insert(id, used);
        used
    }
}
