//! From Ravel's instructions to Cranelift's.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use ravel_code::{Callee, Function, Instruction, MOST_ARGUMENTS, Operation, Relation, Test, Variable, Width, Word};

pub fn signature(jit: &JITModule, parameters: usize) -> Signature {
    let mut signature = jit.make_signature();
    signature.params.resize(parameters, AbiParam::new(I64));
    signature.returns.push(AbiParam::new(I64));
    signature
}

/// Most variables are assigned once. Keeping those from Cranelift's construction of SSA form saves much of its time.
#[derive(Clone, Copy)]
enum Home {
    Unassigned,
    Once(Value),
    Often(cranelift_frontend::Variable),
}

struct Open {
    /// Where jumps go. For a block, it is made at the first of them.
    target: Option<Block>,
    is_loop: bool,
    cold: bool,
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    jit: &'a mut JITModule,
    ids: &'a [FuncId],
    homes: Vec<Home>,
    signatures: [Option<SigRef>; MOST_ARGUMENTS + 1],
    open: Vec<Open>,
    reachable: bool,
    cold: bool,
    /// Whether the present block is empty, and not the first.
    fresh: bool,
}

pub fn function(
    function: &Function,
    jit: &mut JITModule,
    ids: &[FuncId],
    into: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) {
    let mut builder = FunctionBuilder::new(into, scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);

    let mut assignments = vec![0u32; function.variables()];
    for Variable(target) in function.instructions().iter().filter_map(Instruction::target) {
        assignments[target as usize] += 1;
    }
    let home = |&count: &u32| if count > 1 { Home::Often(builder.declare_var(I64)) } else { Home::Unassigned };
    let mut homes: Vec<_> = assignments.iter().map(home).collect();
    homes.iter_mut().zip(builder.block_params(entry)).for_each(|(home, &parameter)| *home = Home::Once(parameter));

    let (signatures, open) = (Default::default(), Vec::new());
    let mut translator =
        Translator { builder, jit, ids, homes, signatures, open, reachable: true, cold: false, fresh: false };
    function.instructions().iter().for_each(|instruction| translator.instruction(instruction));
    translator.builder.finalize(translator.jit.target_config());
}

