//! Checks arguments against the flat JSON Schemas that tools have here: typed properties, and lists of one type.

use serde_json::{Map, Value as Json};

use crate::event::clip;

/// Says what is wrong with the first argument that does not fit.
pub fn check(schema: &Json, args: &Map<String, Json>) -> Result<(), String> {
    let properties = &schema["properties"];
    for (name, value) in args {
        let Some(property) = properties.get(name) else {
            let known: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            return Err(format!("there is no argument {:?}; the tool takes {known}", clip(name, 60)));
        };
        if !fits(property, value) {
            let items = property["items"]["type"].as_str().map(|items| format!(" of {items}s")).unwrap_or_default();
            return Err(format!("{name} must have the type {}{items}", property["type"].as_str().unwrap_or_default()));
        }
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
    required.find(|&name| !args.contains_key(name)).map_or(Ok(()), |name| Err(format!("{name} is missing")))
}

fn fits(schema: &Json, value: &Json) -> bool {
    match schema["type"].as_str() {
        None => true,
        Some("string") => value.is_string(),
        Some("number") => value.is_number(),
        // JSON Schema counts 2.0 as an integer.
        Some("integer") => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some("boolean") => value.is_boolean(),
        Some("object") => value.is_object(),
        Some("array") => value.as_array().is_some_and(|items| items.iter().all(|item| fits(&schema["items"], item))),
        Some(_) => false,
    }
}
