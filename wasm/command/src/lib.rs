//! Arguments and text output for the npm package's command. Structured values cross as JSON.
//!
//! This is a module of its own so that browsers do not load it, and so that it outlives a crash of the engine.

#![cfg(target_arch = "wasm32")]

use ravel_report::command_line::{self, Colors};
use ravel_report::text::{self, Terminal};
use wasm_bindgen::prelude::*;

/// Returns an `Invocation`. The flags say which streams `--color auto` colours.
#[wasm_bindgen]
pub fn parse(words: Vec<String>, stdout: bool, stderr: bool, fresh_seed: u32) -> Result<String, JsError> {
    let words: Vec<_> = words.into_iter().map(Into::into).collect();
    Ok(serde_json::to_string(&command_line::parse(&words, Colors { stdout, stderr }, fresh_seed))?)
}

#[wasm_bindgen(js_name = reportText)]
pub fn report_text(report: &str, color: bool, columns: Option<u16>) -> Result<String, JsError> {
    Ok(text::report(&serde_json::from_str(report)?, Terminal { color, columns }))
}

#[wasm_bindgen(js_name = progressText)]
pub fn progress_text(progress: &str, color: bool, columns: Option<u16>) -> Result<String, JsError> {
    Ok(text::progress(&serde_json::from_str(progress)?, Terminal { color, columns }))
}

#[wasm_bindgen(js_name = escapeLines)]
pub fn escape_lines(text: &str) -> String {
    text::escape_lines(text)
}

#[wasm_bindgen(js_name = escapeJson)]
pub fn escape_json(json: &str) -> String {
    text::escape_json(json)
}
