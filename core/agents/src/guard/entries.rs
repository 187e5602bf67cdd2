//! Reads the tool calls out of a log's entries: plain events, or the messages of OpenAI's and Anthropic's APIs.
//!
//! A call that went unread would pass for a clean run, so whatever might be a call in an unknown form is an error.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_report::{REFUSAL, ToolEvent};
use serde_json::{Map, Value as Json};

use crate::words::brief;

/// Keys that offer tools or count their uses, and so hold no call.
const ASIDES: [&str; 5] = ["tools", "tool_choice", "functions", "usage", "toolUseResult"];

pub struct Entry {
    pub line: Option<u64>,
    pub event: ToolEvent,
}

/// Reads `"build"`, or an object that names an action and may give its arguments and its outcome.
pub fn read_event(json: &Json) -> Result<ToolEvent, String> {
    let object = match json {
        Json::String(action) => return Ok(ToolEvent { action: action.clone(), ..ToolEvent::default() }),
        Json::Object(object) => object,
        _ => return Err("an event is a tool's name, or an object with `action` and `args`".into()),
    };
    let action = name_of(object).ok_or("the event has no `action` that is a string")?.into();
    let args = match first(object, &["args", "arguments", "input", "tool_input", "parameters", "params"]) {
        // OpenAI's models write them as text, which need not be JSON.
        Some(Json::String(text)) => Some(parsed(text)),
        None if let Some((key, _)) =
            object.iter().find(|it| it.1.is_object() && !["result", "output", "error"].contains(&&**it.0)) =>
        {
            return Err(format!("the event has `{}` and no `args`, so its arguments may have been missed", brief(key)));
        }
        args => args.cloned(),
    };
    let flag = |key: &str| {
        let read = |flag: &Json| flag.as_bool().ok_or_else(|| format!("the event's `{key}` is neither true nor false"));
        first(object, &[key]).map(read).transpose()
    };
    let result = first(object, &["result"]).cloned();
    Ok(ToolEvent { action, args, ok: flag("ok")?, result, refused: flag("refused")? })
}

pub fn first<'j>(object: &'j Map<String, Json>, keys: &[&str]) -> Option<&'j Json> {
    keys.iter().find_map(|&key| object.get(key).filter(|value| !value.is_null()))
}

fn name_of(object: &Map<String, Json>) -> Option<&str> {
    first(object, &["action", "tool", "tool_name", "name", "event"])?.as_str()
}

