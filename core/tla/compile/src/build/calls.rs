//! Lazies, and calls of procedures.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::{Builder, Ending, Get, run};
use crate::ir::{Ir, Node, NodeId, Op, Procedure};
use crate::runtime::{Frame, Machine, Res};
use crate::value::Value;

/// How an argument gets into its slot.
enum Pass {
    Now(Get),
    /// The number of the routine that computes it at its first use.
    Later(usize),
    /// A parameter of the caller: its value if it has one by now, or else a routine.
    On {
        hops: usize,
        index: usize,
        routine: usize,
    },
}

/// Whether an argument is evaluated before the call.
pub(super) fn is_eager(procedure: &Procedure, at: usize, arg: &Node) -> bool {
    let is_strict = at < 64 && procedure.strict >> at & 1 != 0 && !arg.facts.effects;
    is_strict || matches!(arg.op, Op::Const(_) | Op::Var(_) | Op::Slot(_))
}

/// How many levels of the stack a call takes.
pub(super) fn levels(ir: &Ir, procedure: &Procedure) -> usize {
    procedure.body.map_or(0, |body| ir[body].facts.levels) + if procedure.is_action { 4 } else { 2 }
}

/// Makes the frame of a call.
pub(super) struct Caller {
    passes: Box<[Pass]>,
    size: usize,
    /// From the caller's frame to the new frame's parent.
    hops: Option<usize>,
    pub routine: usize,
    pub levels: usize,
}

impl Caller {
    #[inline(always)]
    pub fn frame(&self, m: &mut Machine) -> Res<Frame> {
        let frame = m.new_frame(self.size, self.hops.map_or(Frame::NONE, |hops| m.frame().up(hops)))?;
        for (at, pass) in self.passes.iter().enumerate() {
            let value = match *pass {
                Pass::Now(ref code) => code.get(m)?,
                Pass::Later(routine) => Value::pending(routine),
                Pass::On { hops, index, routine } => {
                    let value = m.frame().up(hops).get(index);
                    if value.as_pending().is_some() { Value::pending(routine) } else { value }
                }
            };
            frame.set(at, value);
        }
        Ok(frame)
    }
}

/// Marks the slots of lazies as not evaluated, and notes when.
#[inline(always)]
pub(super) fn declare(m: &mut Machine, slots: &[usize]) {
    let (frame, pending) = (m.frame(), Value::pending(m.temporary.used()));
    slots.iter().for_each(|&slot| frame.set(slot, pending));
}

impl Builder<'_> {
    pub(super) fn slots_of(&self, lazies: &[usize]) -> Box<[usize]> {
        lazies
            .iter()
            .map(|&lazy| &self.ir.lazies[lazy])
            .filter(|lazy| lazy.shared)
            .map(|lazy| lazy.slot.index)
            .collect()
    }

    pub(super) fn declaring(&mut self, lazies: &[usize], body: NodeId) -> Get {
        let (slots, body) = (self.slots_of(lazies), self.value(body));
        if slots.is_empty() {
            return body;
        }
        run(move |m| {
            declare(m, &slots);
            body.get(m)
        })
    }

    pub(super) fn lazy(&mut self, id: usize) -> Get {
        let lazy = &self.ir.lazies[id];
        let (hops, index) = (self.hops(lazy.slot.frame), lazy.slot.index);
        if !lazy.shared && hops == 0 {
            return self.value(lazy.value);
        }
        let code = self.lazies.get(&id).cloned().unwrap_or_else(|| {
            let frame = core::mem::replace(&mut self.frame, lazy.slot.frame);
            let code = Arc::new(self.value(lazy.value));
            self.frame = frame;
            self.lazies.insert(id, code.clone());
            code
        });
        if !lazy.shared {
            return run(move |m| m.in_frame(m.frame().up(hops), |m| code.get(m)));
        }
        run(move |m| {
            let frame = m.frame().up(hops);
            let value = frame.get(index);
            let Some(age) = value.as_pending() else { return Ok(value) };
            let value = m.in_frame(frame, |m| code.get(m))?;
            frame.set(index, value);
            m.pin(age);
            Ok(value)
        })
    }

    /// Registers code that runs later, in the present frame.
    pub(super) fn later(&mut self, code: Get, node: NodeId, slot: usize) -> usize {
        let number = self.shop.reserve(false);
        self.shop.routines.values[number] = Some(self.routine(code, node, slot));
        number
    }

    pub(super) fn caller(&mut self, id: usize, args: &[NodeId]) -> Caller {
        if self.generating {
            self.generated_procedure(id);
        } else if self.shop.built.insert(id) {
            self.wanted.push(id);
        }
        let procedure = &self.ir.procedures[id];
        let pass = |(at, &arg): (usize, &NodeId)| {
            let (code, node) = (self.value(arg), &self.ir[arg]);
            match node.op {
                _ if is_eager(procedure, at, node) => Pass::Now(code),
                Op::Param(slot) => {
                    Pass::On { hops: self.hops(slot.frame), index: slot.index, routine: self.later(code, arg, 0) }
                }
                _ => Pass::Later(self.later(code, arg, 0)),
            }
        };
        let (passes, shape) = (args.iter().enumerate().map(pass).collect(), &self.ir.frames[procedure.frame]);
        Caller {
            passes,
            size: shape.size,
            hops: shape.parent.map(|parent| self.hops(parent)),
            routine: procedure.routine,
            levels: levels(self.ir, procedure),
        }
    }

    pub(super) fn call(&mut self, procedure: usize, args: &[NodeId]) -> Get {
        let caller = self.caller(procedure, args);
        run(move |m| {
            let frame = caller.frame(m)?;
            m.call(caller.routine, frame)
        })
    }

    pub(super) fn procedure(&mut self, id: usize) {
        let procedure = &self.ir.procedures[id];
        let Some(body) = procedure.body else { return };
        (self.frame, self.enclosing) = (procedure.frame, None);
        if procedure.is_action {
            self.shop.routines.actions[procedure.routine] = Some(self.whole_action(body, Ending::Return));
        } else {
            let code = self.value(body);
            self.shop.routines.values[procedure.routine] = Some(self.routine(code, body, 0));
        }
    }
}
