//! Finds messages that a lenient server could read as another call than the guard does. Go's JSON decoder, for one,
//! matches keys without regard to case.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

pub const CALL: &str = "tools/call";

/// Two names are alike if this is the same for both.
fn letters(name: &str) -> String {
    let kept = name.chars().filter(|&c| c.is_alphanumeric());
    kept.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

fn look_alike<'a>(object: &Map<String, Value>, known: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    object.keys().filter(|key| !known.clone().any(|name| name == *key)).find_map(|key| {
        let spelling = letters(key);
        let name = known.clone().find(|name| !spelling.is_empty() && letters(name) == spelling)?;
        Some(format!("`{key}` has to be spelt `{name}`"))
    })
}

/// What is wrong with a message from the client.
pub fn fault(message: &Value) -> Option<String> {
    let Value::Object(members) = message else { return Some("a message has to be an object".into()) };
    look_alike(members, ["id", "method", "params"].into_iter()).or_else(|| match members.get("method")? {
        Value::String(method) if method == CALL => call_fault(&message["params"]),
        Value::String(method) => {
            (letters(method) == letters(CALL)).then(|| format!("the method has to be spelt `{CALL}`"))
        }
        _ => Some("`method` has to be a string".into()),
    })
}

fn call_fault(params: &Value) -> Option<String> {
    match (params.as_object().filter(|_| params["name"].is_string()), &params["arguments"]) {
        (Some(members), Value::Null | Value::Object(_)) => {
            look_alike(members, ["name", "arguments", "task"].into_iter())
        }
        _ => Some("a call has to have a `name` that is a string, and `arguments` that are an object".into()),
    }
}

/// The guard finds an argument under any spelling of its name, where the server would take its default.
pub fn misspelt_argument(arguments: &Value, declared: &BTreeSet<String>) -> Option<String> {
    look_alike(arguments.as_object()?, declared.iter().map(String::as_str))
}
