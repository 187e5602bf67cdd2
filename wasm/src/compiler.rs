//! Generated code as a WebAssembly module of its own, which each thread instantiates beside its instance of this one.
//!
//! The address of a function is its index in the table. Each thread has a table of its own, but they all start alike,
//! so the same slots can hold the same functions on every thread.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_code::{Code, Compiler, Module, Readiness};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../../src/worker/generated.ts")]
extern "C" {
    #[wasm_bindgen(js_name = tableLength)]
    fn table_length(table: JsValue) -> u32;

    /// Grows the table to `slots`, and instantiates the module. False if the engine refuses.
    fn install(bytes: &[u8], memory: JsValue, table: JsValue, slots: u32) -> bool;
}

pub struct WebAssembly;

struct Encoded {
    number: u32,
    bytes: Vec<u8>,
    first_slot: u32,
    functions: u32,
}

thread_local! {
    /// The number of the module that is in this thread's table.
    static INSTALLED: Cell<u32> = const { Cell::new(0) };
}

impl Compiler for WebAssembly {
    fn compile(&self, module: Module, _workers: usize) -> Box<dyn Code> {
        static FIRST_SLOT: OnceLock<u32> = OnceLock::new();
        static NUMBER: AtomicU32 = AtomicU32::new(1);
        let first_slot = *FIRST_SLOT.get_or_init(|| table_length(wasm_bindgen::function_table()));
        let bytes = ravel_code::wasm::encode(&module, first_slot, cfg!(feature = "threads"));
        let (number, functions) = (NUMBER.fetch_add(1, Relaxed), module.functions.len() as u32);
        Box::new(Encoded { number, bytes, first_slot, functions })
    }
}

impl Encoded {
    #[cold]
    fn install(&self) -> bool {
        let slots = self.first_slot + self.functions;
        let installed = install(&self.bytes, wasm_bindgen::memory(), wasm_bindgen::function_table(), slots);
        INSTALLED.set(if installed { self.number } else { 0 });
        installed
    }
}

impl Code for Encoded {
    /// An engine compiles each function at its first call, and optimises the hot ones in the background.
    fn readiness(&mut self, _wait: bool) -> Readiness {
        if self.attach() { Readiness::Ready } else { Readiness::Failed }
    }

    fn address(&self, function: u32) -> usize {
        (self.first_slot + function) as usize
    }

    fn attach(&self) -> bool {
        INSTALLED.get() == self.number || self.install()
    }
}
