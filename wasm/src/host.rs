//! The core's window on JavaScript. Each thread calls the functions of its own worker.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ravel_api::{Execution, Host, ReadError, most_bytes};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../../src/worker/host.ts")]
extern "C" {
    /// The paths of the files that the caller gave. Only the leading thread knows them.
    #[wasm_bindgen(js_name = givenPaths)]
    fn given_paths() -> Option<Vec<String>>;

    #[wasm_bindgen(js_name = givenFile)]
    fn given_file(path: &str, most_bytes: usize) -> Vec<u8>;

    /// The path without `.`, `..` and doubled slashes.
    fn normal(path: &str) -> String;

    /// Returns nothing for a missing file, and throws the reason for an unreadable one.
    #[wasm_bindgen(catch)]
    fn read(path: &str, most_bytes: usize) -> Result<Option<Vec<u8>>, JsValue>;

    #[wasm_bindgen(catch)]
    fn write(path: &str, bytes: &[u8], append: bool) -> Result<(), JsValue>;

    /// Pairs of a name and a value.
    fn environment() -> JsValue;

    type Executed;

    /// `order` is JSON: the command, the pairs that add to the environment, and the folder.
    #[wasm_bindgen(catch)]
    fn execute(order: &str) -> Result<Executed, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn code(this: &Executed) -> i32;

    #[wasm_bindgen(method, getter)]
    fn stdout(this: &Executed) -> Vec<u8>;

    #[wasm_bindgen(method, getter)]
    fn stderr(this: &Executed) -> Vec<u8>;

    fn now() -> f64;

    fn cancelled() -> bool;
}

pub struct WorkerHost {
    stack_bytes: usize,
    /// The caller's files, which take the place of the disk. They are here since the pool's threads hear no messages.
    files: Option<Mutex<BTreeMap<String, Vec<u8>>>>,
    /// Lines wait here until the engine pauses, so that those of all threads arrive in order and before the report.
    printed: Mutex<Vec<String>>,
}

impl WorkerHost {
    pub fn new(stack_bytes: usize) -> Self {
        let file = |path: String| (normal(&path), given_file(&path, most_bytes(&path) + 1));
        let files = given_paths().map(|paths| Mutex::new(paths.into_iter().map(file).collect()));
        Self { stack_bytes, files, printed: Mutex::default() }
    }

    pub fn take_printed(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.printed))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn reason(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

impl Host for WorkerHost {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let bytes = match &self.files {
            Some(files) => lock(files).get(&normal(path)).cloned(),
            None => read(path, most_bytes(path) + 1).map_err(|error| ReadError::Other(reason(error)))?,
        };
        bytes.ok_or(ReadError::NotFound)
    }

    fn write(&self, path: &str, bytes: &[u8], append: bool) -> Result<(), String> {
        let Some(files) = &self.files else { return write(path, bytes, append).map_err(reason) };
        let mut files = lock(files);
        let file = files.entry(normal(path)).or_default();
        if !append {
            file.clear();
        }
        file.extend(bytes);
        Ok(())
    }

    #[cfg(feature = "tla")]
    fn compiler(&self) -> Option<&dyn ravel_api::Compiler> {
        Some(&crate::compiler::WebAssembly)
    }

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        match self.files {
            // A caller who lists all that the spec may read does not mean to show it the process's secrets.
            Some(_) => Ok(Vec::new()),
            None => serde_wasm_bindgen::from_value(environment()).map_err(|error| error.to_string()),
        }
    }

    fn execute(&self, command: &[String], environment: &[(String, String)], folder: &str) -> Result<Execution, String> {
        let done = execute(&serde_json::json!([command, environment, folder]).to_string()).map_err(reason)?;
        Ok(Execution { exit_code: done.code(), stdout: done.stdout(), stderr: done.stderr() })
    }

    fn now(&self) -> f64 {
        now()
    }

    fn cancelled(&self) -> bool {
        cancelled()
    }

    fn print(&self, line: &str) {
        lock(&self.printed).push(line.into());
    }

    fn stack_bytes(&self) -> usize {
        self.stack_bytes
    }
}
