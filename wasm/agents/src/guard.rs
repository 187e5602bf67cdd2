//! The one guard of this instance, so that a trap ends no other. The other side is `npm/src/guard/judge.ts`.
//!
//! All that goes in and out is JSON text. An error means that the guard is as it was.

use std::cell::RefCell;
use std::sync::Arc;

use ravel_api::agents::{Guard, TRACE_BYTES, read_event};
use ravel_api::report::ToolEvent;
use ravel_wasm::WorkerHost;
use serde::Serialize;
use wasm_bindgen::prelude::*;

thread_local! {
    static LOADED: RefCell<Option<(Guard, Arc<WorkerHost>)>> = const { RefCell::new(None) };
}

/// Gives the outline, or else a report.
#[wasm_bindgen]
pub fn load(request: &str, stack_bytes: usize) -> Result<String, String> {
    let host = ravel_wasm::host(stack_bytes);
    match Guard::new(&serde_json::from_str(request).map_err(|error| error.to_string())?, host.clone()) {
        Ok(guard) => {
            LOADED.set(Some((guard, host)));
            with(|guard| guard.outline().clone())
        }
        Err(report) => json(&report),
    }
}

#[wasm_bindgen]
pub fn ask(event: &str) -> Result<String, String> {
    let event = read(event)?;
    with(|guard| guard.ask(&event))
}

#[wasm_bindgen]
pub fn record(event: &str) -> Result<String, String> {
    let event = read(event)?;
    with(|guard| guard.record(&event))
}

#[wasm_bindgen]
pub fn legal() -> Result<String, String> {
    with(|guard| guard.legal())
}

#[wasm_bindgen]
pub fn states() -> Result<String, String> {
    with(|guard| guard.states())
}

#[wasm_bindgen]
pub fn reset() -> Result<String, String> {
    with(|guard| guard.reset())
}

#[wasm_bindgen]
pub fn grade(name: &str, bytes: &[u8], all: bool) -> Result<String, String> {
    with(|guard| guard.grade(name, bytes, all))
}

#[wasm_bindgen(js_name = traceBytes)]
pub fn trace_bytes() -> usize {
    TRACE_BYTES
}

fn read(event: &str) -> Result<ToolEvent, String> {
    read_event(&serde_json::from_str(event).map_err(|error| error.to_string())?)
}

fn with<T: Serialize>(act: impl FnOnce(&mut Guard) -> T) -> Result<String, String> {
    LOADED.with_borrow_mut(|loaded| {
        let (guard, host) = loaded.as_mut().ok_or("no policy is loaded")?;
        let answer = act(guard);
        // Nobody reads what a policy prints, and it must not pile up.
        host.take_printed();
        json(&answer)
    })
}

fn json(value: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(value).map_err(|error| error.to_string())
}
