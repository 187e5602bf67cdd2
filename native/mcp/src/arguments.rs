//! The arguments of a call. The catalogue says which of them each tool takes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Arguments {
    pub spec: Option<String>,
    pub files: BTreeMap<String, String>,
    pub config: Option<String>,
    pub constants: Vec<String>,
    pub library: Vec<String>,
    pub translate: bool,
    pub show_translation: bool,
    pub no_deadlock: bool,
    pub keep_going: bool,
    pub coverage: bool,
    pub walks: Option<u64>,
    pub depth: Option<u64>,
    pub seed: Option<u64>,
    pub code: Option<String>,
    pub counterexample: Option<String>,
    pub state: Option<usize>,
    pub path: Vec<Pick>,
    pub evaluate: Vec<String>,
    pub folder: Option<String>,
    pub allow_endless: bool,
    pub timeout: Option<f64>,
    pub max_states: Option<u64>,
    pub memory_mb: Option<u64>,
    pub reply_bytes: Option<u64>,
}

/// One of the choices that `step` lists.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an action's name or a choice's number")]
pub enum Pick {
    Number(usize),
    Name(String),
}

impl Arguments {
    /// `schemas` has the JSON Schema of each argument that the tool takes. An error names the argument at fault.
    pub fn read(mut given: Map<String, Value>, schemas: &Map<String, Value>) -> Result<Arguments, String> {
        // Some models fill in every argument, and write null for those that they do not mean.
        given.retain(|_, value| !value.is_null());
        for (name, value) in &given {
            let Some(schema) = schemas.get(name) else {
                let known: Vec<_> = schemas.keys().map(String::as_str).collect();
                return Err(format!("this tool has no argument `{name}`; it takes {}", known.join(", ")));
            };
            Arguments::deserialize(json!({ name: value })).map_err(|error| format!("`{name}` is wrong: {error}"))?;
            if let Some((number, least)) = value.as_f64().zip(schema["minimum"].as_f64())
                && number < least
            {
                return Err(format!("`{name}` must be at least {least}"));
            }
        }
        Arguments::deserialize(Value::Object(given)).map_err(|error| error.to_string())
    }
}
