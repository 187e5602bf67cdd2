//! Gets around a fault in the baseline compiler (Liftoff) of Node 20's V8 11.3.
//!
//! For `memory.atomic.wait`, that compiler stores a 64-bit address in a 32-bit stack slot, which zeroes the variable
//! next to it. Switching the compiler off would slow every start, and is not a library's choice to make. So each wait
//! moves to a function of its own, where the neighbouring slot is padding. Nothing may inline after this step.

use walrus::ir::{AtomicWait, BinaryOp, Call, Instr, InstrLocId, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionBuilder, FunctionId, Module, ValType};

pub fn isolate(module: &mut Module) {
    let functions: Vec<_> = module.funcs.iter_local().map(|(id, _)| id).collect();
    for function in functions {
        let mut waits = Vec::new();
        for_each_wait(module, function, |instruction| waits.push(instruction.unwrap_atomic_wait().clone()));
        let padded: Vec<_> = waits.into_iter().map(|wait| padded(module, wait)).collect();
        let mut calls = padded.into_iter().map(|func| Instr::Call(Call { func }));
        for_each_wait(module, function, |instruction| *instruction = calls.next().expect("one call for each wait"));
    }
}

/// A function with the operands and the result of `wait`.
fn padded(module: &mut Module, wait: AtomicWait) -> FunctionId {
    let types = [ValType::I32, if wait.sixty_four { ValType::I64 } else { ValType::I32 }, ValType::I64];
    let operands = types.map(|operand| module.locals.add(operand));
    let mut function = FunctionBuilder::new(&mut module.types, &types, &[ValType::I32]);
    let mut body = function.func_body();
    // A constant has a stack slot, but is never read from it.
    body.i32_const(0);
    for operand in operands {
        body.local_get(operand);
    }
    body.instr(wait).binop(BinaryOp::I32Add);
    function.finish(operands.to_vec(), &mut module.funcs)
}

fn for_each_wait(module: &mut Module, function: FunctionId, action: impl FnMut(&mut Instr)) {
    struct Waits<F>(F);

    impl<F: FnMut(&mut Instr)> VisitorMut for Waits<F> {
        fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
            if instruction.is_atomic_wait() {
                self.0(instruction);
            }
        }
    }

    let function = module.funcs.get_mut(function).kind.unwrap_local_mut();
    let entry = function.entry_block();
    dfs_pre_order_mut(&mut Waits(action), function, entry);
}

#[cfg(test)]
mod tests {
    use walrus::ir::MemArg;

    use super::*;

    fn offsets(module: &mut Module, function: FunctionId) -> Vec<u64> {
        let mut offsets = Vec::new();
        for_each_wait(module, function, |instruction| offsets.push(instruction.unwrap_atomic_wait().arg.offset));
        offsets
    }

    #[test]
    fn each_wait_moves_to_a_function_of_its_own() {
        let mut module = Module::default();
        let memory = module.memories.add_local(true, false, 1, Some(1), None);
        let mut caller = FunctionBuilder::new(&mut module.types, &[], &[]);
        for offset in [0, 12] {
            caller.func_body().block(None, |block| {
                block.i32_const(0).i32_const(0).i64_const(0);
                block.atomic_wait(memory, MemArg { align: 4, offset }, false).drop();
            });
        }
        let caller = caller.finish(Vec::new(), &mut module.funcs);

        isolate(&mut module);
        let others: Vec<_> = module.funcs.iter().map(|function| function.id()).filter(|&id| id != caller).collect();
        assert_eq!(offsets(&mut module, caller), []);
        let mut moved: Vec<_> = others.into_iter().map(|function| offsets(&mut module, function)).collect();
        moved.sort();
        assert_eq!(moved, [[0], [12]]);
        assert!(Module::from_buffer(&module.emit_wasm()).is_ok());
    }
}
