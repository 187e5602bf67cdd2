//! A design's trace in the Informal Trace Format.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{Display, LowerHex};

use ravel_hardware::{Signal, Sort, Value};
use ravel_report::{StateMeta, Trace, TraceState};
use serde_json::{Value as Json, json};

/// Has every step, and as many of the signals as fit in about `bytes`.
pub fn itf(trace: &ravel_hardware::Trace, mut bytes: u64) -> Trace {
    let mut states: Vec<_> =
        (0..trace.steps).map(|index| TraceState { meta: meta(index), values: Default::default() }).collect();
    let mut vars = Vec::new();
    for signal in &trace.signals {
        let Some(left) = bytes.checked_sub(size(signal, trace.steps)) else { continue };
        bytes = left;
        // A name that begins with `#` would be taken for one of the format's own tags.
        let name =
            if signal.name.starts_with(['#', '\\']) { format!("\\{}", signal.name) } else { signal.name.clone() };
        for (start, end, value) in spans(signal, trace.steps) {
            let (text, json) = (text(value, signal.sort), encode(value, signal.sort));
            for (step, state) in states.iter_mut().enumerate().take(end).skip(start) {
                state.meta.changed.extend((step == start && step > 0).then(|| name.clone()));
                state.meta.text.push(text.clone());
                state.values.insert(name.clone(), json.clone());
            }
        }
        vars.push(name);
    }
    let closing = trace.loop_start.map(|start| StateMeta { action: "Step".into(), ..meta(start) });
    Trace { vars, states, loop_start: trace.loop_start.map(|start| start as u32), closing, export: None }
}

fn meta(index: usize) -> StateMeta {
    StateMeta {
        index: index as u32,
        action: if index == 0 { "Init" } else { "Step" }.into(),
        arguments: Vec::new(),
        location: None,
        body: None,
        changed: Vec::new(),
        text: Vec::new(),
        variables: None,
    }
}

/// Each value, after the first step that has it and the first that does not.
fn spans(signal: &Signal, steps: usize) -> impl Iterator<Item = (usize, usize, &Value)> {
    let ends = signal.changes.iter().skip(1).map(|change| change.0).chain([steps]);
    signal.changes.iter().zip(ends).map(move |((start, value), end)| (*start, end.min(steps), value))
}

/// About how much memory a signal takes as JSON, where each tagged number is a map of its own.
fn size(signal: &Signal, steps: usize) -> u64 {
    let Sort { width, index } = signal.sort;
    let word = |width: usize| if width == 1 { 64 } else { 700 + width as u64 };
    let size = |(start, end, value): (usize, usize, &Value)| {
        let value = match value {
            Value::Bits(_) => word(width),
            Value::Array(array) => (array.cells.len() as u64 + 2) * (word(width) + word(index.unwrap_or(1))),
        };
        (value + 128 + 2 * signal.name.len() as u64).saturating_mul(end.saturating_sub(start) as u64)
    };
    spans(signal, steps).map(size).fold(0, u64::saturating_add)
}

fn text(value: &Value, sort: Sort) -> String {
    fn word(bits: &(impl Display + LowerHex), width: usize) -> String {
        let digits = if width <= 16 { return bits.to_string() } else { format!("{bits:x}") };
        if digits.len() == 1 { bits.to_string() } else { format!("0x{digits}") }
    }
    match value {
        Value::Bits(bits) => word(bits, sort.width),
        Value::Array(array) => {
            let cell =
                |(index, cell)| format!("{}: {}, ", word(index, sort.index.unwrap_or(1)), word(cell, sort.width));
            format!("[{}_: {}]", array.cells.iter().map(cell).collect::<String>(), word(&array.rest, sort.width))
        }
    }
}

fn encode(value: &Value, sort: Sort) -> Json {
    fn word(bits: &impl Display, width: usize) -> Json {
        let digits = bits.to_string();
        if width == 1 { json!(digits == "1") } else { json!({ "#bigint": digits }) }
    }
    match value {
        Value::Bits(bits) => word(bits, sort.width),
        Value::Array(array) => {
            let cell = |(index, cell)| json!([word(index, sort.index.unwrap_or(1)), word(cell, sort.width)]);
            let cells: Json = array.cells.iter().map(cell).collect();
            json!({ "cells": { "#map": cells }, "others": word(&array.rest, sort.width) })
        }
    }
}
