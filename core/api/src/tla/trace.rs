//! Traces in the Informal Trace Format.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Severity};
use ravel_report::places::location;
use ravel_report::{StateMeta, Trace, TraceState};
use ravel_tla_compile::State;
use ravel_tla_reference::{Label, Value};
use ravel_tla_resolve::Named;
use serde_json::{Value as Json, json};

use super::confirm::Judge;

/// A trace that has been replayed.
pub struct Behavior {
    pub states: Vec<State>,
    pub labels: Vec<Label>,
    pub loop_start: Option<usize>,
    /// The step from the last state back to the start of the loop.
    pub closing: Option<Label>,
}

/// A longer value is cut short, since its JSON would take hundreds of times as much memory.
const SHOWN_BYTES: usize = 1 << 20;

/// What is shown of a state.
type Row = Vec<(String, Value)>;

impl Judge<'_> {
    /// If the ALIAS fails, the trace shows the variables and there is a warning.
    pub fn itf(&mut self, behavior: &Behavior, warnings: &mut Vec<Diagnostic>) -> Trace {
        let model = self.model;
        let aliased = model
            .alias
            .as_ref()
            .map(|alias| (0..behavior.states.len()).map(|at| self.alias(alias, behavior, at)).collect());
        let aliased =
            aliased.and_then(|rows: Result<Vec<Row>, _>| rows.map_err(|warning| warnings.push(*warning)).ok());
        let Some(rows) = aliased else { return self.plain_itf(behavior) };
        let mut vars: Vec<String> = Vec::new();
        for (name, _) in rows.iter().flatten() {
            if !vars.contains(name) {
                vars.push(name.clone());
            }
        }
        let mut trace = self.trace(behavior, vars, &rows);
        for (shown, state) in trace.states.iter_mut().zip(&behavior.states) {
            shown.meta.variables = Some(self.texts(state));
        }
        trace
    }

    /// Shows the variables, even if there is an ALIAS.
    pub fn plain_itf(&self, behavior: &Behavior) -> Trace {
        let row = |state: &State| self.names().zip(state.iter().cloned()).collect();
        self.trace(behavior, self.names().collect(), &behavior.states.iter().map(row).collect::<Vec<_>>())
    }

    /// The value of each variable, in TLA+ syntax.
    pub fn texts(&self, state: &State) -> BTreeMap<String, String> {
        self.names().zip(state.iter().map(shown)).collect()
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.model.spec.variables.iter().map(|variable| variable.name.clone())
    }

    fn trace(&self, behavior: &Behavior, vars: Vec<String>, rows: &[Row]) -> Trace {
        let value =
            |index: usize, name: &String| rows[index].iter().find(|field| field.0 == *name).map(|field| &field.1);
        let state = |(index, label): (usize, &Label)| {
            let meta = StateMeta {
                changed: vars
                    .iter()
                    .filter(|name| index > 0 && value(index - 1, name) != value(index, name))
                    .cloned()
                    .collect(),
                text: vars.iter().map(|name| value(index, name).map(shown).unwrap_or_default()).collect(),
                ..self.step(index, label)
            };
            TraceState {
                meta,
                values: rows[index].iter().map(|(name, value)| (name.clone(), text_and_json(value).1)).collect(),
            }
        };
        let states = behavior.labels.iter().enumerate().map(state).collect();
        let closing = behavior.loop_start.zip(behavior.closing.as_ref()).map(|(start, label)| self.step(start, label));
        Trace { vars, states, loop_start: behavior.loop_start.map(|start| start as u32), closing, export: None }
    }

    fn step(&self, index: usize, label: &Label) -> StateMeta {
        let spec = &self.model.spec;
        let body = spec.defs.iter().find(|def| def.span == label.span).map(|def| spec[def.body].span);
        StateMeta {
            index: index as u32,
            action: label.name.clone(),
            arguments: label.arguments.iter().map(Value::to_string).collect(),
            location: Some(location(self.sources, label.span)),
            body: body.map(|span| location(self.sources, span)),
            changed: Vec::new(),
            text: Vec::new(),
            variables: None,
        }
    }

    fn alias(&mut self, alias: &Named, behavior: &Behavior, at: usize) -> Result<Row, alloc::boxed::Box<Diagnostic>> {
        let (states, context) = (&behavior.states, &mut self.evaluator.context);
        (context.level, context.replaying) = (at as u64 + 1, false);
        (context.trace, context.action) = (Some(Arc::new(states[..=at].to_vec())), Some(behavior.labels[at].clone()));
        let next = states.get(at + 1).unwrap_or(&states[behavior.loop_start.unwrap_or(at)]);
        let value = self.evaluator.value(alias.expr, Some(&states[at]), Some(next)).map_err(|mut error| {
            error.diagnostic.severity = Severity::Warning;
            error.diagnostic.message =
                format!("the trace shows the variables, since the ALIAS fails: {}", error.diagnostic.message);
            error.diagnostic
        })?;
        let field = |(key, value): &(Value, Value)| Some((field_name(key)?, value.clone()));
        let row = if let Value::Function(fields) = &value { fields.iter().map(field).collect() } else { None };
        row.ok_or_else(|| {
            let message = format!("the trace shows the variables, since the ALIAS {} is not a record", alias.name);
            Diagnostic::warning(Phase::Config, "invalid-alias", alias.span, message)
                .hint("write it as [name |-> value, ...]")
                .into()
        })
    }
}

/// A name that begins with `#` would be taken for one of the format's own tags.
fn field_name(key: &Value) -> Option<String> {
    match key {
        Value::String { text, .. } if !text.starts_with('#') => Some(text.to_string()),
        _ => None,
    }
}

fn shown(value: &Value) -> String {
    value.text_within(SHOWN_BYTES).unwrap_or_else(|start| start + "...")
}

pub fn text_and_json(value: &Value) -> (String, Json) {
    match value.text_within(SHOWN_BYTES).map_err(|start| start + "...") {
        Ok(text) => (text, encode(value)),
        Err(text) => (text.clone(), json!({ "#unserializable": text })),
    }
}

fn encode(value: &Value) -> Json {
    match value {
        Value::Bool(value) => json!(value),
        Value::Int(number) => json!({ "#bigint": number.to_string() }),
        Value::String { text, .. } | Value::Model { name: text, .. } => json!(**text),
        Value::Set(elements) => json!({ "#set": elements.iter().map(encode).collect::<Json>() }),
        Value::Function(pairs) if pairs.is_sequence() => pairs.iter().map(|(_, value)| encode(value)).collect(),
        Value::Function(pairs) if pairs.iter().all(|(key, _)| field_name(key).is_some()) => {
            Json::Object(pairs.iter().filter_map(|(key, value)| Some((field_name(key)?, encode(value)))).collect())
        }
        Value::Function(pairs) => {
            let pair = |(key, value): &(Value, Value)| Json::Array(alloc::vec![encode(key), encode(value)]);
            Json::Object([("#map".into(), pairs.iter().map(pair).collect())].into_iter().collect())
        }
        Value::Symbolic(..) | Value::Rule(_) => json!({ "#unserializable": value.to_string() }),
    }
}
