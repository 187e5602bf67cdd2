//! The calls that only Petri nets have.

use ravel_api::Examine;
use wasm_bindgen::prelude::*;

use crate::{begin, complete, finish, finish_either};

#[wasm_bindgen(raw_module = "../../src/worker/host.ts")]
extern "C" {
    /// Passes on every question, with its answer if it has one.
    fn answers(json: &str);
}

/// Runs one examination to its end.
#[wasm_bindgen]
pub async fn examine(request: JsValue, agenda: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let mut examine = Examine::new(request, &serde_wasm_bindgen::from_value(agenda)?, host.clone());
    let mut told = None;
    let mut tell = move |examine: &Examine| {
        let known = examine.answers().iter().filter(|answer| answer.value.is_some()).count();
        if told.replace(known) != Some(known)
            && let Ok(json) = serde_json::to_string(examine.answers())
        {
            answers(&json);
        }
    };
    tell(&examine);
    let run = |examine: &mut Examine, budget| {
        let step = examine.run(budget);
        tell(examine);
        step
    };
    let report = complete(&mut examine, run, Examine::progress, &host).await?;
    finish(&serde_json::to_string(&report)?);
    Ok(())
}

/// Finishes with the net for drawing, or else with a report.
#[wasm_bindgen]
pub fn net(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    finish_either(ravel_api::net(&request, host))
}

/// Finishes with the position that the firings lead to, or else with a report.
#[wasm_bindgen(js_name = netPosition)]
pub fn net_position(request: JsValue, firings: &[u32], stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    finish_either(ravel_api::net_position(&request, firings, host))
}