fn parsed(text: &str) -> Json {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

#[derive(Default)]
pub struct Reader {
    pub entries: Vec<Entry>,
    /// The calls that have no result yet, by their id.
    open: BTreeMap<String, usize>,
    pub line: Option<u64>,
}

impl Reader {
    pub fn item(&mut self, item: &Json) -> Result<(), String> {
        let Json::Object(object) = item else { return self.call(item, None) };
        let text = |key: &str| object.get(key).and_then(Json::as_str);
        let id = first(object, &["tool_use_id", "tool_call_id", "call_id", "id"]).and_then(Json::as_str);
        match (text("type").unwrap_or(""), text("role")) {
            (_, Some("tool" | "function")) => self.result(id.or(text("name")), object),
            (_, Some(_)) => self.message(object),
            (kind, _) if kind.ends_with("tool_result") || kind.ends_with("_call_output") => self.result(id, object),
            _ if let Some(inner) = first(object, &["function", "custom"]) => self.call(inner, id),
            ("mcp_call", _) => self.call(item, id).and_then(|()| self.result(id, object)),
            _ if name_of(object).is_some() => self.call(item, id),
            // A transcript wraps each message, and a completion has its choices.
            _ if let Some(message @ Json::Object(_)) = first(object, &["message", "payload"]) => self.item(message),
            _ if let Some(choice) = object.get("choices").and_then(|choices| choices.get(0)) => self.item(choice),
            _ if let Some(Json::Array(items)) = object.get("output") => items.iter().try_for_each(|it| self.item(it)),
            _ if object.iter().any(|(key, value)| hides_call(key, value)) => {
                Err("it may hold a call, in an unknown form".into())
            }
            (kind, _) if is_text(kind) => Ok(()),
            ("", _) if object.contains_key("version") => match object["version"].as_u64() {
                Some(1) => Ok(()),
                _ => Err(format!("this Ravel reads logs of version 1, not {}", brief(&object["version"].to_string()))),
            },
            _ => Err("it is neither a call nor a message".into()),
        }
    }

    fn message(&mut self, message: &Map<String, Json>) -> Result<(), String> {
        let known = ["content", "tool_calls", "function_call", "tool_call_id", "tool_use_id"];
        let mut others = message.iter().filter(|(key, _)| !known.contains(&&***key));
        if let Some((key, _)) =
            others.find(|(key, value)| is_about_calls(key, value) || hides_call(key, value) || *key == "parts")
        {
            return Err(format!("the message has `{}`, which is not part of a known format", brief(key)));
        }
        match message.get("content") {
            Some(Json::Array(blocks)) => {
                blocks.iter().filter(|block| !block.is_string()).try_for_each(|block| self.item(block))?;
            }
            Some(block @ Json::Object(_)) => self.item(block)?,
            _ => {}
        }
        match first(message, &["tool_calls"]) {
            Some(Json::Array(calls)) => calls.iter().try_for_each(|call| self.item(call))?,
            Some(_) => return Err("`tool_calls` is not a list".into()),
            None => {}
        }
        first(message, &["function_call"]).map_or(Ok(()), |call| self.call(call, call["name"].as_str()))
    }

    fn call(&mut self, call: &Json, id: Option<&str>) -> Result<(), String> {
        self.open.extend(id.map(|id| (id.into(), self.entries.len())));
        self.entries.push(Entry { line: self.line, event: read_event(call)? });
        Ok(())
    }

    fn result(&mut self, id: Option<&str>, object: &Map<String, Json>) -> Result<(), String> {
        let at =
            id.and_then(|id| self.open.remove(id)).ok_or("it is the result of a call that the log does not have")?;
        let text: String = match first(object, &["content", "output"]) {
            Some(Json::Array(blocks)) => blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
            Some(Json::String(text)) => text.clone(),
            other => other.map(Json::to_string).unwrap_or_default(),
        };
        let result = parsed(&text);
        let says = |key: &str, truth: bool| object.get(key).or(result.get(key)) == Some(&Json::Bool(truth));
        let is_set = |error: &Json| !error.is_null() && error != false && error != "";
        let is_fault = result["type"].as_str().is_some_and(|kind| kind.ends_with("_error"));
        let has_error = is_fault || object.get("error").into_iter().chain(result.get("error")).any(is_set);
        let failed = says("is_error", true) || says("isError", true) || says("ok", false) || has_error;
        let event = &mut self.entries[at].event;
        event.refused = text.trim_start_matches("Error: ").starts_with(REFUSAL).then_some(true);
        (event.ok, event.result) = (Some(!failed), Some(result));
        Ok(())
    }
}

/// Whether an entry of this `type` is something other than a call.
fn is_text(kind: &str) -> bool {
    !kind.is_empty() && !is_about_calls(kind, &Json::Bool(true))
}

fn is_about_calls(key: &str, value: &Json) -> bool {
    let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let key = key.to_ascii_lowercase();
    !is_empty && ["call", "tool", "function", "action"].iter().any(|word| key.contains(word))
}

/// Whether anything in the value of this key looks like a call. The parser bounds the depth.
pub fn hides_call(key: &str, value: &Json) -> bool {
    match value {
        _ if ASIDES.contains(&key) => false,
        Json::String(kind) => key == "type" && !is_text(kind),
        Json::Array(items) => items.iter().any(|item| hides_call(key, item)),
        Json::Object(fields) => {
            is_about_calls(key, value) || key == "args" || fields.iter().any(|it| hides_call(it.0, it.1))
        }
        _ => false,
    }
}
