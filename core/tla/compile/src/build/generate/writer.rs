//! The state of one function that is being written, and the idioms that all its parts use.

use ravel_code::{Address, Callee, Function, Label, Operation, Relation, Test, Variable, Width, Word};

use super::super::foreign::{Service, service0, service1};
use super::super::{Builder, Get, run};
use super::Task;
use crate::ir::{Ir, NodeId, Slot};
use crate::runtime::Machine;
use crate::runtime::layout::{self, Field};
use crate::value::{Value, offsets};

/// Past either limit, what is left goes in functions of its own.
const MOST_INSTRUCTIONS: usize = 1200;
const MOST_DEPTH: usize = 24;
/// A node with more operands is left to its closure. Cranelift takes memory by the square of a function's size.
const MOST_OPERANDS: usize = 512;

pub(super) const MACHINE: Word = Word::Variable(Variable(0));
/// The address of what follows an action, or zero if the first way ends it.
pub(super) const THEN: Word = Word::Variable(Variable(1));

pub(super) const ZERO: Word = Word::Constant(0);
pub(super) const FALSE: Word = Word::Constant(Value::FALSE.bits());
pub(super) const TRUE: Word = Word::Constant(Value::TRUE.bits());

pub(super) fn number(number: usize) -> Word {
    Word::Constant(number as u64)
}

pub(super) fn constant(value: Value) -> Word {
    Word::Constant(value.bits())
}

/// The value that a word is known to be.
pub(super) fn known(word: Word) -> Option<Value> {
    match word {
        Word::Constant(bits) => Some(Value::from_bits(bits)),
        Word::Variable(_) => None,
    }
}

pub(super) fn equal(a: Word, b: Word) -> Test {
    Test(a, Relation::Equal, b)
}

pub(super) fn below(a: Word, b: Word) -> Test {
    Test(a, Relation::Below, b)
}

/// The word at this index from an address.
pub(super) fn at(base: Word, index: usize) -> Address {
    Address { base, offset: 8 * index as u32, width: Width::Whole }
}

pub(super) fn field(Field { offset, width }: Field) -> Address {
    Address { base: MACHINE, offset: offset as u32, width }
}

/// Where a condition goes if it has this truth value. Otherwise it falls through.
#[derive(Clone, Copy)]
pub(super) struct Exit(pub bool, pub Label);

pub(super) struct Writer<'a, 'b> {
    pub builder: &'b mut Builder<'a>,
    pub ir: &'a Ir,
    pub code: Function,
    pub frame: Word,
    pub registers: Word,
    /// Where to go after a fault, or when an action is to stop, and the function's result then.
    pub leave: Label,
    pub left_with: Variable,
    /// Whether an action that leaves must first undo its assignments.
    pub undoes: bool,
    pub depth: usize,
}

impl<'a, 'b> Writer<'a, 'b> {
    pub fn write(builder: &'b mut Builder<'a>, task: Task) -> Function {
        let mut code = Function::default();
        let (frame, registers) = (code.load(field(layout::FRAME)), code.load(field(layout::REGISTERS)));
        let (left_with, leave) = (code.local(ZERO), code.block());
        let mut writer =
            Writer { ir: builder.ir, builder, code, frame, registers, leave, left_with, undoes: true, depth: 0 };
        let result = match task {
            Task::Plain(id) => writer.plain(id),
            Task::Value(id) => writer.value(id),
            Task::Action(rest) => {
                writer.undoes = !rest.is_outermost();
                writer.go_on(&rest);
                TRUE
            }
        };
        writer.code.give(result);
        writer.code.end(leave);
        writer.code.cold();
        writer.code.give(left_with.into());
        writer.code
    }

    pub fn is_full(&self) -> bool {
        self.depth >= MOST_DEPTH || self.code.instructions().len() >= MOST_INSTRUCTIONS
    }

    pub fn is_too_wide(&self, id: NodeId) -> bool {
        self.ir[id].args.len() > MOST_OPERANDS
    }

