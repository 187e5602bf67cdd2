//! From an event's JSON to an action's arguments, and back.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_report::ToolEvent;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ModelValueId, Spec};
use serde_json::{Map, Value as Json};

/// Whether the parameter stands for what is known only after the call. The caller's own arguments never fill it.
pub fn is_outcome(parameter: &str) -> bool {
    matches!(parameter, "ok" | "result") || parameter.starts_with("result_")
}

/// What is compared of two names, so that `send_email` finds `SendEmail`.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | '.' | '!' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// Whether a tool has the name of a definition, with or without the instances that it stands in.
pub fn is_called(definition: &str, tool: &str) -> bool {
    [definition, definition.rsplit('!').next().unwrap_or("")].iter().any(|name| plain(name).eq(plain(tool)))
}

/// The value of each parameter, or `None` for an outcome that is not known. An error says what is wrong with the call.
pub fn bind(spec: &Spec, parameters: &[String], event: &ToolEvent) -> Result<Vec<Option<Value>>, String> {
    let inputs = parameters.iter().filter(|parameter| !is_outcome(parameter)).count();
    let mut listed = match &event.args {
        Some(Json::Array(items)) if items.len() != inputs => {
            return Err(format!("it takes {inputs} arguments, but has {}", items.len()));
        }
        Some(Json::Array(items)) => Some(items.iter()),
        _ => None,
    };
    let empty = Json::Object(Map::new());
    let one = |parameter: &String| {
        let given = match (&**parameter, &mut listed) {
            ("ok", _) => return Ok(event.ok.map(Value::Bool)),
            ("result", _) => event.result.as_ref(),
            (name, _) if let Some(name) = name.strip_prefix("result_") => field(event.result.as_ref(), name)?,
            (_, Some(items)) => items.next(),
            ("args", _) => event.args.as_ref().or(Some(&empty)),
            (name, _) => field(event.args.as_ref(), name)?,
        };
        match given.and_then(|json| value(spec, json)) {
            None if !is_outcome(parameter) => Err(format!("it has no value for `{parameter}`")),
            known => Ok(known),
        }
    };
    parameters.iter().map(one).collect()
}

/// With two spellings of one name, the guard could judge another value than the tool uses.
fn field<'j>(object: Option<&'j Json>, name: &str) -> Result<Option<&'j Json>, String> {
    let fields = object.and_then(Json::as_object).into_iter().flatten();
    let mut alike = fields.filter(|(key, _)| plain(key).eq(plain(name))).map(|(_, value)| value);
    match (alike.next(), alike.next()) {
        (found, None) => Ok(found),
        _ => Err(format!("it has `{name}` in two spellings")),
    }
}

/// `null` has no value, and a record leaves it out. A fraction becomes its text, which no integer can be compared with.
pub fn value(spec: &Spec, json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => {
            let whole = number.as_f64().filter(|it| it.abs() < (1u64 << 53) as f64 && *it == *it as i64 as f64);
            let whole = number.as_i64().or(whole.map(|it| it as i64));
            whole.map_or_else(|| Value::string(spec, &number.to_string()), Value::Int)
        }
        Json::String(text) => word(spec, text),
        Json::Array(items) => Value::tuple(items.iter().map(|item| value(spec, item)).collect::<Option<Vec<_>>>()?),
        Json::Object(fields) if let (1, Some(Json::Array(items))) = (fields.len(), fields.get("#set")) => {
            Value::set(items.iter().map(|item| value(spec, item)).collect::<Option<_>>()?)
        }
        Json::Object(fields) => {
            let fields = fields.iter().filter(|(_, item)| !item.is_null());
            let pairs = fields.map(|(key, item)| Some((Value::string(spec, key), value(spec, item)?)));
            Value::function(pairs.collect::<Option<_>>()?)
        }
    })
}

/// The model value of that name, if there is one, and otherwise the string.
pub fn word(spec: &Spec, text: &str) -> Value {
    match spec.model_values.iter().position(|name| name == text) {
        Some(id) => Value::model(spec, ModelValueId(id as u32)),
        None => Value::string(spec, text),
    }
}

/// The JSON that [`value`] reads as this value, if there is any.
pub fn json(value: &Value) -> Option<Json> {
    Some(match value {
        Value::Bool(truth) => Json::Bool(*truth),
        Value::Int(number) => Json::from(*number),
        Value::String { text, .. } | Value::Model { name: text, .. } => Json::from(&**text),
        Value::Function(pairs) if pairs.is_sequence() => {
            pairs.iter().map(|pair| json(&pair.1)).collect::<Option<_>>()?
        }
        Value::Function(pairs) => {
            let field = |(key, item): &(Value, Value)| Some((json(key)?.as_str()?.into(), json(item)?));
            Json::Object(pairs.iter().map(field).collect::<Option<_>>()?)
        }
        Value::Set(elements) => serde_json::json!({ "#set": elements.iter().map(json).collect::<Option<Json>>()? }),
        _ => return None,
    })
}
