//! Code for loops over listed sets. A symbolic set is left to the loop's closure.

use ravel_code::{Label, Operation, Variable, Word};
use ravel_tla_resolve::Builtin as B;

use super::super::foreign::{service0, service1, service2};
use super::writer::{Exit, FALSE, TRUE, Writer, ZERO, at, below, constant, equal, number};
use crate::ir::{Loop, NodeId, Op, Slot};
use crate::runtime::{Machine, Sweep, layout};
use crate::value::{Kind, MASK, Value, offsets};

/// The elements that have been picked from a set: as bits if it is a mask, and else on the stack.
struct Subset {
    set: Word,
    /// The bits, or where on the stack they begin.
    picked: Variable,
}

impl Writer<'_, '_> {
    /// Whether the set is most likely symbolic.
    pub fn is_unlisted(&self, set: NodeId) -> bool {
        match self.ir[set].op {
            Op::Const(value) => value.elements().is_none(),
            Op::Lazy(lazy) => self.is_unlisted(self.ir.lazies[lazy].value),
            Op::Builtin(B::Difference) | Op::Remove => self.is_unlisted(self.ir[set].args[0]),
            ref op => matches!(op, Op::Builtin(B::Powerset | B::FunctionSet) | Op::Choices(_)),
        }
    }

    pub fn need_listed(&mut self, set: Word, otherwise: Label) {
        let (is_mask, listed) = (self.is_mask(set), self.code.block());
        self.code.jump_if(is_mask, listed);
        self.need_kind(set, Kind::Set, otherwise);
        self.code.end(listed);
    }

    /// As [`Machine::each`], for a listed set. The body may jump out.
    pub fn each(&mut self, set: Word, body: impl FnOnce(&mut Self, Word)) {
        // For a mask, the bits that are left. For a list, how many bytes before its end the next element is.
        let (left, end) = (self.code.variable(), self.code.variable());
        let (ready, list) = (self.code.block(), self.code.block());
        let is_inline = self.is_inline(set);
        self.code.jump_if(!is_inline, list);
        let bits = self.shift_right(set, 3);
        self.code.set(left, bits);
        self.code.set(end, set);
        self.code.jump(ready);
        self.code.end(list);
        let count = self.len(set);
        let bytes = self.shift_left(count, 3);
        let beyond = self.add(set, bytes);
        self.code.set(left, bytes);
        self.code.set(end, beyond);
        self.code.end(ready);

        let (clock, done) = (self.get(layout::CLOCK), self.code.block());
        let due = self.add(clock, number(Sweep::FIRST));
        let sweep = self.shift_left(due, 1);
        let (sweep, again) = (self.code.local(sweep), self.code.repeat());
        self.code.jump_if(equal(left.into(), ZERO), done);
        let element = self.next_element(left, end.into());
        self.spend(number(1));
        self.repeated(|this| body(this, element));
        let (clock, due) = (self.get(layout::CLOCK), self.shift_right(sweep.into(), 1));
        self.code.jump_if(below(clock, due), again);
        self.code.cold();
        let later = self.call(service1(|m, sweep: usize| Sweep(sweep).take_back(m)), [sweep.into()]);
        self.code.set(sweep, later);
        self.code.jump(again);
        self.code.end(again);
        self.code.end(done);
    }

    fn next_element(&mut self, left: Variable, end: Word) -> Word {
        let (element, found, list) = (self.code.variable(), self.code.block(), self.code.block());
        let tag = self.tag(end);
        self.code.jump_if(equal(tag, ZERO), list);
        let lowest = self.code.trailing_zeros(left.into());
        let (payload, tag) = (self.shift_left(lowest, 3), self.subtract(tag, Word::Constant(MASK)));
        let (value, less) = (self.or(payload, tag), self.subtract(left.into(), number(1)));
        let rest = self.code.compute(left.into(), Operation::And, less);
        self.code.set(element, value);
        self.code.set(left, rest);
        self.code.jump(found);
        self.code.end(list);
        let place = self.subtract(end, left.into());
        let (value, rest) = (self.code.load(at(place, offsets::ITEMS / 8)), self.subtract(left.into(), number(8)));
        self.code.set(element, value);
        self.code.set(left, rest);
        self.code.end(found);
        element.into()
    }

    pub fn loop_value(&mut self, id: NodeId, kind: Loop, slot: Slot) -> Option<Word> {
        let args = &self.ir[id].args;
        if self.is_unlisted(args[0]) {
            return None;
        }
        let set = self.value(args[0]);
        let listed = |this: &mut Self, symbolic| {
            this.need_listed(set, symbolic);
            this.listed_loop(kind, set, slot, args[1])
        };
        Some(self.either(listed, |this| this.portable_binder(id, &[set])))
    }