    pub fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    /// Writes code that runs many times for each run of the code around it.
    pub fn repeated<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let enclosing = self.builder.enclosing.take();
        let result = write(self);
        self.builder.enclosing = enclosing;
        result
    }

    pub fn and(&mut self, a: Word, bits: u64) -> Word {
        self.code.compute(a, Operation::And, Word::Constant(bits))
    }

    pub fn shift_left(&mut self, a: Word, distance: usize) -> Word {
        self.code.compute(a, Operation::ShiftLeft, number(distance))
    }

    pub fn shift_right(&mut self, a: Word, distance: usize) -> Word {
        self.code.compute(a, Operation::ShiftRight, number(distance))
    }

    pub fn add(&mut self, a: Word, b: Word) -> Word {
        self.code.compute(a, Operation::Add, b)
    }

    pub fn subtract(&mut self, a: Word, b: Word) -> Word {
        self.code.compute(a, Operation::Subtract, b)
    }

    pub fn or(&mut self, a: Word, b: Word) -> Word {
        self.code.compute(a, Operation::Or, b)
    }

    pub fn xor(&mut self, a: Word, b: Word) -> Word {
        self.code.compute(a, Operation::Xor, b)
    }

    pub fn least(&mut self, a: Word, b: Word) -> Word {
        self.code.select(below(a, b), a, b)
    }

    pub fn tag(&mut self, value: Word) -> Word {
        self.and(value, 7)
    }

    /// As [`Value::count`].
    pub fn count(&mut self, count: Word) -> Word {
        let shifted = self.shift_left(count, 3);
        self.or(shifted, constant(Value::count(0)))
    }

    pub fn is_inline(&mut self, value: Word) -> Test {
        !equal(self.tag(value), ZERO)
    }

    pub fn is_mask(&mut self, value: Word) -> Test {
        below(Word::Constant(crate::value::MASK), self.tag(value))
    }

    pub fn kind(&mut self, object: Word) -> Word {
        match known(object).and_then(Value::object) {
            Some(object) => number(object.kind() as usize),
            None => self.code.load(Address { base: object, offset: offsets::KIND as u32, width: Width::Byte }),
        }
    }

    /// How many items an object has.
    pub fn len(&mut self, object: Word) -> Word {
        self.code.load(Address { base: object, offset: offsets::LEN as u32, width: Width::Half })
    }

    pub fn item(&mut self, object: Word, index: usize) -> Word {
        self.code.load(at(object, offsets::ITEMS / 8 + index))
    }

    pub fn get(&mut self, of_machine: Field) -> Word {
        self.code.load(field(of_machine))
    }

    pub fn put(&mut self, of_machine: Field, word: Word) {
        self.code.store(field(of_machine), word);
    }

    /// The frame that lies so many parents above the present one.
    pub fn frame_above(&mut self, hops: usize) -> Word {
        (0..hops).fold(self.frame, |frame, _| {
            let base = self.subtract(frame, number(layout::PARENT_BEFORE));
            self.code.load(Address { base, offset: 0, width: Width::ADDRESS })
        })
    }

    pub fn frame_of(&mut self, slot: Slot) -> Word {
        self.frame_above(self.builder.hops(slot.frame))
    }

    pub fn bind(&mut self, slot: Slot, value: Word) {
        self.code.store(at(self.frame, slot.index), value);
    }

    /// As [`Machine::pin`].
    pub fn pin(&mut self, age: Word) {
        let oldest = self.get(layout::OLDEST);
        let oldest = self.least(oldest, age);
        self.put(layout::OLDEST, oldest);
    }

    /// As [`Machine::spend`].
    pub fn spend(&mut self, count: Word) {
        let (steps, fine) = (self.get(layout::STEPS), self.code.block());
        let steps = self.subtract(steps, count);
        self.put(layout::STEPS, steps);
        self.code.jump_if(Test(steps, Relation::NotLess, ZERO), fine);
        self.code.cold();
        self.attempt(service0(Machine::poll), []);
        self.code.end(fine);
    }

    pub fn call<const N: usize>(&mut self, service: Service<N>, words: [Word; N]) -> Word {
        self.code.call(Callee::Runtime(service.address()), &[&[MACHINE], &words[..]].concat())
    }

    /// Leaves if the result is a fault.
    pub fn checked(&mut self, result: Word) -> Word {
        self.code.jump_if(equal(result, ZERO), self.leave);
        result
    }

    /// Calls a service that may fail.
    pub fn attempt<const N: usize>(&mut self, service: Service<N>, words: [Word; N]) -> Word {
        let result = self.call(service, words);
        self.checked(result)
    }

    pub fn evaluate_by(&mut self, function: u32) -> Word {
        let result = self.code.call(Callee::Own(function), &[MACHINE, ZERO]);
        self.checked(result)
    }

    pub fn run_closure(&mut self, closure: Get) -> Word {
        let closure = Word::Constant(self.builder.forge().keep(closure));
        self.attempt(service1(|m, closure: &Get| closure.get(m)), [closure])
    }

    /// Builds closures that need no generated code, for a case that is too rare to be worth any.
    pub fn portable<T>(&mut self, build: impl FnOnce(&mut Builder<'a>) -> T) -> T {
        self.builder.generating = false;
        let code = build(self.builder);
        self.builder.generating = true;
        code
    }

    /// Puts values where [`operand`] finds them.
    pub fn pass(&mut self, values: &[Word]) {
        values.iter().enumerate().for_each(|(at, &value)| self.put(layout::operand(at), value));
    }

    pub fn error_unless(&mut self, test: Test) {
        let fine = self.code.block();
        self.code.jump_if(test, fine);
        self.code.cold();
        self.call(service0(Machine::error::<()>), []);
        self.code.jump(self.leave);
        self.code.end(fine);
    }

    /// The value that `quickly` gives, unless it jumps to the label. Then it is the one that `slowly` gives.
    pub fn either(
        &mut self,
        quickly: impl FnOnce(&mut Self, Label) -> Word,
        slowly: impl FnOnce(&mut Self) -> Word,
    ) -> Word {
        let (result, done, slow) = (self.code.variable(), self.code.block(), self.code.block());
        let value = quickly(self, slow);
        self.code.set(result, value);
        self.code.jump(done);
        self.code.end(slow);
        self.code.cold();
        let value = slowly(self);
        self.code.set(result, value);
        self.code.end(done);
        result.into()
    }

    pub fn exit_by(&mut self, test: Test, Exit(when, label): Exit) {
        self.code.jump_if(if when { test } else { !test }, label);
    }
}

/// Code for a value that generated code has passed. It must run before any other.
pub(super) fn operand(at: usize) -> Get {
    run(move |m| Ok(m.operands[at]))
}
