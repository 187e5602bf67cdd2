//! Code for expressions.

use ravel_code::{Label, Operation, Relation, Test, Word};
use ravel_tla_resolve::Builtin as B;

use super::super::foreign::{service1, service2, service3};
use super::super::operations;
use super::super::operators::{MOST_WAYS, table_form};
use super::writer::{Exit, FALSE, TRUE, Writer, ZERO, at, below, constant, equal, known, number, operand};
use crate::ir::{Loop, NodeId, Op, Slot};
use crate::runtime::{Machine, OPERANDS, layout};
use crate::value::{Hash, INT, Kind, MASK, MASK_BITS, Value};

/// A node of this size is worth a call, if it would otherwise be written twice or into a full function.
const WORTH_A_CALL: u16 = 12;

/// All that is known of a function before its values are.
struct Shape {
    kind: Kind,
    domain: Value,
    count: usize,
    hash: Hash,
}

impl Writer<'_, '_> {
    pub fn value(&mut self, id: NodeId) -> Word {
        self.elsewhere(id).unwrap_or_else(|| self.plain(id))
    }

    /// The node's value, unless its code should be written right here.
    pub fn elsewhere(&mut self, id: NodeId) -> Option<Word> {
        if let Some(value) = self.reused(id) {
            return Some(value);
        }
        if let Some(closure) = self.builder.remembered(id) {
            return Some(self.run_closure(closure));
        }
        let node = &self.ir[id];
        let is_large = node.facts.size >= WORTH_A_CALL || matches!(node.op, Op::Lazy(_)) && self.is_full();
        if !is_large || self.depth == 0 || self.builder.forge().written.insert(id) && !self.is_full() {
            return None;
        }
        let function = self.builder.value_function(id, true);
        Some(self.evaluate_by(function))
    }

    pub fn plain(&mut self, id: NodeId) -> Word {
        if self.is_condition(id) {
            let (truth, done) = (self.code.local(FALSE), self.code.block());
            self.condition(id, Exit(false, done));
            self.code.set(truth, TRUE);
            self.code.end(done);
            return truth.into();
        }
        self.nested(|this| this.operation(id)).unwrap_or_else(|| {
            let closure = self.builder.plain(id);
            self.run_closure(closure)
        })
    }

    /// `None`, with nothing written, for an operation that is left to its closure.
    fn operation(&mut self, id: NodeId) -> Option<Word> {
        Some(match (&self.ir[id].op, &self.ir[id].args[..]) {
            _ if self.is_too_wide(id) => return None,
            (&Op::Const(value), _) => constant(value),
            (&Op::Var(register), _) => self.code.load(at(self.registers, register)),
            (&Op::Open(register), _) => {
                let is_known = self.is_known(register);
                self.error_unless(is_known);
                self.code.load(at(self.registers, register))
            }
            (&Op::Slot(slot), _) => {
                let frame = self.frame_of(slot);
                self.code.load(at(frame, slot.index))
            }
            (&Op::Param(slot), _) => self.parameter(slot),
            (&Op::Lazy(lazy), _) => self.lazy(lazy),
            (&Op::Call(procedure), args) => self.call_procedure(procedure, args)?,
            (Op::Let(lazies), &[body]) => {
                self.declare(lazies);
                self.value(body)
            }
            (&Op::Bind(slot), &[value, body]) => {
                let value = self.value(value);
                self.bind(slot, value);
                self.value(body)
            }
            (Op::If, &[condition, then, otherwise]) => {
                let (result, done, no) = (self.code.variable(), self.code.block(), self.code.block());
                self.test(condition, Exit(false, no));
                let value = self.value(then);
                self.code.set(result, value);
                self.code.jump(done);
                self.code.end(no);
                let value = self.value(otherwise);
                self.code.set(result, value);
                self.code.end(done);
                result.into()
            }
            (&Op::IfChanged(reads), &[conjunct]) => {
                let (result, done) = (self.code.local(TRUE), self.code.block());
                let changes = self.get(layout::CHANGES);
                let changes = self.and(changes, super::super::relevant(reads).into());
                self.code.jump_if(equal(changes, ZERO), done);
                let value = self.value(conjunct);
                self.code.set(result, value);
                self.code.end(done);
                result.into()
            }
            (&Op::Except(slot), _) => self.except(id, slot),
            (&Op::Loop(kind, slot), _) if kind != Loop::Select => self.loop_value(id, kind, slot)?,
            (&Op::Fold(slot, so_far), _) => self.fold(id, slot, so_far)?,
            (&Op::Possible(_), &[action]) => self.possible(action),
            (&Op::Pick(set), conditions) => self.pick(set, conditions)?,
            (op @ (Op::Sum | Op::Product), args) => {
                let (is_sum, done) = (*op == Op::Sum, self.code.block());
                let total = self.code.local(number(usize::from(!is_sum)));
                args.iter().for_each(|&arg| self.tally(total, arg, is_sum, done));
                self.code.end(done);
                self.count(total.into())
            }
            (&Op::Table(domain), args) if args.len() <= OPERANDS => {
                let ((kind, domain), count) = (table_form(domain, args.len()), args.len());
                let shape = Shape { kind, domain, count, hash: Machine::domain_hash(kind, domain) };
                let shape = Word::Constant(self.builder.forge().keep(shape));
                self.evaluate_operands(args);
                let make = |m: &mut Machine, shape: &Shape| m.table(shape.kind, shape.domain, shape.hash, shape.count);
                self.attempt(service1(make), [shape])
            }
            (Op::Builtin(B::Set), args) if (2..=OPERANDS).contains(&args.len()) => {
                self.evaluate_operands(args);
                let make = |m: &mut Machine, count: usize| {
                    let base = m.stack.len();
                    m.stack.extend(&m.operands[..count]);
                    m.pop_set(base)
                };
                self.attempt(service1(make), [number(args.len())])
            }
            (Op::InAny, &[element, a, b]) => {
                let words = [self.value(element), self.value(a), self.value(b)];
                let member = |m: &mut Machine, element: Value, a: Value, b: Value| {
                    let parts = [m.need_set(a)?, m.need_set(b)?];
                    m.member_of_any(element, &parts)
                };
                self.attempt(service3(member), words)
            }
            (&Op::Component { at, count }, &[tuple]) => {
                let tuple = self.value(tuple);
                self.attempt(service3(Machine::component), [tuple, number(at), number(count)])
            }
            (op, &[a]) => {
                let (service, a) = (operations::unary(op)?.service(), self.value(a));
                self.either(|this, slow| this.unary(op, a, slow), |this| this.attempt(service, [a]))
            }
            (op, &[a, b]) => {
                let (service, a, b) = (operations::binary(op)?.service(), self.value(a), self.value(b));
                match op {
                    Op::Builtin(B::Apply | B::Add | B::Subtract) => {
                        self.either(|this, slow| this.binary(op, a, b, slow), |this| this.attempt(service, [a, b]))
                    }
                    _ => self.attempt(service, [a, b]),
                }
            }
            _ => return None,
        })
    }