    fn listed_loop(&mut self, kind: Loop, set: Word, slot: Slot, body: NodeId) -> Word {
        let each = |this: &mut Self, visit: &mut dyn FnMut(&mut Self, Word)| {
            this.each(set, |this, element| {
                this.bind(slot, element);
                visit(this, element);
            });
        };
        match kind {
            Loop::All | Loop::Any => {
                let (all, decided) = (kind == Loop::All, self.code.block());
                let truth = self.code.local(if all { FALSE } else { TRUE });
                each(self, &mut |this, _| this.test(body, Exit(!all, decided)));
                self.code.set(truth, if all { TRUE } else { FALSE });
                self.code.end(decided);
                truth.into()
            }
            Loop::Choose => {
                let (chosen, found) = (self.code.local(ZERO), self.code.block());
                each(self, &mut |this, element| {
                    this.code.set(chosen, element);
                    this.test(body, Exit(true, found));
                });
                self.error_unless(!equal(ZERO, ZERO));
                self.code.end(found);
                chosen.into()
            }
            Loop::Sum | Loop::Product => {
                let (total, none) = (self.code.local(number(usize::from(kind == Loop::Product))), self.code.block());
                each(self, &mut |this, _| this.tally(total, body, kind == Loop::Sum, none));
                self.code.end(none);
                self.count(total.into())
            }
            Loop::Filter => {
                let subset = self.no_elements(set);
                each(self, &mut |this, element| this.pick_if(&subset, element, body));
                self.subset(&subset)
            }
            _ => {
                let (base, age) = (self.stack_height(), self.get(layout::CLOCK));
                each(self, &mut |this, _| {
                    let item = this.value(body);
                    this.push(item);
                    this.pin(age);
                });
                match kind {
                    Loop::Function => self.attempt(service2(Machine::pop_function), [set, base]),
                    _ => self.attempt(service1(Machine::pop_set), [base]),
                }
            }
        }
    }

    pub fn fold(&mut self, id: NodeId, slot: Slot, so_far: Slot) -> Option<Word> {
        let args = &self.ir[id].args;
        if self.is_unlisted(args[1]) {
            return None;
        }
        let (first, set) = (self.value(args[0]), self.value(args[1]));
        let listed = |this: &mut Self, symbolic| {
            this.need_listed(set, symbolic);
            let (result, age) = (this.code.local(first), this.get(layout::CLOCK));
            this.each(set, |this, element| {
                this.bind(so_far, result.into());
                this.bind(slot, element);
                let value = this.value(args[2]);
                this.code.set(result, value);
                let (is_inline, kept) = (this.is_inline(value), this.code.block());
                this.code.jump_if(is_inline, kept);
                this.pin(age);
                this.code.end(kept);
            });
            result.into()
        };
        Some(self.either(listed, |this| this.portable_binder(id, &[first, set])))
    }

    pub fn pick(&mut self, set: Value, conditions: &[NodeId]) -> Option<Word> {
        let (elements, subset) = (set.elements()?, self.no_elements(constant(set)));
        elements.zip(conditions).for_each(|(element, &fits)| self.pick_if(&subset, constant(element), fits));
        Some(self.subset(&subset))
    }

    fn stack_height(&mut self) -> Word {
        self.call(service0(|m| m.stack.len()), [])
    }

    fn push(&mut self, item: Word) {
        self.call(service1(|m, item: Value| m.stack.push(item)), [item]);
    }

    /// Writes the first code for a mask, and the second for a list.
    fn by_form(&mut self, set: Word, mask: impl FnOnce(&mut Self), list: impl FnOnce(&mut Self)) {
        let (is_inline, done, is_list) = (self.is_inline(set), self.code.block(), self.code.block());
        self.code.jump_if(!is_inline, is_list);
        mask(self);
        self.code.jump(done);
        self.code.end(is_list);
        list(self);
        self.code.end(done);
    }

    fn no_elements(&mut self, set: Word) -> Subset {
        let picked = self.code.local(ZERO);
        let of_list = |this: &mut Self| {
            let base = this.stack_height();
            this.code.set(picked, base);
        };
        self.by_form(set, |_| {}, of_list);
        Subset { set, picked }
    }

    fn pick_if(&mut self, &Subset { set, picked }: &Subset, element: Word, fits: NodeId) {
        let passed_over = self.code.block();
        self.test(fits, Exit(false, passed_over));
        let set_bit = |this: &mut Self| {
            let payload = this.shift_right(element, 3);
            let bit = this.code.compute(number(8), Operation::ShiftLeft, payload);
            let more = this.or(picked.into(), bit);
            this.code.set(picked, more);
        };
        self.by_form(set, set_bit, |this| this.push(element));
        self.code.end(passed_over);
    }

    fn subset(&mut self, &Subset { set, picked }: &Subset) -> Word {
        let of_mask = |this: &mut Self| {
            let tag = this.tag(set);
            let mask = this.or(picked.into(), tag);
            let mask = this.code.select(equal(picked.into(), ZERO), constant(Value::EMPTY), mask);
            this.code.set(picked, mask);
        };
        let of_list = |this: &mut Self| {
            let list = this.attempt(service2(Machine::pop_subset), [set, picked.into()]);
            this.code.set(picked, list);
        };
        self.by_form(set, of_mask, of_list);
        picked.into()
    }
}
