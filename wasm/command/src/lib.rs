//! Arguments and text output for the npm package's command. Structured values cross as JSON.
//!
//! This is a module of its own so that browsers do not load it, and so that it outlives a crash of the engine.

#![cfg(target_arch = "wasm32")]

mod tlc;

use std::collections::BTreeMap;

use ravel_report::command_line::{self, Colors, Dump, Exit, Output, Surroundings};
use ravel_report::text::{self, Terminal};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Returns an `Invocation`. The flags say which streams `--color auto` colours. `environment` is an object.
#[wasm_bindgen]
pub fn parse(
    words: Vec<String>,
    environment: &str,
    stdout: bool,
    stderr: bool,
    columns: Option<u16>,
    fresh_seed: u32,
) -> Result<String, JsError> {
    let words: Vec<_> = words.into_iter().map(Into::into).collect();
    let environment: BTreeMap<String, String> = serde_json::from_str(environment)?;
    let variable = |name: &str| environment.get(name).cloned();
    let around = Surroundings { variable: &variable, colors: Colors { stdout, stderr }, columns, fresh_seed };
    Ok(serde_json::to_string(&command_line::parse_for_npm(&words, &around))?)
}

/// Returns an `Exit`, as do the next ten.
#[wasm_bindgen]
pub fn report(output: &str, report: &str, columns: Option<u16>) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.report(&serde_json::from_str(report)?, columns))?)
}

/// `bytes` is the size of the certificate, if there is one, and `failure` why it could not be written.
#[wasm_bindgen]
pub fn certified(
    output: &str,
    report: &str,
    path: &str,
    bytes: Option<usize>,
    failure: Option<String>,
    columns: Option<u16>,
) -> Result<String, JsError> {
    let saved = bytes.map(|bytes| failure.map_or(Ok(bytes), Err));
    Ok(serde_json::to_string(&read(output)?.certified(read_deep(report)?, path, saved, columns))?)
}

/// `object` is the answer of a command that the package defines.
#[wasm_bindgen]
pub fn answer(object: &str, code: u8) -> Result<String, JsError> {
    Ok(serde_json::to_string(&Exit::of_object(text::escape_json(object) + "\n", code, None))?)
}

#[wasm_bindgen]
pub fn induction(output: &str, report: &str, columns: Option<u16>) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.induction(&read_deep(report)?, columns))?)
}

#[wasm_bindgen]
pub fn types(output: &str, report: &str, columns: Option<u16>) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.types(&serde_json::from_str(report)?, columns))?)
}

#[wasm_bindgen]
pub fn overwriting(output: &str, path: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.overwriting(path))?)
}

#[wasm_bindgen]
pub fn verified(output: &str, verification: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.verified(&serde_json::from_str(verification)?))?)
}

#[wasm_bindgen(js_name = competitionReport)]
pub fn competition_report(output: &str, report: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.competition_report(&serde_json::from_str(report)?))?)
}

#[wasm_bindgen]
pub fn examined(output: &str, report: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.examined(&serde_json::from_str(report)?))?)
}

#[wasm_bindgen]
pub fn graph(output: &str, graph: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.graph(&serde_json::from_str(graph)?))?)
}

#[wasm_bindgen]
pub fn translated(output: &str, paths: Vec<String>, warnings: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(&read(output)?.translated(&paths, &serde_json::from_str::<Vec<_>>(warnings)?))?)
}

#[wasm_bindgen]
pub fn answered(output: &str, examination: &str, answer: &str) -> Result<String, JsError> {
    Ok(read(output)?.answered(serde_json::from_str(examination)?, &serde_json::from_str(answer)?))
}

#[wasm_bindgen]
pub fn unwritable(output: &str, path: &str, reason: &str) -> Result<String, JsError> {
    Ok(read(output)?.unwritable(path, reason))
}

#[wasm_bindgen(js_name = withoutCircuit)]
pub fn without_circuit(output: &str, path: &str, reason: &str) -> Result<String, JsError> {
    Ok(read(output)?.without_circuit(path, reason))
}

#[wasm_bindgen(js_name = traceFile)]
pub fn trace_file(dump: &str, trace: &str) -> Result<String, JsError> {
    Ok(serde_json::from_str::<Dump>(dump)?.format.file(&read_deep(trace)?))
}

/// Values nest deeper than the reader allows by default, though no deeper than the engine does.
fn read_deep<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.disable_recursion_limit();
    T::deserialize(&mut reader)
}

fn read(output: &str) -> serde_json::Result<Output> {
    serde_json::from_str(output)
}

#[wasm_bindgen(js_name = progressText)]
pub fn progress_text(progress: &str, color: bool, columns: Option<u16>) -> Result<String, JsError> {
    Ok(text::progress(&serde_json::from_str(progress)?, Terminal { color, columns }))
}

/// `before` is the `Stats` of the line before, if there was one.
#[wasm_bindgen(js_name = progressLine)]
pub fn progress_line(progress: &str, before: Option<String>) -> Result<String, JsError> {
    let before = before.map(|before| serde_json::from_str(&before)).transpose()?.unwrap_or_default();
    Ok(Output::progress_line(&serde_json::from_str(progress)?, &before))
}

#[wasm_bindgen]
pub fn printed(output: &str, line: &str) -> Result<String, JsError> {
    Ok(read(output)?.printed(line))
}

#[wasm_bindgen(js_name = escapeLines)]
pub fn escape_lines(text: &str) -> String {
    text::escape_lines(text)
}

#[wasm_bindgen(js_name = escapeJson)]
pub fn escape_json(json: &str) -> String {
    text::escape_json(json)
}
