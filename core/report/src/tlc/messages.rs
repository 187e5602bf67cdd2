//! TLC's messages: plain lines, or with `-tool` numbered blocks. Programs match the wording, so it is TLC's.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use ravel_base::path::is_module;

use super::notation::{conjunction, corners, module};
use crate::text::escape_lines;
use crate::{Coverage, Diagnostic, Location, Note, StateMeta, Trace, Violation, ViolationKind};

/// The code of a message that has none of its own.
pub const GENERAL: u16 = 1000;

#[derive(Clone, Copy)]
enum Class {
    Information = 0,
    Error = 1,
    Warning = 3,
    State = 4,
}

pub struct Messages {
    pub text: String,
    tool: bool,
    difftrace: bool,
}

impl Messages {
    pub fn new(tool: bool, difftrace: bool) -> Self {
        Self { text: String::new(), tool, difftrace }
    }

    /// Text outside any message. What comes from a spec must not pass for a marker.
    pub fn line(&mut self, text: &str) {
        self.text += &escape_lines(text).replace("@!@!", "@ ! @ !");
        self.text.push('\n');
    }

    fn message(&mut self, code: u16, class: Class, plain_prefix: &str, body: &str) {
        if self.tool {
            let _ = writeln!(self.text, "@!@!@STARTMSG {code}:{} @!@!@", class as u8);
            self.line(body);
            let _ = writeln!(self.text, "@!@!@ENDMSG {code} @!@!@");
        } else {
            self.text += plain_prefix;
            self.line(body);
        }
    }

    pub fn information(&mut self, code: u16, body: &str) {
        self.message(code, Class::Information, "", body);
    }

    pub fn error(&mut self, code: u16, body: &str) {
        self.message(code, Class::Error, "Error: ", body);
    }

    pub fn warning(&mut self, body: &str) {
        self.message(GENERAL, Class::Warning, "Warning: ", body);
    }

    pub fn violation(&mut self, violation: &Violation, trace: Option<&Trace>) {
        let name = violation.name.as_deref().unwrap_or_default();
        let place = violation.location.as_ref().map(range).unwrap_or_default();
        let message = violation.message.as_deref().unwrap_or_default();
        let initial = trace.filter(|trace| trace.states.len() == 1).map(|trace| self.variables(trace, 0));
        let (code, body) = match (violation.kind, initial) {
            (ViolationKind::Invariant, Some(state)) => {
                return self.error(2107, &format!("Invariant {name} is violated by the initial state:\n{state}"));
            }
            (ViolationKind::ActionProperty, Some(state)) => {
                return self.error(2108, &format!("Property {name} is violated by the initial state:\n{state}"));
            }
            (ViolationKind::Invariant, _) => (2110, format!("Invariant {name} is violated.")),
            (ViolationKind::ActionProperty, _) => (2112, format!("Action property {name} is violated.")),
            (ViolationKind::Deadlock, _) => (2114, "Deadlock reached.".into()),
            (ViolationKind::Liveness, _) => (2116, format!("Temporal property {name} was violated.\n")),
            (ViolationKind::Assumption, _) => (2104, format!("Assumption {place} is false.")),
            (ViolationKind::Postcondition, _) => {
                (2404, format!("Postcondition {name} at {place} is false.\n{message}").trim_end().into())
            }
            (ViolationKind::Assertion, _) => {
                (2132, format!("The first argument of Assert evaluated to FALSE; the second argument was:\n{message}"))
            }
        };
        self.error(code, &body);
        trace.into_iter().for_each(|trace| self.trace(trace));
    }

    /// What Ravel knows of a violation beyond what TLC says.
    pub fn explanation(&mut self, violation: &Violation) {
        let notes = violation.notes.iter().map(note);
        let lines: Vec<_> = notes.chain(violation.hint.iter().map(|hint| format!("Hint: {hint}"))).collect();
        if !lines.is_empty() {
            self.information(GENERAL, &lines.join("\n"));
        }
    }

