//! Errors and warnings as data: the place, the cause and what to write instead.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Span;

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// The work goes on.
    Warning,
}

/// The stage that finds a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Parsing.
    Syntax,
    /// Resolving names, and checking levels and types.
    Semantic,
    /// Applying the configuration.
    Config,
    /// Evaluating formulas.
    Evaluation,
}

/// A second place that matters, such as an earlier definition or a call on the way to an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The place.
    pub span: Span,
    /// What it has to do with the diagnostic.
    pub message: String,
}

/// An error or a warning, as the engines pass it around. A report has it with lines and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// The stage that found it.
    pub phase: Phase,
    /// A kebab-case name that never changes. `docs/errors.md` lists them.
    pub code: &'static str,
    /// Absent only when no file could be read.
    pub span: Option<Span>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// Related places.
    pub notes: Vec<Note>,
}

impl Diagnostic {
    /// An error without a hint or notes.
    pub fn error(phase: Phase, code: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self { severity: Severity::Error, phase, code, span, message, hint: None, notes: Vec::new() }
    }

    /// A warning without a hint or notes.
    pub fn warning(
        phase: Phase,
        code: &'static str,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(phase, code, span, message) }
    }

    /// Sets the hint.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Adds a related place.
    #[must_use]
    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    /// Whether the work cannot go on.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
