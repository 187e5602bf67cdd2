//! Traces in the Informal Trace Format.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_report::{StateMeta, Trace, TraceState};
use ravel_tla_compile::State;
use ravel_tla_reference::{Label, Value};
use ravel_tla_resolve::Model;
use serde_json::{Value as Json, json};

use crate::places::location;

pub fn itf(model: &Model, sources: &Sources, states: &[State], labels: &[Label]) -> Trace {
    let vars: Vec<String> = model.spec.variables.iter().map(|variable| variable.name.clone()).collect();
    let state = |(index, (state, label)): (usize, (&State, &Label))| {
        let changed = |&at: &usize| index > 0 && states[index - 1][at] != state[at];
        let meta = StateMeta {
            index: index as u32,
            action: label.name.clone(),
            arguments: label.arguments.iter().map(Value::to_string).collect(),
            location: Some(location(sources, label.span)),
            changed: (0..vars.len()).filter(changed).map(|at| vars[at].clone()).collect(),
            text: state.iter().map(Value::to_string).collect(),
        };
        TraceState { meta, values: vars.iter().cloned().zip(state.iter().map(encode)).collect() }
    };
    let states = states.iter().zip(labels).enumerate().map(state).collect();
    Trace { vars, states, loop_start: None }
}

fn encode(value: &Value) -> Json {
    // A field whose name begins with `#` would be taken for one of the format's own tags.
    let field = |key: &Value| match key {
        Value::String { text, .. } if !text.starts_with('#') => Some(text.to_string()),
        _ => None,
    };
    match value {
        Value::Bool(value) => json!(value),
        Value::Int(number) => json!({ "#bigint": number.to_string() }),
        Value::String { text, .. } | Value::Model { name: text, .. } => json!(**text),
        Value::Set(elements) => json!({ "#set": elements.iter().map(encode).collect::<Json>() }),
        Value::Function(pairs) if pairs.is_sequence() => pairs.iter().map(|(_, value)| encode(value)).collect(),
        Value::Function(pairs) if pairs.iter().all(|(key, _)| field(key).is_some()) => {
            Json::Object(pairs.iter().filter_map(|(key, value)| Some((field(key)?, encode(value)))).collect())
        }
        Value::Function(pairs) => {
            let pair = |(key, value): &(Value, Value)| Json::Array(alloc::vec![encode(key), encode(value)]);
            Json::Object([("#map".into(), pairs.iter().map(pair).collect())].into_iter().collect())
        }
        Value::Symbolic(..) | Value::Rule(_) => json!({ "#unserializable": value.to_string() }),
    }
}