    pub fn trace(&mut self, trace: &Trace) {
        match trace.loop_start {
            Some(_) => self.error(2264, "The following behavior constitutes a counter-example:\n"),
            None => self.error(2121, "The behavior up to this point is:"),
        }
        for (at, state) in trace.states.iter().enumerate() {
            let label = if at == 0 { "<Initial predicate>".into() } else { action(&state.meta) };
            let body = format!("{}: {label}\n{}", at + 1, self.variables(trace, at));
            self.message(2217, Class::State, "State ", &body);
        }
        match trace.loop_start.map(|start| start as usize + 1) {
            None => {}
            Some(last) if last == trace.states.len() => {
                self.message(2218, Class::State, "State ", &format!("{}: Stuttering", last + 1));
            }
            Some(start) => {
                let step = trace.closing.as_ref().map(|step| format!(": {}", action(step))).unwrap_or_default();
                match self.tool {
                    true => self.message(2122, Class::State, "", &format!("{start}: Back to state{step}\n")),
                    false => self.line(&format!("Back to state {start}{step}\n")),
                }
            }
        }
    }

    fn variables(&self, trace: &Trace, at: usize) -> String {
        let meta = &trace.states[at].meta;
        let shown = |name: &String| !self.difftrace || at == 0 || meta.changed.contains(name);
        conjunction(&trace.vars, &meta.text, shown) + "\n"
    }

    /// Where an evaluation failed, outermost first.
    pub fn positions(&mut self, error: &Diagnostic) {
        let mut body = String::from("The error occurred when TLC was evaluating the nested\n");
        body += "expressions at the following positions:\n";
        for (at, location) in error.notes.iter().rev().map(|note| &note.location).chain(&error.location).enumerate() {
            let _ = writeln!(body, "{at}. {}", link(location));
        }
        self.error(2103, &body);
    }

    pub fn coverage(&mut self, coverage: &Coverage, date: &str) {
        self.information(2201, &format!("The coverage statistics at {date}"));
        for action in &coverage.actions {
            let (name, place) = (identifier(&action.name), range(&action.location));
            let body = format!("<{name} {place}>: {}:{}", action.distinct, action.generated);
            self.information(if action.initial { 2773 } else { 2772 }, &body);
        }
        for expression in &coverage.expressions {
            self.information(2221, &format!("  {}: {}", range(&expression.location), expression.evaluations));
        }
        self.information(2202, "End of statistics.");
    }
}

/// A diagnostic's message, its code and its hint.
pub fn cause(diagnostic: &Diagnostic) -> String {
    let hint = diagnostic.hint.as_ref().map(|hint| format!("\nHint: {hint}")).unwrap_or_default();
    format!("{} [{}]{hint}", diagnostic.message, diagnostic.code)
}

/// A diagnostic with its place.
pub fn describe(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.as_ref().map(|location| format!("\n{}", link(location))).unwrap_or_default();
    cause(diagnostic) + &place
}

pub fn note(note: &Note) -> String {
    format!("{}: {}", link(&note.location), note.message)
}

pub fn range(location: &Location) -> String {
    let [line, column, end_line, end_column] = corners(location);
    format!("line {line}, col {column} to line {end_line}, col {end_column} of module {}", module(&location.file))
}

/// The form of a place that editors make a link of.
fn link(location: &Location) -> String {
    let [line, column, end_line, end_column] = corners(location);
    let file = if is_module(&location.file) { module(&location.file) } else { &location.file };
    format!("Line {line}, column {column} to line {end_line}, column {end_column} in {file}")
}

fn action(meta: &StateMeta) -> String {
    let name = identifier(&meta.action);
    let arguments = if meta.arguments.is_empty() { String::new() } else { format!("({})", meta.arguments.join(",")) };
    match meta.body.as_ref().or(meta.location.as_ref()) {
        Some(location) => format!("<{name}{arguments} {}>", range(location)),
        None => format!("<{name}>"),
    }
}

/// Programs expect a word where an action is named, and an operator such as `++` is none.
fn identifier(name: &str) -> &str {
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '!'));
    if is_word { name } else { "Action" }
}
