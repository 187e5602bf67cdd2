//! Why a net or a formula was not read.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use ravel_base::{Diagnostic, Phase, Span, Stop};

use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The input is at fault.
    Invalid(Box<Diagnostic>),
    /// The input is past a stated limit, so the answer is unknown.
    TooLarge(Box<Diagnostic>),
    Stopped(Stop),
}

pub(crate) type Result<T> = core::result::Result<T, Failure>;

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

impl Failure {
    pub(crate) fn syntax(code: &'static str, span: Span, message: impl Into<String>) -> Failure {
        Failure::Invalid(Box::new(Diagnostic::error(Phase::Syntax, code, span, message)))
    }

    pub(crate) fn semantic(code: &'static str, span: Span, message: impl Into<String>) -> Failure {
        Failure::Invalid(Box::new(Diagnostic::error(Phase::Semantic, code, span, message)))
    }

    /// `what` is the plural of what there are more than `most` of.
    pub(crate) fn past(span: Span, most: impl core::fmt::Display, what: &str) -> Failure {
        let message = format!("this passes the limit of {most} {what}");
        Failure::TooLarge(Box::new(Diagnostic::error(Phase::Semantic, "net-too-large", span, message)))
    }

    pub(crate) fn too_deep(span: Span) -> Failure {
        Failure::syntax("too-deeply-nested", span, format!("this is nested more than {} deep", limits::NESTING))
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Failure {
        if let Failure::Invalid(diagnostic) | Failure::TooLarge(diagnostic) = &mut self {
            diagnostic.hint = Some(hint.into());
        }
        self
    }
}

/// A user's text for a message: in backticks, on one line, and not too long.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(80).is_some() { "…" } else { "" })
}
