//! Reads a trace in the Informal Trace Format, from Ravel or from another tool.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::ViolationKind;
use ravel_tla_compile::State;
use ravel_tla_reference::{Value, ValueReader};
use ravel_tla_resolve::Spec;
use serde_json::Value as Json;

use crate::tla::trace::text_and_json;

#[derive(Default)]
pub struct Given {
    pub states: Vec<State>,
    /// The action that is said to lead to each state, and then the one that closes the loop. It may be empty.
    pub actions: Vec<String>,
    pub loop_start: Option<usize>,
    /// What a report says is violated. A trace may violate several formulas, and this one is tried first.
    pub kind: Option<ViolationKind>,
    pub name: Option<String>,
    /// Whether a report says that there is a violation or an error.
    pub is_faulty: bool,
}

impl Given {
    pub fn read(spec: &Spec, file: &Json) -> Result<Given, String> {
        let is_report = file.get("trace").is_some();
        let (trace, violation) = (if is_report { &file["trace"] } else { file }, &file["violation"]);
        let mut given = Given {
            kind: serde_json::from_value(violation["kind"].clone()).ok(),
            name: violation["name"].as_str().map(Into::into),
            is_faulty: !violation.is_null() || file["verdict"] == "error",
            ..Given::default()
        };
        if is_report && trace.is_null() {
            return Ok(given);
        }
        let states = trace["states"].as_array().filter(|states| !states.is_empty());
        let states = states.ok_or("this is neither a report nor an ITF trace with a list of `states`")?;
        let reader = Reader { spec, values: ValueReader::new(spec), vars: &trace["vars"] };
        for (number, state) in (1..).zip(states) {
            let value = |name: &String| {
                reader.variable(state, name).map_err(|cause| format!("`{name}` in state {number} of the trace {cause}"))
            };
            given.states.push(spec.variables.iter().map(|it| value(&it.name)).collect::<Result<_, _>>()?);
            given.actions.push(action(&state["#meta"]));
        }
        given.actions.push(action(&trace["closing"]));
        if !trace["loop"].is_null() {
            let start = trace["loop"].as_u64().filter(|&start| start < states.len() as u64);
            given.loop_start = Some(start.ok_or("the trace's `loop` is not the index of one of its states")? as usize);
        }
        Ok(given)
    }
}

fn action(meta: &Json) -> String {
    let name = meta["action"].as_str().unwrap_or_default();
    let arguments: Vec<_> = meta["arguments"].as_array().into_iter().flatten().filter_map(Json::as_str).collect();
    if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(", ")) }
}

struct Reader<'a> {
    spec: &'a Spec,
    values: ValueReader<'a>,
    vars: &'a Json,
}

impl Reader<'_> {
    /// Ravel writes each value as text too, which tells a model value from a string. The value counts if they differ.
    fn variable(&self, state: &Json, name: &str) -> Result<Value, String> {
        let meta = &state["#meta"];
        if let Some(text) = meta["variables"][name].as_str() {
            return self.values.read(text).map_err(|error| format!("cannot be read ({error})"));
        }
        let column = self.vars.as_array().and_then(|vars| vars.iter().position(|it| it == name));
        let written = column.and_then(|column| self.values.read(meta["text"][column].as_str()?).ok());
        let Some(json) = state.get(name) else { return written.ok_or_else(|| "has no value".into()) };
        match written.filter(|value| text_and_json(value).1 == *json) {
            Some(value) => Ok(value),
            None => self.value(json).ok_or_else(|| "is not a value that a state can hold".into()),
        }
    }

    fn value(&self, json: &Json) -> Option<Value> {
        let all = |items: &Json| items.as_array()?.iter().map(|it| self.value(it)).collect::<Option<Vec<_>>>();
        let fields = match json {
            Json::Null => return None,
            Json::Bool(truth) => return Some(Value::Bool(*truth)),
            Json::Number(number) => return number.as_i64().map(Value::Int),
            Json::String(text) if self.spec.model_values.contains(text) => return self.values.read(text).ok(),
            Json::String(text) => return Some(Value::string(self.spec, text)),
            Json::Array(_) => return all(json).map(Value::tuple),
            Json::Object(fields) => fields,
        };
        let pairs: Option<Vec<_>> = match fields.iter().find(|field| field.0.starts_with('#')) {
            None => fields.iter().map(|(name, it)| Some((Value::string(self.spec, name), self.value(it)?))).collect(),
            Some((tag, inner)) => match tag.as_str() {
                "#bigint" => return inner.as_str()?.parse().ok().map(Value::Int),
                "#set" => return all(inner).map(Value::set),
                "#tup" => return all(inner).map(Value::tuple),
                "#map" => inner.as_array()?.iter().map(|it| self.value(&it[0]).zip(self.value(&it[1]))).collect(),
                _ => None,
            },
        };
        let count = pairs.as_ref()?.len();
        pairs.map(Value::function).filter(|it| matches!(it, Value::Function(pairs) if pairs.len() == count))
    }
}
