//! A [`Module`] as WebAssembly, to be instantiated beside the module that made it.
//!
//! It imports that module's `memory` and `table` from `host`. It imports each runtime function from `runtime`, under its
//! index in that table, which is what a function's address is in WebAssembly. It puts its own functions in the table.

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, ElementSection, Elements, EntityType, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemoryType, RefType, TableType, TypeSection, ValType,
};

use crate::{
    Address, Callee, Function, Instruction, MOST_ARGUMENTS, Module, Operation, PARAMETERS, Relation, Test, Variable,
    Width, Word,
};

/// The table must have room for the functions from `first_slot` on. A shared memory must have the limit of 4 GiB.
pub fn encode(module: &Module, first_slot: u32, shared_memory: bool) -> Vec<u8> {
    let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
    // A type's number is that of its parameters.
    for count in 0..=MOST_ARGUMENTS {
        types.ty().function([ValType::I64; MOST_ARGUMENTS][..count].iter().copied(), [ValType::I64]);
    }
    let mut runtime = Vec::new();
    for instruction in module.functions.iter().flat_map(Function::instructions) {
        if let Instruction::Call(_, Callee::Runtime(address), arguments) = instruction
            && !runtime.contains(address)
        {
            runtime.push(*address);
            imports.import("runtime", &address.to_string(), EntityType::Function(arguments.len() as u32));
        }
    }
    let maximum = shared_memory.then_some(1 << 16);
    let memory = MemoryType { minimum: 0, maximum, memory64: false, shared: shared_memory, page_size_log2: None };
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
    imports.import("host", "memory", EntityType::Memory(memory)).import("host", "table", EntityType::Table(table));

    let (mut functions, mut code, mut elements) = (FunctionSection::new(), CodeSection::new(), ElementSection::new());
    for function in &module.functions {
        functions.function(PARAMETERS as u32);
        code.function(&body(function, &runtime));
    }
    let own: Vec<u32> = (runtime.len() as u32..).take(module.functions.len()).collect();
    elements.active(None, &ConstExpr::i32_const(first_slot as i32), Elements::Functions(Cow::Borrowed(&own)));

    let mut bytes = wasm_encoder::Module::new();
    bytes.section(&types).section(&imports).section(&functions).section(&elements).section(&code);
    bytes.finish()
}

/// The local of each variable, and how many there are. Variables share them, since an engine's time to compile a
/// function, and the size of its frame, grow with their number.
fn locals(function: &Function) -> (Vec<u32>, u32) {
    let instructions = function.instructions();
    let (mut ends, mut open) = (vec![0; instructions.len()], Vec::new());
    for (at, instruction) in instructions.iter().enumerate() {
        match instruction {
            Instruction::Block | Instruction::Loop => open.push(at),
            Instruction::End => ends[open.pop().unwrap_or(at)] = at,
            _ => {}
        }
    }

    // A variable lives from its first mention to its last, and to the end of a loop that it is brought into.
    let (mut lives, mut loops) = (vec![None::<(usize, usize)>; function.variables()], Vec::new());
    for (at, instruction) in instructions.iter().enumerate() {
        loops.retain(|&start| ends[start] > at);
        loops.extend(matches!(instruction, Instruction::Loop).then_some(at));
        let mut mention = |word| {
            if let Word::Variable(Variable(variable)) = word {
                let (first, last) = lives[variable as usize].get_or_insert((at, at));
                *last = loops.iter().find(|&start| start > first).map_or(at, |&start| ends[start]);
            }
        };
        instruction.for_each_operand(&mut mention);
        instruction.target().into_iter().for_each(|target| mention(target.into()));
    }

    let mut locals: Vec<u32> = (0..function.variables() as u32).collect();
    let mut busy_until = vec![usize::MAX; PARAMETERS];
    for (at, instruction) in instructions.iter().enumerate() {
        if let Some(Variable(variable)) = instruction.target()
            && let Some((first, last)) = lives[variable as usize]
            && first == at
        {
            let free = busy_until.iter().position(|&until| until <= at).unwrap_or(busy_until.len());
            busy_until.resize(busy_until.len().max(free + 1), 0);
            (busy_until[free], locals[variable as usize]) = (last, free as u32);
        }
    }
    (locals, busy_until.len() as u32)
}

