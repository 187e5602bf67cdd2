//! Compiles generated code for this processor, on a thread of its own, so that the search goes on meanwhile.

mod translate;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{Module as _, default_libcall_names};
use ravel_code::{Code, Compiler, Module, PARAMETERS, Readiness};

/// Where compiling takes a core from the search, the search must first run about four times as long as that will take.
const PATIENCE_PER_INSTRUCTION: Duration = Duration::from_micros(16);

/// Far more than machine code takes. Only addresses are reserved.
const BYTES_PER_INSTRUCTION: usize = 128;
const BYTES_PER_FUNCTION: usize = 4 << 10;

pub struct Cranelift;

fn instructions(module: &Module) -> usize {
    module.functions.iter().map(|function| function.instructions().len()).sum()
}

impl Compiler for Cranelift {
    fn compile(&self, module: Module, workers: usize) -> Box<dyn Code> {
        let has_core = thread::available_parallelism().is_ok_and(|cores| cores.get() > workers);
        let delay = if has_core { Duration::ZERO } else { PATIENCE_PER_INSTRUCTION * instructions(&module) as u32 };
        let abandoned = Arc::new(AtomicBool::new(false));
        let flag = abandoned.clone();
        let work = thread::Builder::new().name("compiler".into()).spawn(move || {
            thread::park_timeout(delay);
            compile(&module, &flag)
        });
        Box::new(Compilation { work: work.ok(), abandoned, result: None })
    }
}

struct Compilation {
    work: Option<JoinHandle<Option<Compiled>>>,
    abandoned: Arc<AtomicBool>,
    result: Option<Compiled>,
}

impl Code for Compilation {
    fn readiness(&mut self, wait: bool) -> Readiness {
        if let Some(work) = self.work.take_if(|work| wait || work.is_finished()) {
            work.thread().unpark();
            self.result = work.join().ok().flatten();
        }
        match (&self.work, &self.result) {
            (Some(_), _) => Readiness::Pending,
            (None, Some(_)) => Readiness::Ready,
            (None, None) => Readiness::Failed,
        }
    }

    fn address(&self, function: u32) -> usize {
        self.result.as_ref().map_or(0, |compiled| compiled.addresses[function as usize])
    }

    fn attach(&self) -> bool {
        true
    }
}

impl Drop for Compilation {
    fn drop(&mut self) {
        self.abandoned.store(true, Relaxed);
        self.work.iter().for_each(|work| work.thread().unpark());
    }
}

struct Compiled {
    addresses: Vec<usize>,
    /// It is taken when it is freed.
    memory: Option<JITModule>,
}

#[expect(unsafe_code)]
// SAFETY: the module is used only through exclusive references.
unsafe impl Sync for Compiled {}

impl Drop for Compiled {
    #[expect(unsafe_code)]
    fn drop(&mut self) {
        if let Some(memory) = self.memory.take() {
            // SAFETY: `Code` promises its addresses only while it lasts.
            unsafe { memory.free_memory() };
        }
    }
}

/// Fails on a processor that Cranelift does not know, and where the system forbids executable memory.
fn compile(module: &Module, abandoned: &AtomicBool) -> Option<Compiled> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    // The code comes simplified, so the optimiser would take more time than it saves.
    for (name, value) in [("opt_level", "none"), ("enable_verifier", verifies), ("unwind_info", "false")] {
        flags.set(name, value).ok()?;
    }
    let processor = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    if processor.pointer_bits() != 64 {
        return None;
    }
    let mut compiled = Compiled { addresses: Vec::new(), memory: None };
    // A call reaches only 2 GB. Pages that are mapped one by one may lie further apart, with the search's memory between.
    let bytes = instructions(module) * BYTES_PER_INSTRUCTION + (module.functions.len() + 1) * BYTES_PER_FUNCTION;
    let mut builder = JITBuilder::with_isa(processor, default_libcall_names());
    builder.memory_provider(Box::new(ArenaMemoryProvider::new_with_size(bytes).ok()?));
    let jit = compiled.memory.insert(JITModule::new(builder));

    let signature = translate::signature(jit, PARAMETERS);
    let declare = |_| jit.declare_anonymous_function(&signature).ok();
    let ids = module.functions.iter().map(declare).collect::<Option<Vec<_>>>()?;
    let (mut context, mut scratch) = (jit.make_context(), FunctionBuilderContext::new());
    for (function, &id) in module.functions.iter().zip(&ids) {
        if abandoned.load(Relaxed) {
            return None;
        }
        context.func.signature = signature.clone();
        translate::function(function, jit, &ids, &mut context.func, &mut scratch);
        jit.define_function(id, &mut context).ok()?;
        jit.clear_context(&mut context);
    }
    jit.finalize_definitions().ok()?;
    compiled.addresses = ids.iter().map(|&id| jit.get_finalized_function(id).expose_provenance()).collect();
    Some(compiled)
}
