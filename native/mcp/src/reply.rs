//! What a tool answers: a text and structured content. Some clients show a model only one, so each stands by itself.

use ravel_report::text::{self, Terminal};
use ravel_report::{Diagnostic, Location, Report, VERSION, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub const PLAIN: Terminal = Terminal { color: false, columns: None };

/// What the protocol wraps around the text and the data.
const ENVELOPE_BYTES: usize = 160;

#[derive(Clone, Serialize, Deserialize)]
pub struct Reply {
    text: String,
    data: Map<String, Value>,
}

impl Reply {
    /// Without a verdict, it is `ok`.
    pub fn new(verdict: Option<Verdict>, text: &str) -> Reply {
        let mut reply = Reply { text: text.trim_end().into(), data: Map::new() };
        reply.set("version", VERSION);
        reply.set("verdict", verdict.map_or(json!("ok"), |verdict| json!(verdict)));
        reply
    }

    pub fn mistake(message: impl Into<String>) -> Reply {
        Reply::outcome(&Report::error("usage", message, None))
    }

    /// The verdict and the diagnostics of a report.
    pub fn outcome(report: &Report) -> Reply {
        let mut reply = Reply::new(Some(report.verdict), &text::outcome(report, PLAIN));
        reply.set("reason", &report.reason);
        reply.set("diagnostics", report.diagnostics.iter().map(diagnostic).collect::<Vec<_>>());
        reply
    }

    /// A field that is null or an empty list is left out.
    pub fn set(&mut self, name: &str, value: impl Serialize) {
        let value = pruned(json!(value));
        if !is_void(&value) {
            self.data.insert(name.into(), value);
        }
    }

    pub fn say(&mut self, paragraph: &str) {
        if !paragraph.is_empty() {
            self.text += if self.text.is_empty() { "" } else { "\n\n" };
            self.text += paragraph.trim_end();
        }
    }

    /// Says the lines under a heading, if there are any.
    pub fn list(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        let lines: String = lines.into_iter().map(|line| format!("\n  {}", line.replace('\n', "\n  "))).collect();
        if !lines.is_empty() {
            self.say(&format!("{heading}{lines}"));
        }
    }

    pub fn note(&mut self, note: &str) {
        self.say(&format!("note: {note}"));
        if let Value::Array(notes) = self.data.entry("notes").or_insert(json!([])) {
            notes.push(note.into());
        }
    }

    pub fn diagnose(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|it| self.say(&text::diagnostic(it, PLAIN)));
        self.set("diagnostics", diagnostics.iter().map(diagnostic).collect::<Vec<_>>());
    }

    pub fn is_error(&self) -> bool {
        self.data.get("verdict") == Some(&json!(Verdict::Error))
    }

    /// The text and the data, which as JSON take at most `bytes` together. The verdict is never cut.
    pub fn fitted(self, bytes: usize) -> (String, Value) {
        let (text, room) = (text::escape_lines(&self.text), bytes.saturating_sub(ENVELOPE_BYTES));
        let data = fitted_data(self.data, room - size(&text).min(room / 2));
        (fitted_text(text, room.saturating_sub(size(&data))), data)
    }
}

pub fn place(at: &Location) -> String {
    format!("{}:{}:{}", at.file, at.line, at.column)
}

pub fn diagnostic(it: &Diagnostic) -> Value {
    let notes: Vec<_> = it.notes.iter().map(|note| format!("{}: {}", place(&note.location), note.message)).collect();
    json!({
        "severity": it.severity,
        "code": it.code,
        "at": it.location.as_ref().map(place),
        "source": it.location.as_ref().map(|at| &at.source),
        "message": it.message,
        "hint": it.hint,
        "notes": notes,
    })
}

fn is_void(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

fn pruned(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(pruned).collect(),
        Value::Object(fields) => {
            fields.into_iter().filter(|field| !is_void(&field.1)).map(|(name, it)| (name, pruned(it))).collect()
        }
        _ => value,
    }
}

fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |bytes| bytes.len())
}

/// Shortens the largest field until all fit, and drops one that cannot get shorter.
fn fitted_data(mut data: Map<String, Value>, room: usize) -> Value {
    let mut cut: Vec<String> = Vec::new();
    while let Some(excess @ 1..) = size(&data).checked_sub(room) {
        let fields = data.iter().filter(|(name, _)| !["version", "verdict", "cut"].contains(&name.as_str()));
        let Some((length, name)) = fields.map(|(name, value)| (size(value), name.clone())).max() else { break };
        let (whole, wanted) = (data.remove(&name).unwrap_or_default(), length.saturating_sub(excess).max(length / 2));
        let limits = std::iter::successors(Some(length), |&limit| (limit > 1).then_some(limit * 3 / 4));
        let shorter = limits.map(|limit| shortened(&whole, limit)).find(|it| size(it) <= wanted);
        data.extend(shorter.map(|value| (name.clone(), value)));
        if !cut.contains(&name) {
            cut.push(name);
        }
        data.insert("cut".into(), json!(cut));
    }
    Value::Object(data)
}

/// With lists of at most `limit` items, and strings and objects in proportion.
fn shortened(value: &Value, limit: usize) -> Value {
    match value {
        Value::String(text) if text.len() > 40 + 20 * limit => {
            format!("{}…", &text[..text.floor_char_boundary(36 + 20 * limit)]).into()
        }
        Value::Array(items) => {
            let left_out = limit / 2..items.len().saturating_sub(limit - limit / 2);
            let kept = items.iter().enumerate().filter(|(at, _)| !left_out.contains(at));
            kept.map(|(_, item)| shortened(item, limit)).collect()
        }
        Value::Object(fields) => {
            fields.iter().take(10 + limit).map(|(name, field)| (name.clone(), shortened(field, limit))).collect()
        }
        _ => value.clone(),
    }
}

/// Long lines lose their ends, and then the text its middle: the verdict is at its start, and the last state at its end.
fn fitted_text(text: String, room: usize) -> String {
    const GAP: &str = "[… cut to fit; a larger `reply_bytes` gives more …]";
    if size(&text) <= room {
        return text;
    }
    let longest = room / 8;
    let line = |line: &str| match line.len() > longest {
        true => format!("{}…", &line[..line.floor_char_boundary(longest)]),
        false => line.into(),
    };
    let lines: Vec<String> = text.lines().map(line).collect();
    let room = room.saturating_sub(GAP.len() + 2);
    let fitting = |lines: &mut dyn Iterator<Item = &String>, room: usize| {
        // As JSON, a line's quotes take as much as its line break.
        let totals = lines.scan(0, |total, line| {
            *total += size(line);
            Some(*total)
        });
        totals.take_while(|&total| total <= room).fold((0, 0), |(count, _), total| (count + 1, total))
    };
    let (head, used) = fitting(&mut lines.iter(), room * 2 / 3);
    let (tail, _) = fitting(&mut lines[head..].iter().rev(), room - used);
    let (before, after) = if head + tail == lines.len() { (lines.len(), 0) } else { (head, tail) };
    [&lines[..before], &[GAP.into()], &lines[lines.len() - after..]].concat().join("\n")
}
