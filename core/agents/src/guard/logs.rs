//! Reads the tool calls out of a log: plain events, or the messages of OpenAI's and Anthropic's APIs.
//!
//! A call that went unread would pass for a clean run, so whatever might be a call in an unknown form is an error.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_base::decode;
use ravel_report::{Diagnostic, Location, Phase, REFUSAL, Severity, ToolEvent};
use serde_json::{Map, Value as Json};

use crate::words::brief;

/// The most bytes that a log may have.
pub const TRACE_BYTES: usize = 64 << 20;

/// Under these keys an object has a whole run.
const RUNS: [&str; 3] = ["trace", "events", "messages"];

pub struct Run {
    pub name: String,
    pub entries: Result<Vec<Entry>, Box<Diagnostic>>,
}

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
    let args = match first(object, &["args", "arguments", "input"]) {
        // OpenAI's models write them as text, which need not be JSON.
        Some(Json::String(text)) => Some(parsed(text)),
        args => args.cloned(),
    };
    let flag = |key: &str| {
        let read = |flag: &Json| flag.as_bool().ok_or_else(|| format!("the event's `{key}` is neither true nor false"));
        first(object, &[key]).map(read).transpose()
    };
    let result = first(object, &["result"]).cloned();
    Ok(ToolEvent { action, args, ok: flag("ok")?, result, refused: flag("refused")? })
}

fn first<'j>(object: &'j Map<String, Json>, keys: &[&str]) -> Option<&'j Json> {
    keys.iter().find_map(|&key| object.get(key).filter(|value| !value.is_null()))
}

fn name_of(object: &Map<String, Json>) -> Option<&str> {
    first(object, &["action", "tool", "name", "event"])?.as_str()
}

fn parsed(text: &str) -> Json {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

fn whole_run(json: &Json) -> Option<&Vec<Json>> {
    json.as_array().or_else(|| first(json.as_object()?, &RUNS)?.as_array())
}

pub fn runs(file: &str, bytes: &[u8]) -> Vec<Run> {
    let only = |entries| Vec::from([Run { name: file.into(), entries }]);
    if bytes.len() > TRACE_BYTES {
        let message = format!("{file} is larger than the limit of {} MiB", TRACE_BYTES >> 20);
        return only(Err(error(message, None, "put each run in a file of its own")));
    }
    let text = decode(bytes);
    let place = |line: usize, column: usize| {
        let source = brief(text.lines().nth(line.saturating_sub(1)).unwrap_or(""));
        let (line, column) = (line.max(1) as u32, column.clamp(1, source.chars().count().max(1)) as u32);
        Some(Location { file: file.into(), line, column, end_line: line, end_column: column + 1, source })
    };
    let unreadable = |cause: serde_json::Error| {
        let hint = "a log is one JSON value, or one on each line";
        error(format!("{file} is not JSON: {cause}"), place(cause.line(), cause.column()), hint)
    };
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter::<Json>();
    let (mut values, mut line, mut counted) = (Vec::new(), 1, 0);
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        match stream.next() {
            Some(Ok(value)) => values.push((line, value)),
            Some(Err(cause)) => return only(Err(unreadable(cause))),
            None => break,
        }
    }
    let read = |items: &mut dyn Iterator<Item = (u64, Option<u64>, &Json)>| {
        let mut reader = Reader::default();
        for (index, (start, line, item)) in items.enumerate() {
            reader.line = line;
            reader.item(item).map_err(|cause| {
                let hint = "write each call as {\"action\": ..., \"args\": ...}, or give an OpenAI or Anthropic log";
                error(format!("entry {} of {file} cannot be read: {cause}", index + 1), place(start as usize, 1), hint)
            })?;
        }
        Ok(reader.entries)
    };
    if values.is_empty() || values.iter().any(|(_, value)| whole_run(value).is_none()) {
        return only(read(&mut values.iter().map(|(line, value)| (*line, Some(*line), value))));
    }
    let run = |(line, value): &(u64, Json)| Run {
        name: if values.len() == 1 { file.into() } else { format!("{file}:{line}") },
        entries: read(&mut whole_run(value).into_iter().flatten().map(|item| (*line, None, item))),
    };
    values.iter().map(run).collect()
}

fn error(message: String, location: Option<Location>, hint: &str) -> Box<Diagnostic> {
    let (severity, phase, code, hint) = (Severity::Error, Phase::Syntax, "invalid-log".into(), Some(hint.into()));
    Diagnostic { severity, phase, code, location, message, hint, notes: Vec::new() }.into()
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    /// The calls that have no result yet, by their id.
    open: BTreeMap<String, usize>,
    line: Option<u64>,
}

impl Reader {
    fn item(&mut self, item: &Json) -> Result<(), String> {
        let Json::Object(object) = item else { return self.call(item, None) };
        let text = |key: &str| object.get(key).and_then(Json::as_str);
        let id = first(object, &["tool_use_id", "tool_call_id", "call_id", "id"]).and_then(Json::as_str);
        match (text("type").unwrap_or(""), text("role")) {
            (_, Some("tool" | "function")) => self.result(id.or(text("name")), object),
            (_, Some(_)) => self.message(object),
            (kind, _) if kind.ends_with("tool_result") || kind.ends_with("_call_output") => self.result(id, object),
            _ if let Some(inner) = first(object, &["function", "custom"]) => self.call(inner, id),
            _ if name_of(object).is_some() => self.call(item, id),
            // A transcript wraps each message, and a completion has its choices.
            _ if let Some(message @ Json::Object(_)) = object.get("message") => self.item(message),
            _ if let Some(choice) = object.get("choices").and_then(|choices| choices.get(0)) => self.item(choice),
            _ if let Some(Json::Array(items)) = object.get("output") => items.iter().try_for_each(|it| self.item(it)),
            (kind, _) if is_text(kind) && !hides_call(object) => Ok(()),
            ("", _) if object.contains_key("version") && !hides_call(object) => match object["version"].as_u64() {
                Some(1) => Ok(()),
                _ => Err(format!("this Ravel reads logs of version 1, not {}", brief(&object["version"].to_string()))),
            },
            _ => Err("it is neither a call nor a message".into()),
        }
    }

    fn message(&mut self, message: &Map<String, Json>) -> Result<(), String> {
        let known = ["content", "tool_calls", "function_call", "tool_call_id", "tool_use_id"];
        let mut others = message.iter().filter(|(key, _)| !known.contains(&&***key) && *key != "usage");
        if let Some((key, _)) = others.find(|(key, value)| is_about_calls(key, value) || *key == "parts") {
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
        let has_error = result.get("error").is_some_and(|error| !matches!(error, Json::Null | Json::Bool(false)));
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

fn hides_call(object: &Map<String, Json>) -> bool {
    object.iter().any(|(key, value)| value.is_object() && is_about_calls(key, value) || key == "args")
}