impl Translator<'_> {
    fn word(&mut self, word: Word) -> Value {
        match word {
            Word::Constant(bits) => self.builder.ins().iconst(I64, bits as i64),
            Word::Variable(Variable(variable)) => match self.homes[variable as usize] {
                Home::Once(value) => value,
                Home::Often(variable) => self.builder.use_var(variable),
                Home::Unassigned => unreachable!("a variable is assigned before it is used"),
            },
        }
    }

    fn test(&mut self, Test(a, relation, b): Test) -> Value {
        let condition = match relation {
            Relation::Equal => IntCC::Equal,
            Relation::Unequal => IntCC::NotEqual,
            Relation::Below => IntCC::UnsignedLessThan,
            Relation::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
            Relation::Less => IntCC::SignedLessThan,
            Relation::NotLess => IntCC::SignedGreaterThanOrEqual,
        };
        let (a, b) = (self.word(a), self.word(b));
        self.builder.ins().icmp(condition, a, b)
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Some(Variable(target)) = instruction.target() else { return self.statement(instruction) };
        let value = self.value(instruction);
        self.fresh = false;
        match &mut self.homes[target as usize] {
            Home::Often(variable) => self.builder.def_var(*variable, value),
            home => *home = Home::Once(value),
        }
    }

    fn value(&mut self, instruction: &Instruction) -> Value {
        match *instruction {
            Instruction::Set(_, word) => self.word(word),
            Instruction::Compute(_, operation, a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                let next = self.builder.ins();
                match operation {
                    Operation::Add => next.iadd(a, b),
                    Operation::Subtract => next.isub(a, b),
                    Operation::Multiply => next.imul(a, b),
                    Operation::And => next.band(a, b),
                    Operation::Or => next.bor(a, b),
                    Operation::Xor => next.bxor(a, b),
                    Operation::ShiftLeft => next.ishl(a, b),
                    Operation::ShiftRight => next.ushr(a, b),
                }
            }
            Instruction::CountOnes(_, word) => {
                let word = self.word(word);
                self.builder.ins().popcnt(word)
            }
            Instruction::TrailingZeros(_, word) => {
                let word = self.word(word);
                self.builder.ins().ctz(word)
            }
            Instruction::Select(_, test, then, otherwise) => {
                let (then, otherwise, test) = (self.word(then), self.word(otherwise), self.test(test));
                self.builder.ins().select(test, then, otherwise)
            }
            Instruction::Load(_, address) => {
                let (base, offset, flags) = (self.word(address.base), address.offset as i32, MemFlagsData::trusted());
                match address.width {
                    Width::Byte => self.builder.ins().uload8(I64, flags, base, offset),
                    Width::Half => self.builder.ins().uload32(flags, base, offset),
                    Width::Whole => self.builder.ins().load(I64, flags, base, offset),
                }
            }
            Instruction::Call(_, callee, ref arguments) => self.call(callee, arguments),
            _ => unreachable!("it assigns nothing"),
        }
    }

    fn call(&mut self, callee: Callee, arguments: &[Word]) -> Value {
        let arguments: Vec<_> = arguments.iter().map(|&word| self.word(word)).collect();
        let call = match callee {
            Callee::Own(function) => {
                let function = self.jit.declare_func_in_func(self.ids[function as usize], self.builder.func);
                self.builder.ins().call(function, &arguments)
            }
            Callee::Runtime(address) => {
                let import = || self.builder.import_signature(signature(self.jit, arguments.len()));
                let signature = *self.signatures[arguments.len()].get_or_insert_with(import);
                let address = self.word(Word::Constant(address as u64));
                self.builder.ins().call_indirect(signature, address, &arguments)
            }
        };
        self.builder.inst_results(call)[0]
    }

    fn statement(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Store(address, word) => {
                let (base, word) = (self.word(address.base), self.word(word));
                let (offset, flags) = (address.offset as i32, MemFlagsData::trusted());
                match address.width {
                    Width::Byte => self.builder.ins().istore8(flags, word, base, offset),
                    Width::Half => self.builder.ins().istore32(flags, word, base, offset),
                    Width::Whole => self.builder.ins().store(flags, word, base, offset),
                };
            }
            Instruction::Block => self.open.push(Open { target: None, is_loop: false, cold: self.cold }),
            Instruction::Loop => {
                let start = self.builder.create_block();
                self.go_to(start);
                self.open.push(Open { target: Some(start), is_loop: true, cold: self.cold });
            }
            Instruction::End => {
                let Some(Open { target, is_loop, cold }) = self.open.pop() else { return };
                self.cold = cold;
                if let Some(target) = target {
                    if !is_loop {
                        self.go_to(target);
                    }
                    self.builder.seal_block(target);
                }
            }
            Instruction::Cold => {
                self.cold = true;
                if let Some(block) = self.builder.current_block().filter(|_| self.fresh) {
                    self.builder.set_cold_block(block);
                }
            }
            Instruction::Jump(label) => {
                let target = self.target(label.0);
                self.builder.ins().jump(target, &[]);
                self.reachable = false;
            }
            Instruction::JumpIf(test, label) => {
                let (test, target, next) = (self.test(test), self.target(label.0), self.builder.create_block());
                self.builder.ins().brif(test, target, &[], next, &[]);
                self.reachable = false;
                self.go_to(next);
                self.builder.seal_block(next);
            }
            Instruction::Return(word) => {
                let word = self.word(word);
                self.builder.ins().return_(&[word]);
                self.reachable = false;
            }
            _ => unreachable!("it assigns a variable"),
        }
    }

    fn target(&mut self, label: u32) -> Block {
        *self.open[label as usize].target.get_or_insert_with(|| self.builder.create_block())
    }

    /// Goes on in this block.
    fn go_to(&mut self, block: Block) {
        if self.reachable {
            self.builder.ins().jump(block, &[]);
        }
        self.builder.switch_to_block(block);
        if self.cold {
            self.builder.set_cold_block(block);
        }
        (self.reachable, self.fresh) = (true, true);
    }
}
