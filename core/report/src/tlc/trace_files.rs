//! The files that `-dumpTrace` writes.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Map, Value, json};

use super::notation::{corners, module};
use crate::{StateMeta, Trace, TraceState};

/// What TLC calls an action that it cannot name.
const UNNAMED: &str = "UnnamedAction";
const NOWHERE: &str = "--TLA+ BUILTINS--";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceFormat {
    Json,
    /// A module that defines `CounterExample`.
    Tla,
    /// A module that defines `Trace`.
    Plain,
    /// TLC's own serialized values.
    Binary,
}

/// What the file at `path` is to hold. `None` for the format that only TLC can write.
pub fn trace_file(trace: &Trace, format: TraceFormat, path: &str) -> Option<String> {
    let record = |state: &TraceState| {
        let fields = trace.vars.iter().zip(&state.meta.text).filter(|(_, value)| !value.is_empty());
        format!("[{}]", list(fields.map(|(name, value)| format!("{name} |-> {value}"))))
    };
    let (name, value) = match format {
        TraceFormat::Binary => return None,
        TraceFormat::Json => return Some(trace_json(trace)),
        TraceFormat::Plain => ("Trace", format!("<<{}>>", list(trace.states.iter().map(record)))),
        TraceFormat::Tla => {
            let states: Vec<_> = (1..).zip(&trace.states).map(|(at, it)| format!("<<{at}, {}>>", record(it))).collect();
            let step = |(from, action, to): (usize, Option<&StateMeta>, usize)| {
                let (name, [line, column, end_line, end_column], module) = describe(action);
                format!(
                    "<<{}, [name |-> {name:?}, location |-> [beginLine |-> {line}, beginColumn |-> {column}, \
                     endLine |-> {end_line}, endColumn |-> {end_column}, module |-> {module:?}]], {}>>",
                    states[from], states[to]
                )
            };
            let actions = list(steps(trace).map(step));
            ("CounterExample", format!("[action |-> {{{actions}}}, state |-> {{{}}}]", states.join(", ")))
        }
    };
    let header = format!("---- MODULE {} ----\nLOCAL INSTANCE Integers\nLOCAL INSTANCE TLC", module(path));
    Some(format!("{header}\n\n{name} == \n\t{value}\n\n====\n"))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// A trace as `-dumpTrace json` writes it. The form loses types: a set is an array, and a function's key a string.
pub fn trace_json(trace: &Trace) -> String {
    let states: Vec<_> = (1..).zip(&trace.states).map(|(at, state)| json!([at, fields(&state.values)])).collect();
    let step = |(from, action, to): (usize, Option<&StateMeta>, usize)| {
        let (name, [line, column, end_line, end_column], module) = describe(action);
        let location = json!({
            "beginLine": line, "beginColumn": column, "endLine": end_line, "endColumn": end_column, "module": module,
        });
        json!([states[from], { "name": name, "location": location }, states[to]])
    };
    let actions: Value = steps(trace).map(step).collect();
    json!({ "counterexample": { "action": actions, "state": states }, "vars": trace.vars }).to_string()
}

/// Each step by the indices of its two states. The last one of a lasso leads back.
fn steps(trace: &Trace) -> impl Iterator<Item = (usize, Option<&StateMeta>, usize)> {
    let count = trace.states.len();
    let back = trace.loop_start.map(|start| start as usize).filter(|&start| start < count);
    (1..count)
        .map(|to| (to - 1, Some(&trace.states[to].meta), to))
        .chain(back.map(|to| (count - 1, trace.closing.as_ref(), to)))
}

fn describe(action: Option<&StateMeta>) -> (&str, [u32; 4], &str) {
    let name = action.map_or(UNNAMED, |action| &action.action);
    match action.and_then(|action| action.body.as_ref().or(action.location.as_ref())) {
        Some(location) => (name, corners(location), module(&location.file)),
        None => (name, [0; 4], NOWHERE),
    }
}

fn fields(record: &Map<String, Value>) -> Value {
    record.iter().map(|(name, value)| (name.clone(), untagged(value))).collect()
}

/// An ITF value's tag, such as `#set`, and what it holds.
fn tagged(value: &Value) -> Option<(&str, &Value)> {
    let (tag, inner) = value.as_object()?.iter().next()?;
    tag.starts_with('#').then_some((tag, inner))
}

fn untagged(value: &Value) -> Value {
    match (tagged(value), value) {
        (Some(("#bigint", Value::String(digits))), _) => digits.parse::<i64>().map_or(json!(digits), Value::from),
        (Some(("#map", Value::Array(pairs))), _) => {
            let key = |key: &Value| key.as_str().map_or_else(|| syntax(key), String::from);
            pairs.iter().map(|pair| (key(&pair[0]), untagged(&pair[1]))).collect()
        }
        (Some((_, inner)), _) => untagged(inner),
        (None, Value::Array(items)) => items.iter().map(untagged).collect(),
        (None, Value::Object(record)) => fields(record),
        (None, _) => value.clone(),
    }
}

/// An ITF value in TLA+ syntax. ITF does not tell a model value from a string, so both are quoted.
fn syntax(value: &Value) -> String {
    let all = |items: &[Value]| list(items.iter().map(syntax));
    match (tagged(value), value) {
        (Some(("#set", Value::Array(items))), _) => format!("{{{}}}", all(items)),
        (Some(("#map", Value::Array(pairs))), _) => {
            let pairs: Vec<_> =
                pairs.iter().map(|pair| format!("{} :> {}", syntax(&pair[0]), syntax(&pair[1]))).collect();
            format!("({})", pairs.join(" @@ "))
        }
        (Some((_, Value::String(text))), _) => text.clone(),
        (Some((_, inner)), _) => syntax(inner),
        (None, Value::Array(items)) => format!("<<{}>>", all(items)),
        (None, Value::Object(record)) => {
            let fields: Vec<_> = record.iter().map(|(name, value)| format!("{name} |-> {}", syntax(value))).collect();
            format!("[{}]", fields.join(", "))
        }
        (None, Value::Bool(truth)) => if *truth { "TRUE" } else { "FALSE" }.into(),
        (None, _) => value.to_string(),
    }
}
