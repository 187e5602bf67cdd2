//! The calls that only TLA+ has.

use std::collections::BTreeMap;

use ravel_api::report::{Cursor, Move};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{begin, finish, finish_either, print};

/// Finishes with the state graph, or else with a report.
#[wasm_bindgen]
pub fn graph(request: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let graph = ravel_api::graph(request, host.clone());
    print(host.take_printed());
    finish_either(graph)
}

/// Finishes with the translation of the request's spec, or else with a report.
#[wasm_bindgen]
pub fn pcal(request: JsValue, flags: Vec<String>, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    finish_either(ravel_api::pcal(&request.spec, &flags, &*host))
}

/// The twin of `Query` in `npm/src/protocol.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Query {
    Analyse {},
    Meaning { cursor: Cursor },
    Completions { cursor: Cursor },
    Position { path: Vec<Move> },
    Evaluate { expressions: Vec<String>, states: Vec<BTreeMap<String, String>> },
}

/// Finishes with the answer to a question about the request's spec. Values come in as TLA+ text, so a query is shallow.
#[wasm_bindgen]
pub fn query(request: JsValue, query: JsValue, stack_bytes: usize) -> Result<(), JsError> {
    let (request, host) = begin(request, stack_bytes)?;
    let answer = match serde_wasm_bindgen::from_value(query)? {
        Query::Analyse {} => serde_json::to_string(&ravel_api::analyse(&request, host)),
        Query::Meaning { cursor } => serde_json::to_string(&ravel_api::meaning(&request, &cursor, host)),
        Query::Completions { cursor } => serde_json::to_string(&ravel_api::completions(&request, &cursor, host)),
        Query::Position { path } => serde_json::to_string(&ravel_api::position(&request, &path, host)),
        Query::Evaluate { expressions, states } => {
            serde_json::to_string(&ravel_api::evaluate(&request, &expressions, &states, host))
        }
    };
    finish(&answer?);
    Ok(())
}
