//! The low-level form of generated code: functions over 64-bit words, with structured control flow.
//!
//! A front end writes a [`Module`], and the shell's [`Compiler`] makes it callable. This crate knows no language.

#![no_std]

extern crate alloc;

mod function;
#[cfg(feature = "wasm")]
pub mod wasm;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub use function::Function;

/// A variable holds one word. It must be assigned on every path to a use. The first ones are the parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(pub u32);

/// Every function takes this many words, and gives one.
pub const PARAMETERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Variable(Variable),
    Constant(u64),
}

impl From<Variable> for Word {
    fn from(variable: Variable) -> Word {
        Word::Variable(variable)
    }
}

/// Arithmetic wraps, and a shift takes its distance modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    /// This and the next compare without a sign.
    Below,
    NotBelow,
    Less,
    NotLess,
}

#[derive(Clone, Copy, Debug)]
pub struct Test(pub Word, pub Relation, pub Word);

/// How much memory is read or written. Reading fills the word with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    Half,
    Whole,
}

impl Width {
    /// That of a `usize`.
    pub const ADDRESS: Width = if usize::BITS == 64 { Width::Whole } else { Width::Half };
}

#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: Word,
    pub offset: u32,
    pub width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function of the module, by its number.
    Own(u32),
    /// The address of an `extern "C"` function that takes so many `u64` as the call passes, and gives one.
    Runtime(usize),
}

/// The most words that a call can pass.
pub const MOST_ARGUMENTS: usize = 5;

/// A block or a loop that is open, by how many others lie around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

/// No instruction but [`Instruction::End`] is unreachable.
#[derive(Clone, Debug)]
pub enum Instruction {
    Set(Variable, Word),
    Compute(Variable, Operation, Word, Word),
    CountOnes(Variable, Word),
    TrailingZeros(Variable, Word),
    Select(Variable, Test, Word, Word),
    Load(Variable, Address),
    Store(Address, Word),
    Call(Variable, Callee, Box<[Word]>),
    /// A jump to it goes to its end.
    Block,
    /// A jump to it goes to its start.
    Loop,
    End,
    /// What follows is seldom run, up to the end of the block that it is in.
    Cold,
    Jump(Label),
    JumpIf(Test, Label),
    Return(Word),
}

impl Instruction {
    /// The variable that it assigns.
    pub fn target(&self) -> Option<Variable> {
        use Instruction::*;
        match *self {
            Set(target, _) | Compute(target, ..) | CountOnes(target, _) | TrailingZeros(target, _) => Some(target),
            Select(target, ..) | Load(target, _) | Call(target, ..) => Some(target),
            _ => None,
        }
    }

    pub fn for_each_operand(&self, visit: &mut dyn FnMut(Word)) {
        use Instruction::*;
        let words: &[Word] = match *self {
            Set(_, a) | CountOnes(_, a) | TrailingZeros(_, a) | Return(a) => &[a],
            Compute(_, _, a, b) | JumpIf(Test(a, _, b), _) => &[a, b],
            Select(_, Test(a, _, b), c, d) => &[a, b, c, d],
            Load(_, address) => &[address.base],
            Store(address, word) => &[address.base, word],
            Call(_, _, ref words) => words,
            Block | Loop | End | Cold | Jump(_) => &[],
        };
        words.iter().for_each(|&word| visit(word));
    }
}

#[derive(Default)]
pub struct Module {
    pub functions: Vec<Function>,
}

/// What a shell has if it can run generated code.
pub trait Compiler: Send + Sync {
    /// It may return before the work is done. Meanwhile `workers` threads are busy with the search.
    fn compile(&self, module: Module, workers: usize) -> Box<dyn Code>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Pending,
    Ready,
    Failed,
}

/// A module's machine code, which lasts as long as this value.
pub trait Code: Send + Sync {
    /// With `wait`, it is never pending.
    fn readiness(&mut self, wait: bool) -> Readiness;

    /// Once it is ready, the address of a function, as an `extern "C" fn(u64, u64) -> u64`.
    fn address(&self, function: u32) -> usize;

    /// Makes the addresses valid on this thread, until other code is attached to it. False if there is no memory for that.
    fn attach(&self) -> bool;
}