fn body(function: &Function, runtime: &[usize]) -> wasm_encoder::Function {
    let (locals, count) = locals(function);
    let mut body = wasm_encoder::Function::new([(count - PARAMETERS as u32, ValType::I64)]);
    let mut encoder = Encoder { sink: body.instructions(), locals, runtime, depth: 0 };
    function.instructions().iter().for_each(|instruction| encoder.instruction(instruction));
    encoder.sink.unreachable().end();
    body
}

struct Encoder<'a> {
    sink: InstructionSink<'a>,
    locals: Vec<u32>,
    runtime: &'a [usize],
    depth: u32,
}

impl<'a> Encoder<'a> {
    fn words(&mut self, words: &[Word]) -> &mut InstructionSink<'a> {
        for word in words {
            match *word {
                Word::Variable(Variable(variable)) => self.sink.local_get(self.locals[variable as usize]),
                Word::Constant(bits) => self.sink.i64_const(bits as i64),
            };
        }
        &mut self.sink
    }

    fn test(&mut self, Test(a, relation, b): Test) -> &mut InstructionSink<'a> {
        let sink = self.words(&[a, b]);
        match relation {
            Relation::Equal => sink.i64_eq(),
            Relation::Unequal => sink.i64_ne(),
            Relation::Below => sink.i64_lt_u(),
            Relation::NotBelow => sink.i64_ge_u(),
            Relation::Less => sink.i64_lt_s(),
            Relation::NotLess => sink.i64_ge_s(),
        }
    }

    fn address(&mut self, address: Address) -> MemArg {
        self.words(&[address.base]).i32_wrap_i64();
        MemArg { offset: address.offset.into(), align: 0, memory_index: 0 }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Set(_, word) => self.words(&[word]),
            Instruction::Compute(_, operation, a, b) => {
                let sink = self.words(&[a, b]);
                match operation {
                    Operation::Add => sink.i64_add(),
                    Operation::Subtract => sink.i64_sub(),
                    Operation::Multiply => sink.i64_mul(),
                    Operation::And => sink.i64_and(),
                    Operation::Or => sink.i64_or(),
                    Operation::Xor => sink.i64_xor(),
                    Operation::ShiftLeft => sink.i64_shl(),
                    Operation::ShiftRight => sink.i64_shr_u(),
                }
            }
            Instruction::CountOnes(_, word) => self.words(&[word]).i64_popcnt(),
            Instruction::TrailingZeros(_, word) => self.words(&[word]).i64_ctz(),
            Instruction::Select(_, test, then, otherwise) => {
                self.words(&[then, otherwise]);
                self.test(test).select()
            }
            Instruction::Load(_, address) => {
                let place = self.address(address);
                match address.width {
                    Width::Byte => self.sink.i64_load8_u(place),
                    Width::Half => self.sink.i64_load32_u(place),
                    Width::Whole => self.sink.i64_load(place),
                }
            }
            Instruction::Store(address, word) => {
                let place = self.address(address);
                let sink = self.words(&[word]);
                match address.width {
                    Width::Byte => sink.i64_store8(place),
                    Width::Half => sink.i64_store32(place),
                    Width::Whole => sink.i64_store(place),
                }
            }
            Instruction::Call(_, callee, ref arguments) => {
                let index = match callee {
                    Callee::Own(function) => self.runtime.len() + function as usize,
                    Callee::Runtime(address) => self.runtime.iter().take_while(|&&known| known != address).count(),
                };
                self.words(arguments).call(index as u32)
            }
            Instruction::Block | Instruction::Loop => {
                self.depth += 1;
                match instruction {
                    Instruction::Block => self.sink.block(BlockType::Empty),
                    _ => self.sink.loop_(BlockType::Empty),
                }
            }
            Instruction::End => {
                self.depth -= 1;
                self.sink.end()
            }
            Instruction::Cold => return,
            Instruction::Jump(label) => self.sink.br(self.depth - 1 - label.0),
            Instruction::JumpIf(test, label) => {
                let outwards = self.depth - 1 - label.0;
                self.test(test).br_if(outwards)
            }
            Instruction::Return(word) => self.words(&[word]).return_(),
        };
        if let Some(Variable(variable)) = instruction.target() {
            self.sink.local_set(self.locals[variable as usize]);
        }
    }
}
