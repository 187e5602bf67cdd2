//! Code for lazies, parameters and calls of procedures.

use ravel_code::{Callee, Word};

use super::super::calls::{is_eager, levels};
use super::super::foreign::{service0, service2};
use super::writer::{MACHINE, Writer, ZERO, at, below, constant, equal, number};
use crate::ir::{NodeId, Op, Slot};
use crate::runtime::{Limit, Machine, Trouble, layout};
use crate::value::{PENDING, Value};

impl Writer<'_, '_> {
    /// Marks the slots of lazies as not evaluated, and notes when.
    pub fn declare(&mut self, lazies: &[usize]) {
        let slots = self.builder.slots_of(lazies);
        if !slots.is_empty() {
            let clock = self.get(layout::CLOCK);
            let note = self.shift_left(clock, 5);
            let pending = self.or(note, Word::Constant(PENDING));
            slots.iter().for_each(|&slot| self.code.store(at(self.frame, slot), pending));
        }
    }

    /// What a slot holds, or if that is pending, what `compute` makes of it.
    fn unless_pending(&mut self, frame: Word, slot: usize, compute: impl FnOnce(&mut Self, Word) -> Word) -> Word {
        let held = self.code.load(at(frame, slot));
        let (result, done) = (self.code.local(held), self.code.block());
        let marker = self.and(held, 31);
        self.code.jump_if(!equal(marker, Word::Constant(PENDING)), done);
        let value = compute(self, held);
        self.code.set(result, value);
        self.code.end(done);
        result.into()
    }

    pub fn parameter(&mut self, slot: Slot) -> Word {
        let frame = self.frame_of(slot);
        self.unless_pending(frame, slot.index, |this, _| {
            this.attempt(service2(Machine::argument), [frame, number(slot.index)])
        })
    }

    /// Calls a function in another frame. It gives a value or a fault.
    fn call_in(&mut self, frame: Word, function: u32) -> Word {
        let is_other = frame != self.frame;
        if is_other {
            self.put(layout::FRAME, frame);
        }
        let result = self.code.call(Callee::Own(function), &[MACHINE, ZERO]);
        if is_other {
            self.put(layout::FRAME, self.frame);
        }
        result
    }

    pub fn lazy(&mut self, id: usize) -> Word {
        let lazy = &self.ir.lazies[id];
        let frame = self.frame_of(lazy.slot);
        if !lazy.shared && frame == self.frame {
            return self.value(lazy.value);
        }
        let here = core::mem::replace(&mut self.builder.frame, lazy.slot.frame);
        let function = self.builder.value_function(lazy.value, false);
        self.builder.frame = here;
        let evaluate = |this: &mut Self| {
            let value = this.call_in(frame, function);
            this.checked(value)
        };
        if !lazy.shared {
            return evaluate(self);
        }
        self.unless_pending(frame, lazy.slot.index, |this, pending| {
            let value = evaluate(this);
            this.code.store(at(frame, lazy.slot.index), value);
            let age = this.shift_right(pending, 5);
            this.pin(age);
            value
        })
    }

    pub fn call_procedure(&mut self, id: usize, args: &[NodeId]) -> Option<Word> {
        let (procedure, function) = (&self.ir.procedures[id], self.builder.generated_procedure(id)?);
        let shape = &self.ir.frames[procedure.frame];
        let parent = shape.parent.map_or(ZERO, |parent| self.frame_above(self.builder.hops(parent)));
        let frame = self.attempt(service2(Machine::new_frame), [number(shape.size), parent]);
        for (index, &arg) in args.iter().enumerate() {
            let value = if is_eager(procedure, index, &self.ir[arg]) { self.value(arg) } else { self.postponed(arg) };
            self.code.store(at(frame, index), value);
        }

        // As `Machine::descend`.
        let (needed, left, room) = (number(levels(self.ir, procedure)), self.get(layout::LEVELS), self.code.block());
        self.code.jump_if(!below(left, needed), room);
        self.code.cold();
        self.attempt(service0(|m| m.fail::<()>(Trouble::Limit(Limit::Recursion))), []);
        self.code.end(room);
        self.spend(number(1));
        let fewer = self.subtract(left, needed);
        self.put(layout::LEVELS, fewer);
        let result = self.call_in(frame, function);
        self.put(layout::LEVELS, left);
        Some(self.checked(result))
    }

    /// An argument that waits for its first use. A parameter that has its value by now need not.
    fn postponed(&mut self, arg: NodeId) -> Word {
        let code = self.builder.value(arg);
        let pending = constant(Value::pending(self.builder.later(code, arg, 0)));
        let Op::Param(slot) = self.ir[arg].op else { return pending };
        let frame = self.frame_of(slot);
        self.unless_pending(frame, slot.index, |_, _| pending)
    }
}
