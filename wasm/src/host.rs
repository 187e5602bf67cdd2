//! The core's window on JavaScript. Each thread calls the functions of its own worker.

use std::sync::{Mutex, PoisonError};

use ravel_api::{Host, ReadError, limits};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../../src/worker/host.ts")]
extern "C" {
    /// Returns nothing for a missing file, and throws the reason for an unreadable one.
    #[wasm_bindgen(catch)]
    fn read(path: &str, most_bytes: usize) -> Result<Option<Vec<u8>>, JsValue>;

    fn now() -> f64;

    fn cancelled() -> bool;
}

pub struct WorkerHost {
    stack_bytes: usize,
    /// Lines wait here until the engine pauses, so that those of all threads arrive in order and before the report.
    printed: Mutex<Vec<String>>,
}

impl WorkerHost {
    pub fn new(stack_bytes: usize) -> Self {
        Self { stack_bytes, printed: Mutex::default() }
    }

    pub fn take_printed(&self) -> Vec<String> {
        std::mem::take(&mut self.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Host for WorkerHost {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match read(path, limits::FILE_BYTES + 1) {
            Ok(bytes) => bytes.ok_or(ReadError::NotFound),
            Err(error) => Err(ReadError::Other(error.unchecked_into::<js_sys::Error>().message().into())),
        }
    }

    fn now(&self) -> f64 {
        now()
    }

    fn cancelled(&self) -> bool {
        cancelled()
    }

    fn print(&self, line: &str) {
        self.printed.lock().unwrap_or_else(PoisonError::into_inner).push(line.into());
    }

    fn stack_bytes(&self) -> usize {
        self.stack_bytes
    }
}
