//! Why a command could not do its job, as the report that says so.

use std::ops::Range;

use ravel_llm::ErrorKind;
use ravel_report::{Location, Report, Verdict};

pub type Fallible<T> = Result<T, Box<Report>>;

pub fn error(code: &str, message: impl Into<String>, hint: &str) -> Box<Report> {
    Box::new(Report::error(code, message, Some(hint.into())))
}

pub fn scenario(message: impl Into<String>, hint: &str) -> Box<Report> {
    error("invalid-scenario", message, hint)
}

/// For what is not the input's fault.
pub fn unknown(code: &str, message: impl Into<String>, hint: &str) -> Box<Report> {
    let reason = Some("the work could not be finished".into());
    Box::new(Report { verdict: Verdict::Unknown, reason, ..*error(code, message, hint) })
}

/// The fault is the input's unless it may pass.
pub fn of_kind(kind: ErrorKind, code: &str, message: String, hint: &str) -> Box<Report> {
    match kind {
        ErrorKind::Setup | ErrorKind::Rejected | ErrorKind::Quota => error(code, message, hint),
        _ => unknown(code, message, hint),
    }
}

/// A file in which mistakes are pointed at.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn mistake(&self, span: Range<usize>, message: impl Into<String>, hint: &str) -> Box<Report> {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let source = text[line_start..].split('\n').next().unwrap_or("");
        let end = text.floor_char_boundary(span.end.clamp(start, line_start + source.len()));
        let column = |at: usize| text[line_start..at].chars().count() as u32 + 1;
        let line = text[..start].matches('\n').count() as u32 + 1;
        let mut report = scenario(message, hint);
        report.diagnostics[0].location = Some(Location {
            file: self.name.clone(),
            line,
            column: column(start),
            end_line: line,
            end_column: column(end),
            source: source.into(),
        });
        report
    }

    /// For a name whose place the parser does not keep: where it first stands as a JSON string.
    pub fn mistake_in(&self, name: &str, message: impl Into<String>, hint: &str) -> Box<Report> {
        let quoted = serde_json::Value::from(name).to_string();
        match self.text.find(&quoted) {
            Some(at) => self.mistake(at..at + quoted.len(), message, hint),
            None => scenario(format!("{}: {}", self.name, message.into()), hint),
        }
    }
}
