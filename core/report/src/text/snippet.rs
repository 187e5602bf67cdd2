//! A message with the source line that it is about.

use alloc::format;
use alloc::string::String;
use alloc::vec;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstyle::Style;

use super::Terminal;
use super::escape::{escape, escape_lines};
use crate::{Diagnostic, LONGEST_LINE, Location, Severity};

/// A chain of calls can be long. Its innermost ones explain the error.
const NOTES_SHOWN: usize = 8;

/// The most characters of an expression that a line of a list quotes.
const EXCERPT: usize = 48;

/// An error or a warning, with the line that it points at.
pub fn diagnostic(diagnostic: &Diagnostic, terminal: Terminal) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(escape_lines(&diagnostic.message)).id(escape(&diagnostic.code));
    let hint = diagnostic.hint.as_ref().map(|hint| Level::HELP.with_name("hint").message(escape_lines(hint)));
    let mut groups = vec![Group::with_title(title).elements(diagnostic.location.as_ref().map(source)).elements(hint)];
    for note in diagnostic.notes.iter().take(NOTES_SHOWN) {
        groups.push(Level::NOTE.secondary_title(escape_lines(&note.message)).element(source(&note.location)));
    }
    if let hidden @ 1.. = diagnostic.notes.len().saturating_sub(NOTES_SHOWN) {
        let title = Level::NOTE.secondary_title(format!("and {hidden} more, which `--output json` lists"));
        groups.push(Group::with_title(title));
    }
    render(&groups, terminal)
}

/// The verdict `violated`, with the formula that failed.
pub(super) fn violation(summary: &str, location: Option<&Location>, terminal: Terminal) -> String {
    failure("violated", summary, location, terminal)
}

/// An answer that points at a formula.
pub(super) fn failure(word: &str, summary: &str, location: Option<&Location>, terminal: Terminal) -> String {
    let title = Level::ERROR.with_name(word).primary_title(escape(summary));
    render(&[Group::with_title(title).elements(location.map(source))], terminal)
}

/// The place, to follow other text on its line.
pub(super) fn place(at: &Location, terminal: Terminal) -> String {
    terminal.paint(Style::new().dimmed(), &format!("  at {}:{}:{}", escape(&at.file), at.line, at.column))
}

/// The start of the text at a place.
pub(super) fn excerpt(at: &Location) -> String {
    let length = if at.end_line > at.line { usize::MAX } else { at.end_column.saturating_sub(at.column) as usize };
    let rest = at.source.chars().skip(at.column.saturating_sub(1) as usize);
    let text: String = rest.take(length.min(EXCERPT)).collect();
    escape(text.trim_end()) + if length > EXCERPT { " ..." } else { "" }
}

fn source(location: &Location) -> Element<'static> {
    if location.source.is_empty() && location.column as usize > LONGEST_LINE {
        let origin = Origin::path(escape(&location.file)).line(location.line as usize);
        return origin.char_column(location.column as usize).into();
    }
    let line = escape(&location.source);
    let offset = |column: u32| line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |c| c.0);
    let start = offset(location.column);
    // Only the first line of a longer range is known.
    let end = if location.end_line > location.line { line.trim_end().len() } else { offset(location.end_column) };
    Snippet::source(line + "\n")
        .path(escape(&location.file))
        .line_start(location.line as usize)
        .annotation(AnnotationKind::Primary.span(start..end.max(start)))
        .into()
}

fn render(groups: &[Group], terminal: Terminal) -> String {
    let renderer = if terminal.color { Renderer::styled() } else { Renderer::plain() };
    // The renderer cuts longer source lines down to the part around the carets.
    renderer.term_width(terminal.width().max(120)).render(groups)
}
