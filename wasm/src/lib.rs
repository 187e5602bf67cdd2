//! Ravel's engine for WebAssembly. It runs in the npm package's workers, whose side is `npm/src/worker`.
//!
//! The crates `tla`, `petri`, `full` and `agents` each make a module of it, with their own features of `ravel-api`.

#![cfg(target_arch = "wasm32")]

#[cfg(feature = "tla")]
mod compiler;
mod heap;
mod host;
#[cfg(feature = "petri")]
mod petri;
#[cfg(feature = "tla")]
mod tla;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Progress, Report};
use ravel_api::{Budget, Check, Step};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
#[cfg(feature = "threads")]
pub use wasm_bindgen_rayon::init_thread_pool;

pub use host::WorkerHost;

#[wasm_bindgen(raw_module = "../../src/worker/host.ts")]
extern "C" {
    /// Passes on the progress, and lets the worker read its messages.
    async fn pause(progress: JsValue);

    fn print(lines: Vec<String>);

    pub fn finish(report: &str);

    fn panicked(message: &str);
}

/// Runs one check to its end. `stack_bytes` is what each thread can use.
#[wasm_bindgen]
pub async fn check(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut check = Check::new(request, host.clone());
    let report = complete(&mut check, Check::run, Check::progress, &host).await?;
    // The caller need not wait while the states are freed. And as text, a trace is cheap to send, however deep.
    finish(&serde_json::to_string(&report)?);
    Ok(())
}

/// Runs a search to its end, with a pause ten times a second.
pub async fn complete<S, T>(
    search: &mut S,
    mut run: impl FnMut(&mut S, Budget) -> Step<T>,
    progress: impl Fn(&S) -> Progress,
    host: &WorkerHost,
) -> Result<T, JsError> {
    loop {
        let step = run(search, Budget { seconds: 0.1 });
        print(host.take_printed());
        match step {
            Step::Paused => pause(progress(search).serialize(&Serializer::json_compatible())?).await,
            Step::Done(result) => return Ok(result),
        }
    }
}

pub fn begin(request: JsValue, stack_bytes: usize) -> Result<(CheckRequest, Arc<WorkerHost>), JsError> {
    let host = host(stack_bytes);
    Ok((serde_wasm_bindgen::from_value(request)?, host))
}

pub fn host(stack_bytes: usize) -> Arc<WorkerHost> {
    // A panic ends in a bare trap, so its message has to get out first.
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
    Arc::new(WorkerHost::new(stack_bytes))
}

fn finish_either(result: Result<impl Serialize, Box<Report>>) -> Result<(), JsError> {
    finish(&result.map_or_else(|report| serde_json::to_string(&report), |product| serde_json::to_string(&product))?);
    Ok(())
}
