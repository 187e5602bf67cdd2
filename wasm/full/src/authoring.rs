//! The questions about a spec that a first visit can do without.

use ravel_api::report::Cursor;
use ravel_wasm::{begin, finish};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

/// The twin of `Authoring` in `npm/src/protocol.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Authoring {
    /// The counterexample comes as JSON, which is cheap to send however deep it is.
    Explain {
        json: String,
    },
    Lint {},
    Fixes {},
    TypeAt {
        cursor: Cursor,
    },
}

/// Finishes with the answer to a question about the request's spec.
#[wasm_bindgen]
pub fn authoring(request: JsValue, question: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let answer = match serde_wasm_bindgen::from_value(question)? {
        Authoring::Explain { json } => serde_json::to_string(&match serde_json::from_str(&json) {
            Ok(counterexample) => ravel_api::explain(&request, &counterexample, host),
            Err(error) => ravel_api::unreadable_trace(format!("the counterexample cannot be read: {error}")),
        }),
        Authoring::Lint {} => serde_json::to_string(&ravel_api::lint(&request, host)),
        Authoring::Fixes {} => serde_json::to_string(&ravel_api::fixes(&request, host)),
        Authoring::TypeAt { cursor } => serde_json::to_string(&ravel_api::type_at(&request, &cursor, host)),
    };
    finish(&answer?);
    Ok(())
}
