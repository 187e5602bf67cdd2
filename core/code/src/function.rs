//! Writing a function. Constants are folded, and what cannot be reached is left out.
//!
//! These methods are called in hundreds of places, none of them hot. Inlined, they would be much of a browser's download.

use alloc::vec::Vec;
use core::ops::Not;

use crate::{Address, Callee, Instruction, Label, Operation, PARAMETERS, Relation, Test, Variable, Word};

#[derive(Clone, Debug)]
pub struct Function {
    instructions: Vec<Instruction>,
    variables: u32,
    /// For each open block or loop.
    open: Vec<Open>,
    reachable: bool,
}

#[derive(Clone, Copy, Debug)]
struct Open {
    written: bool,
    is_loop: bool,
    jumped_to: bool,
}

impl Default for Function {
    fn default() -> Function {
        Function { instructions: Vec::new(), variables: PARAMETERS as u32, open: Vec::new(), reachable: true }
    }
}

impl Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        let opposite = match self.1 {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::Below => Relation::NotBelow,
            Relation::NotBelow => Relation::Below,
            Relation::Less => Relation::NotLess,
            Relation::NotLess => Relation::Less,
        };
        Test(self.0, opposite, self.2)
    }
}

impl Test {
    fn constant(self) -> Option<bool> {
        let Test(Word::Constant(a), relation, Word::Constant(b)) = self else { return None };
        Some(match relation {
            Relation::Equal => a == b,
            Relation::Unequal => a != b,
            Relation::Below => a < b,
            Relation::NotBelow => a >= b,
            Relation::Less => (a as i64) < b as i64,
            Relation::NotLess => a as i64 >= b as i64,
        })
    }
}

impl Operation {
    fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Operation::Add => a.wrapping_add(b),
            Operation::Subtract => a.wrapping_sub(b),
            Operation::Multiply => a.wrapping_mul(b),
            Operation::And => a & b,
            Operation::Or => a | b,
            Operation::Xor => a ^ b,
            Operation::ShiftLeft => a.wrapping_shl(b as u32),
            Operation::ShiftRight => a.wrapping_shr(b as u32),
        }
    }
}

impl Function {
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// How many variables there are, the parameters included.
    pub fn variables(&self) -> usize {
        self.variables as usize
    }

    #[inline(never)]
    fn push(&mut self, instruction: Instruction) {
        if self.reachable {
            self.instructions.push(instruction);
        }
    }

    pub fn variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }

    fn assign(&mut self, instruction: impl FnOnce(Variable) -> Instruction) -> Word {
        let target = self.variable();
        self.push(instruction(target));
        target.into()
    }

    #[inline(never)]
    pub fn set(&mut self, variable: Variable, word: Word) {
        self.push(Instruction::Set(variable, word));
    }

    /// A new variable with this first value.
    #[inline(never)]
    pub fn local(&mut self, word: Word) -> Variable {
        let variable = self.variable();
        self.set(variable, word);
        variable
    }

    /// The result may be `a` itself, and then changes when that does.
    #[inline(never)]
    pub fn compute(&mut self, a: Word, operation: Operation, b: Word) -> Word {
        match (a, b) {
            (Word::Constant(a), Word::Constant(b)) => Word::Constant(operation.apply(a, b)),
            (_, Word::Constant(0)) if !matches!(operation, Operation::And | Operation::Multiply) => a,
            _ => self.assign(|target| Instruction::Compute(target, operation, a, b)),
        }
    }

    pub fn count_ones(&mut self, word: Word) -> Word {
        match word {
            Word::Constant(bits) => Word::Constant(bits.count_ones().into()),
            _ => self.assign(|target| Instruction::CountOnes(target, word)),
        }
    }

    pub fn trailing_zeros(&mut self, word: Word) -> Word {
        self.assign(|target| Instruction::TrailingZeros(target, word))
    }

    #[inline(never)]
    pub fn select(&mut self, test: Test, then: Word, otherwise: Word) -> Word {
        match test.constant() {
            Some(true) => then,
            Some(false) => otherwise,
            None => self.assign(|target| Instruction::Select(target, test, then, otherwise)),
        }
    }

    #[inline(never)]
    pub fn load(&mut self, address: Address) -> Word {
        self.assign(|target| Instruction::Load(target, address))
    }

    #[inline(never)]
    pub fn store(&mut self, address: Address, word: Word) {
        self.push(Instruction::Store(address, word));
    }

    #[inline(never)]
    pub fn call(&mut self, callee: Callee, arguments: &[Word]) -> Word {
        self.assign(|target| Instruction::Call(target, callee, arguments.into()))
    }

    #[inline(never)]
    fn open(&mut self, is_loop: bool) -> Label {
        self.push(if is_loop { Instruction::Loop } else { Instruction::Block });
        self.open.push(Open { written: self.reachable, is_loop, jumped_to: false });
        Label(self.open.len() as u32 - 1)
    }

    pub fn block(&mut self) -> Label {
        self.open(false)
    }

    pub fn repeat(&mut self) -> Label {
        self.open(true)
    }

    /// Ends the innermost block or loop, which must be this one.
    #[inline(never)]
    pub fn end(&mut self, label: Label) {
        debug_assert_eq!(label.0 as usize + 1, self.open.len());
        if let Some(Open { written: true, is_loop, jumped_to }) = self.open.pop() {
            self.instructions.push(Instruction::End);
            self.reachable |= jumped_to && !is_loop;
        }
    }

    #[inline(never)]
    pub fn cold(&mut self) {
        self.push(Instruction::Cold);
    }

    #[inline(never)]
    pub fn jump(&mut self, label: Label) {
        self.open[label.0 as usize].jumped_to |= self.reachable;
        self.push(Instruction::Jump(label));
        self.reachable = false;
    }

    #[inline(never)]
    pub fn jump_if(&mut self, test: Test, label: Label) {
        match test.constant() {
            Some(true) => self.jump(label),
            Some(false) => {}
            None => {
                self.open[label.0 as usize].jumped_to |= self.reachable;
                self.push(Instruction::JumpIf(test, label));
            }
        }
    }

    /// Every path through a function must end with this.
    #[inline(never)]
    pub fn give(&mut self, word: Word) {
        self.push(Instruction::Return(word));
        self.reachable = false;
    }
}
