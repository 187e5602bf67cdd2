//! Cuts a log into its runs.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::decode;
use ravel_base::pasted::remark_on_line;
use ravel_report::{Diagnostic, Location, Phase, Severity};
use serde_json::Value as Json;

use super::entries::{Entry, Reader, first, hides_call};
use crate::words::brief;

/// The most bytes that a log may have.
pub const TRACE_BYTES: usize = 64 << 20;

/// Under these keys an object has a whole run.
const RUNS: [&str; 3] = ["trace", "events", "messages"];

type Entries = Result<Vec<Entry>, Box<Diagnostic>>;

pub struct Run {
    pub name: String,
    pub entries: Entries,
}

/// The entries of a value that is a whole run. A reply may stand beside the messages that led to it.
fn whole_run(json: &Json) -> Option<impl Iterator<Item = &Json>> {
    let listed = json.as_array().or_else(|| first(json.as_object()?, &RUNS)?.as_array())?;
    let others = json.as_object().into_iter().flatten().filter(|(key, _)| !RUNS.contains(&key.as_str()));
    Some(listed.iter().chain(others.filter(|(key, value)| hides_call(key, value)).map(|(_, value)| value)))
}

pub fn runs(file: &str, bytes: &[u8]) -> Vec<Run> {
    let only = |entries| Vec::from([Run { name: file.into(), entries }]);
    if bytes.len() > TRACE_BYTES {
        let message = format!("{file} is larger than the limit of {} MiB", TRACE_BYTES >> 20);
        return only(Err(error(message, None, "put each run in a file of its own")));
    }
    let text = decode(bytes);
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let is_run = |line: &str| serde_json::from_str(line).is_ok_and(|json| whole_run(&json).is_some());
    if lines().nth(1).is_none() || 2 * lines().filter(|line| is_run(line.1)).count() < lines().count() || is_run(&text)
    {
        return only(Part { file, text: &text, first_line: 1 }.read(false));
    }
    // One damaged line does not hide the other runs.
    let run = |(first_line, text)| Run {
        name: format!("{file}:{first_line}"),
        entries: Part { file, text, first_line }.read(true),
    };
    lines().map(run).collect()
}

/// The text of one run.
struct Part<'a> {
    file: &'a str,
    text: &'a str,
    first_line: usize,
}

impl Part<'_> {
    /// Unless it `is_whole`, the text may also be one entry after another.
    fn read(&self, is_whole: bool) -> Entries {
        let (values, mut reader, file) = (self.values()?, Reader::default(), self.file);
        let items: Vec<_> = match &values[..] {
            [(line, only)] if let Some(items) = whole_run(only) => items.map(|item| (*line, false, item)).collect(),
            _ if is_whole => {
                let message = format!("line {} of {file} is not a whole run, as the other lines are", self.first_line);
                return Err(error(message, self.place(1, 1), "put each run on one line, or in a file of its own"));
            }
            _ => values.iter().map(|(line, value)| (*line, true, value)).collect(),
        };
        for (number, (line, is_alone, item)) in (1..).zip(items) {
            reader.line = is_alone.then_some(line as u64);
            reader.item(item).map_err(|cause| {
                let hint = "write each call as {\"action\": ..., \"args\": ...}, or give an OpenAI or Anthropic log";
                error(format!("entry {number} of {file} cannot be read: {cause}"), self.place(line, 1), hint)
            })?;
        }
        Ok(reader.entries)
    }

    /// Each with the line of the text on which it starts.
    fn values(&self) -> Result<Vec<(usize, Json)>, Box<Diagnostic>> {
        let (text, mut values, mut line, mut counted) = (self.text, Vec::new(), 1, 0);
        let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Json>();
        loop {
            let start = text.len() - text[stream.byte_offset()..].trim_start().len();
            line += text[core::mem::replace(&mut counted, start)..start].matches('\n').count();
            let Some(value) = stream.next() else { return Ok(values) };
            let value = value.map_err(|cause| {
                let message = format!("{} is not JSON: {cause}{}", self.file, remark_on_line(text, cause.line()));
                let hint = "a log is one JSON value, or one on each line";
                error(message, self.place(cause.line(), cause.column()), hint)
            })?;
            values.push((line, value));
        }
    }

    fn place(&self, line: usize, column: usize) -> Option<Location> {
        let index = line.saturating_sub(1);
        let source = brief(self.text.lines().nth(index).unwrap_or(""));
        let (line, column) = ((self.first_line + index) as u32, column.clamp(1, source.chars().count().max(1)) as u32);
        Some(Location { file: self.file.into(), line, column, end_line: line, end_column: column + 1, source })
    }
}

fn error(message: String, location: Option<Location>, hint: &str) -> Box<Diagnostic> {
    let (severity, phase, code, hint) = (Severity::Error, Phase::Syntax, "invalid-log".into(), Some(hint.into()));
    Diagnostic { severity, phase, code, location, message, hint, notes: Vec::new() }.into()
}