    fn evaluate_operands(&mut self, args: &[NodeId]) {
        let values: alloc::vec::Vec<_> = args.iter().map(|&arg| self.value(arg)).collect();
        self.pass(&values);
    }

    pub fn is_known(&mut self, register: usize) -> Test {
        let known = self.get(layout::KNOWN);
        let bits = self.code.load(at(known, register / 64));
        !equal(self.and(bits, 1 << (register % 64)), ZERO)
    }

    /// Jumps to `otherwise` unless the value is an object of this kind.
    pub fn need_kind(&mut self, value: Word, kind: Kind, otherwise: Label) {
        let is_inline = self.is_inline(value);
        self.code.jump_if(is_inline, otherwise);
        let actual = self.kind(value);
        self.code.jump_if(!equal(actual, number(kind as usize)), otherwise);
    }

    fn unary(&mut self, op: &Op, a: Word, slow: Label) -> Word {
        match op {
            Op::Settle => {
                let (is_inline, settled) = (self.is_inline(a), self.code.block());
                self.code.jump_if(is_inline, settled);
                let kind = self.kind(a);
                self.code.jump_if(!below(kind, number(Kind::Range as usize)), slow);
                self.code.end(settled);
                a
            }
            Op::Builtin(B::Cardinality) => {
                let is_mask = self.is_mask(a);
                self.code.jump_if(!is_mask, slow);
                let bits = self.shift_right(a, 3);
                let count = self.code.count_ones(bits);
                self.count(count)
            }
            Op::Builtin(B::Len) => {
                self.need_kind(a, Kind::Sequence, slow);
                let items = self.len(a);
                let count = self.subtract(items, number(1));
                self.count(count)
            }
            Op::Builtin(B::Head) => {
                self.need_kind(a, Kind::Sequence, slow);
                let items = self.len(a);
                self.code.jump_if(below(items, number(2)), slow);
                self.item(a, 1)
            }
            _ => {
                self.code.jump(slow);
                a
            }
        }
    }

    fn binary(&mut self, op: &Op, a: Word, b: Word, slow: Label) -> Word {
        if *op == Op::Builtin(B::Apply) {
            self.need_function(a, slow);
            let place = self.place(a, b, slow);
            return self.value_at(a, place);
        }
        self.need_small(a, b, slow);
        let b = self.subtract(b, Word::Constant(INT));
        let is_sum = *op == Op::Builtin(B::Add);
        let result = if is_sum { self.add(a, b) } else { self.subtract(a, b) };
        // A sum overflows if its sign is that of neither operand. For a difference, `a` is the sum of the other two.
        let (sum, first) = if is_sum { (result, a) } else { (a, result) };
        let (first, second) = (self.xor(sum, first), self.xor(sum, b));
        let both = self.code.compute(first, Operation::And, second);
        self.code.jump_if(Test(both, Relation::Less, ZERO), slow);
        result
    }

