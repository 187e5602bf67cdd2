//! Spans become lines and columns here, once, on their way out.

use ravel_base::words::shortened;
use ravel_base::{Diagnostic, Phase, Severity, Sources, Span};

use crate::{self as report, LONGEST_LINE};

/// Of a long line it keeps the start, and nothing if the place is beyond that.
pub fn location(sources: &Sources, span: Span) -> report::Location {
    let file = &sources[span.file];
    let (start, end) = (file.position(span.start), file.position(span.end));
    let kept = if start.column as usize > LONGEST_LINE { 0 } else { LONGEST_LINE };
    report::Location {
        file: file.path.clone(),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
        source: shortened(file.line(start.line), kept, ""),
    }
}

pub fn diagnostic(sources: &Sources, diagnostic: Diagnostic) -> report::Diagnostic {
    let note = |note: ravel_base::Note| report::Note { location: location(sources, note.span), message: note.message };
    report::Diagnostic {
        severity: match diagnostic.severity {
            Severity::Error => report::Severity::Error,
            Severity::Warning => report::Severity::Warning,
        },
        phase: match diagnostic.phase {
            Phase::Syntax => report::Phase::Syntax,
            Phase::Semantic => report::Phase::Semantic,
            Phase::Config => report::Phase::Config,
            Phase::Evaluation => report::Phase::Evaluation,
        },
        code: diagnostic.code.into(),
        location: diagnostic.span.map(|span| location(sources, span)),
        message: diagnostic.message,
        hint: diagnostic.hint,
        notes: diagnostic.notes.into_iter().map(note).collect(),
    }
}
