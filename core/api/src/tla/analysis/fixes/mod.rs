//! Quick fixes. Each is tried on a copy of the files, and offered only if its diagnostic is then gone.

mod actions;
mod config;
mod layout;
mod words;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Overlay, Span};
use ravel_report::{CheckRequest, Diagnostic, Fix, Phase, Severity};

use super::changes::{Change, Changes};
use super::diagnose::diagnose;
use super::text::Text;
use crate::{LINTS, lint};

/// How many ideas are tried in one call. Each takes as long as reading the spec.
const TRIALS: usize = 40;

/// A diagnostic in its file.
struct Case<'a> {
    request: &'a CheckRequest,
    host: &'a dyn Host,
    diagnostic: &'a Diagnostic,
    hint: &'a str,
    text: &'a Text,
    span: Span,
}

/// A fix that has not been tried yet.
struct Idea {
    title: String,
    /// The file to change, if it is not that of the diagnostic.
    file: Option<Text>,
    changes: Vec<Change>,
}

impl Idea {
    fn new(title: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        Self { title: title.into(), file: None, changes: changes.into() }
    }
}

impl Case<'_> {
    fn written(&self) -> &str {
        self.text.sources.text(self.span)
    }

    /// What the hint has between backticks, right after these words.
    fn quoted_after(&self, words: &str) -> Option<&str> {
        Some(self.hint.split_once(words)?.1.strip_prefix('`')?.split_once('`')?.0)
    }

    fn ideas(&self) -> Vec<Idea> {
        let one = match &*self.diagnostic.code {
            "constant-without-value" | "unchecked-property" => config::add_line(self),
            "wrong-formula-level" | "property-is-state-predicate" => config::move_formula(self),
            "missing-extends" => layout::extend(self),
            "missing-module-end" => layout::close_module(self),
            "missing-module-header" => layout::open_module(self),
            "stale-translation" => layout::translate(self),
            "unused-definition" => layout::remove_definition(self),
            "used-before-definition" => layout::declare_recursive(self),
            "partial-assignment" => actions::assign_whole(self),
            "type-mismatch" => actions::make_record(self),
            "misaligned-bullets" => return layout::align(self),
            "open-variable" => return actions::keep_unchanged(self),
            "unknown-name" if !self.hint.starts_with("did you mean") => return layout::declare(self),
            _ => return words::replace(self),
        };
        Vec::from_iter(one)
    }
}

/// The fixes for what can be found without a check.
pub fn fixes(request: &CheckRequest, host: Arc<dyn Host>) -> Vec<Fix> {
    let found = [diagnose(request, host.clone()), lint(request, host.clone())];
    fixes_for(request, &found.concat(), host)
}

/// The fixes for these diagnostics, which may also be those of a check.
pub fn fixes_for(request: &CheckRequest, diagnostics: &[Diagnostic], host: Arc<dyn Host>) -> Vec<Fix> {
    let (mut found, mut trials) = (Vec::<Fix>::new(), 0..TRIALS);
    for diagnostic in diagnostics {
        let Some(location) = &diagnostic.location else { continue };
        let Some(text) = Text::read(&*host, &location.file) else { continue };
        let Some(span) = text.span(location) else { continue };
        let hint = diagnostic.hint.as_deref().unwrap_or("");
        let case = Case { request, host: &*host, diagnostic, hint, text: &text, span };
        for Idea { title, file, changes } in case.ideas() {
            if found.last().is_some_and(|last| last.title == title && last.location == *location) {
                continue;
            } else if trials.next().is_none() {
                return found;
            }
            let file = file.as_ref().unwrap_or(&text);
            let changes = Changes::aligned(file, changes);
            if works(&case, file, &changes, host.clone()) {
                let (code, edits) = (diagnostic.code.clone(), changes.edits(file).collect());
                found.push(Fix { code, location: location.clone(), title, edits });
            }
        }
    }
    found
}

/// An error hides those that come after it, so a fix for one may bring others to light, but not where it has written.
fn works(case: &Case, file: &Text, changes: &Changes, host: Arc<dyn Host>) -> bool {
    let (original, new) = (case.diagnostic, changes.apply(file));
    let changed = Text::new(file.path(), new.as_bytes());
    let host = Arc::new(Overlay::over(host, [(file.path().into(), new.into())].into()));
    let is_lint = LINTS.contains(&&*original.code);
    let was_sound = is_lint || original.phase == Phase::Evaluation;
    let is_against = |it: &Diagnostic| {
        let location = it.location.as_ref().filter(|location| location.file == file.path());
        let at = location.and_then(|location| changed.offset(location.line, location.column));
        let is_same = match file.path() == case.text.path() {
            true => at == Some(changes.moved(case.span.start)),
            false => it.location == original.location,
        };
        let is_new_text = |change: &Change| {
            let end = changes.moved(change.end);
            at.is_some_and(|at| (end.saturating_sub(change.text.len() as u32)..end).contains(&at))
        };
        let is_worse = was_sound || it.phase == Phase::Syntax && original.phase != Phase::Syntax;
        // A new constant needs a value next.
        let is_error = it.severity == Severity::Error && (it.code != "constant-without-value" || was_sound);
        is_same && (&it.code, &it.message) == (&original.code, &original.message)
            || is_error && (is_worse || changes.list().iter().any(is_new_text))
    };
    let mut found = diagnose(case.request, host.clone());
    found.extend(if is_lint { lint(case.request, host) } else { Vec::new() });
    !found.iter().any(is_against)
}