    /// Jumps to `otherwise` unless both are integers that fit a word.
    pub fn need_small(&mut self, a: Word, b: Word, otherwise: Label) {
        let is_small = |word| known(word).is_some_and(|value| value.as_small().is_some());
        let is_small = if is_small(a) || is_small(b) {
            equal(self.tag(if is_small(a) { b } else { a }), Word::Constant(INT))
        } else {
            let (a, b) = (self.xor(a, Word::Constant(INT)), self.xor(b, Word::Constant(INT)));
            let either = self.or(a, b);
            equal(self.tag(either), ZERO)
        };
        self.code.jump_if(!is_small, otherwise);
    }

    fn need_function(&mut self, value: Word, otherwise: Label) {
        const { assert!(Kind::Sequence as u8 == 0 && Kind::Function as u8 == 1) };
        let is_inline = self.is_inline(value);
        self.code.jump_if(is_inline, otherwise);
        let kind = self.kind(value);
        self.code.jump_if(!below(kind, number(2)), otherwise);
    }

    /// As [`Value::bit_for`].
    pub fn bit_for(&mut self, mask: Word, element: Word, otherwise: Label) -> Word {
        let (tag, wanted) = (self.tag(mask), self.tag(element));
        let wanted = self.add(wanted, Word::Constant(MASK));
        self.code.jump_if(!equal(tag, wanted), otherwise);
        self.code.jump_if(!below(element, Word::Constant(MASK_BITS << 3)), otherwise);
        let payload = self.shift_right(element, 3);
        self.code.compute(number(8), Operation::ShiftLeft, payload)
    }

    /// The place of a key in a function, if its domain is a mask that has it.
    fn place(&mut self, function: Word, key: Word, otherwise: Label) -> Word {
        let domain = match known(function).and_then(Value::as_function) {
            Some(function) => constant(function.split().0),
            None => self.item(function, 0),
        };
        let lower = if let Some(singleton) = known(key).and_then(Value::as_singleton) {
            // One test shows both the kind of the domain and that it has the key.
            let shown = self.and(domain, singleton.bits() | 7);
            self.code.jump_if(!equal(shown, constant(singleton)), otherwise);
            self.and(domain, (singleton.bits() & !7) - 8)
        } else {
            let bit = self.bit_for(domain, key, otherwise);
            let present = self.code.compute(domain, Operation::And, bit);
            self.code.jump_if(equal(present, ZERO), otherwise);
            let lower = self.subtract(bit, number(8));
            self.code.compute(domain, Operation::And, lower)
        };
        self.code.count_ones(lower)
    }

    fn value_at(&mut self, function: Word, place: Word) -> Word {
        let offset = self.shift_left(place, 3);
        let moved = self.add(function, offset);
        self.item(moved, 1)
    }

    fn except(&mut self, id: NodeId, slot: Slot) -> Word {
        let args = &self.ir[id].args;
        let (function, key) = (self.value(args[0]), self.value(args[1]));
        let quickly = |this: &mut Self, not_a_table| {
            this.need_function(function, not_a_table);
            let (result, done) = (this.code.local(function), this.code.block());
            let search = |this: &mut Self| {
                let place = |m: &mut Machine, function: Value, key: Value| {
                    function.object().and_then(|table| m.place(table, key)).unwrap_or(usize::MAX)
                };
                let place = this.call(service2(place), [function, key]);
                this.code.jump_if(equal(place, number(usize::MAX)), done);
                place
            };
            let place = this.either(|this, slow| this.place(function, key, slow), search);
            let old = this.value_at(function, place);
            this.bind(slot, old);
            let new = this.value(args[2]);
            this.code.jump_if(equal(new, old), done);
            let changed = this.attempt(service3(Machine::replace), [function, place, new]);
            this.code.set(result, changed);
            this.code.end(done);
            result.into()
        };
        self.either(quickly, |this| this.portable_binder(id, &[function, key]))
    }

    /// Leaves a binder to its closure, given the values of the arguments before its body.
    pub fn portable_binder(&mut self, id: NodeId, operands: &[Word]) -> Word {
        let closure = self.portable(|builder| builder.binder(id, |_, at, _| operand(at)));
        self.pass(operands);
        self.run_closure(closure)
    }

    /// The number of ways that a node stands for.
    pub fn ways(&mut self, id: NodeId) -> Word {
        let value = self.value(id);
        let (tag, count, truth) = (self.tag(value), self.shift_right(value, 3), self.shift_right(value, 5));
        self.code.select(equal(tag, Word::Constant(INT)), count, truth)
    }

    /// Adds a node's ways to the total, or multiplies it by them. A product jumps to `none` once it is zero.
    pub fn tally(&mut self, total: ravel_code::Variable, id: NodeId, is_sum: bool, none: Label) {
        let ways = self.ways(id);
        let exact = self.code.compute(total.into(), if is_sum { Operation::Add } else { Operation::Multiply }, ways);
        let capped = self.least(exact, Word::Constant(MOST_WAYS));
        self.code.set(total, capped);
        if !is_sum {
            self.code.jump_if(equal(capped, ZERO), none);
        }
    }
}
