//! Each open file is analysed as a spec of its own. A file shows what all of those, and the checks, have found in it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use lsp_types::{
    Code, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Message, PublishDiagnosticsParams,
};
use ravel_api::{LINTS, Neighbours, built_in_module, diagnose, lint_among, outline};
use ravel_report::{CheckRequest, Diagnostic, Location, Note, Severity};

use crate::convert::Converter;
use crate::files;
use crate::server::Server;

/// Linting takes three times as long as the rest. A spec with more bytes than this is linted once the typing pauses.
const LINTED_AT_ONCE: usize = 32_000;

/// What an analysis or a check has found.
pub struct Findings {
    pub request: CheckRequest,
    /// Each has a location in a file of the user.
    pub diagnostics: Vec<Diagnostic>,
    /// The paths on which they depend.
    pub inputs: BTreeSet<String>,
}

#[derive(Default)]
pub struct Diagnostics {
    /// By the path of the open file.
    found: BTreeMap<String, Findings>,
    /// The open files to analyse, the one that changed last first.
    due: VecDeque<String>,
    is_urgent: bool,
    /// The open files whose lint warnings are those of an earlier text.
    unlinted: BTreeSet<String>,
    /// What the editor shows, for each file where that is anything.
    shown: BTreeMap<String, Vec<lsp_types::Diagnostic>>,
}

impl Diagnostics {
    /// Whether the file that changed last is still to be analysed.
    pub fn is_urgent(&self) -> bool {
        self.is_urgent
    }

    pub fn awaits_pause(&self) -> bool {
        !self.unlinted.is_empty()
    }
}

pub fn file_of(diagnostic: &Diagnostic) -> &str {
    diagnostic.location.as_ref().map_or("", |location| &location.file)
}

fn is_lint(diagnostic: &Diagnostic) -> bool {
    LINTS.contains(&&*diagnostic.code)
}

/// The lint warnings of an earlier text, each at the nearest line that reads as its own did, so that they do not blink.
fn carried_over(mut earlier: Vec<Diagnostic>, path: &str, text: &str) -> Vec<Diagnostic> {
    let mut lines = BTreeMap::<&str, Vec<u32>>::new();
    text.lines()
        .zip(1..)
        .filter(|(line, _)| !line.is_empty())
        .for_each(|(line, number)| lines.entry(line).or_default().push(number));
    earlier.retain(is_lint);
    earlier.retain_mut(|diagnostic| {
        let Some(at) = diagnostic.location.as_mut().filter(|at| at.file == path) else { return true };
        let nearest = lines.get(&*at.source).and_then(|all| all.iter().min_by_key(|line| line.abs_diff(at.line)));
        nearest.map(|&line| (at.line, at.end_line) = (line, line + at.end_line - at.line)).is_some()
    });
    earlier
}

impl Server {
    pub fn outdate_diagnostics(&mut self, path: &str) {
        let state = &mut self.diagnostics;
        state.due.retain(|it| it != path);
        for (open, findings) in state.found.iter_mut().filter(|(open, _)| *open != path) {
            // Its places in the changed file are wrong by now.
            findings.diagnostics.retain(|it| file_of(it) != path);
            let is_affected = findings.inputs.contains(path) || files::folder(open) == files::folder(path);
            state.due.extend((is_affected && !state.due.contains(open)).then(|| open.clone()));
        }
        state.due.push_front(path.into());
        state.is_urgent = true;
    }

    pub fn diagnose_all(&mut self) {
        let due = &mut self.diagnostics.due;
        due.extend(self.buffers.keys().filter(|open| !due.contains(open)).cloned().collect::<Vec<_>>());
    }

    /// Analyses one file, if any is due.
    pub fn diagnose_next(&mut self) -> bool {
        let is_changed = std::mem::take(&mut self.diagnostics.is_urgent);
        let Some(path) = self.diagnostics.due.pop_front() else { return false };
        let is_wanted = self.buffers.contains_key(&path) && !files::is_built_in_copy(&path);
        let earlier = self.diagnostics.found.remove(&path).map(|it| it.diagnostics).unwrap_or_default();
        self.diagnostics.unlinted.remove(&path);
        if let Some(request) = is_wanted.then(|| self.request(&path)).flatten() {
            let host = self.host();
            let mut diagnostics = self.place(&path, diagnose(&request, host.clone()));
            let is_sound = diagnostics.iter().all(|it| it.severity != Severity::Error);
            if is_sound && host.layer.bytes_read() <= LINTED_AT_ONCE {
                diagnostics.extend(self.lint(&request));
            } else if is_sound {
                diagnostics.extend(carried_over(earlier, &path, &self.text(&path).unwrap_or_default()));
                self.diagnostics.unlinted.insert(path.clone());
            }
            self.diagnostics.found.insert(path.clone(), Findings { request, diagnostics, inputs: host.layer.asked() });
        }
        // An editor moves the marks along with the text, so after a change it needs them even if they are the same.
        self.publish(Some(&*path).filter(|it| self.is_behind(it)));
        if !is_changed && self.diagnostics.due.is_empty() {
            self.client.refresh("semanticTokens");
        }
        true
    }

    fn lint(&self, request: &CheckRequest) -> Vec<Diagnostic> {
        let host = self.host();
        let neighbours = Neighbours::read(&Vec::from_iter(self.beside(&request.spec)), &[], &*host);
        lint_among(request, &neighbours, host).unwrap_or_default()
    }

    /// Lints one large spec, if any is due.
    pub fn lint_next(&mut self) -> bool {
        let Some(path) = self.diagnostics.unlinted.pop_first() else { return false };
        if let Some(mut findings) = self.diagnostics.found.remove(&path) {
            findings.diagnostics.retain(|it| !is_lint(it));
            findings.diagnostics.extend(self.lint(&findings.request));
            self.diagnostics.found.insert(path, findings);
            self.publish(None);
        }
        true
    }

    /// Whether the editor has not had the diagnostics for this version of the file.
    fn is_behind(&self, path: &str) -> bool {
        self.buffers.get(path).is_some_and(|buffer| !buffer.is_published)
    }

    /// Gives each diagnostic a place that an editor can show. If all the errors are in other files, one says so here.
    pub fn place(&self, path: &str, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for diagnostic in &mut diagnostics {
            if diagnostic.location.is_none() || built_in_module(file_of(diagnostic)).is_some() {
                let own = diagnostic.notes.iter().map(|it| &it.location).find(|it| built_in_module(&it.file).is_none());
                diagnostic.location = Some(own.cloned().unwrap_or_else(|| self.header(path)));
            }
        }
        let mut errors = diagnostics.iter().filter(|it| it.severity == Severity::Error);
        if errors.clone().all(|it| file_of(it) != path)
            && let Some(first @ Diagnostic { location: Some(at), message, .. }) = errors.next()
        {
            diagnostics.push(Diagnostic {
                location: Some(self.header(path)),
                message: format!("in {}, line {}: {message}", files::name(&at.file), at.line),
                hint: None,
                notes: vec![Note { location: at.clone(), message: "the error is here".into() }],
                ..first.clone()
            });
        }
        diagnostics
    }

    /// The name of the file's module, or else its start.
    pub fn header(&self, path: &str) -> Location {
        let start =
            Location { file: path.into(), line: 1, column: 1, end_line: 1, end_column: 1, source: String::new() };
        outline(path, &*self.host()).into_iter().next().map_or(start, |module| module.location)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Findings> {
        self.diagnostics.found.values().chain(self.checks.findings())
    }

    /// Sends what has changed, and in any case the diagnostics of `also`.
    pub fn publish(&mut self, also: Option<&str>) {
        let mut converter = Converter::new(self);
        let mut now = BTreeMap::<String, Vec<_>>::new();
        let mut seen = BTreeSet::new();
        for it in self.findings().flat_map(|findings| &findings.diagnostics) {
            if seen.insert((file_of(it), it.location.as_ref().map(|at| (at.line, at.column)), &it.message)) {
                now.entry(file_of(it).into()).or_default().push(converter.diagnostic(it));
            }
        }
        let shown = &self.diagnostics.shown;
        let paths: BTreeSet<&str> = shown.keys().chain(now.keys()).map(String::as_str).chain(also).collect();
        // A file that has changed gets its diagnostics once it has been analysed.
        let is_held = |path: &str| Some(path) != also && self.is_behind(path);
        for &path in paths.iter().filter(|&&it| !is_held(it) && (Some(it) == also || shown.get(it) != now.get(it))) {
            let params = PublishDiagnosticsParams {
                uri: converter.uri(path),
                version: self.buffers.get(path).map(|buffer| buffer.version),
                diagnostics: now.get(path).cloned().unwrap_or_default(),
            };
            self.client.notify("textDocument/publishDiagnostics", params);
        }
        self.diagnostics.shown = now;
        if let Some(buffer) = also.and_then(|path| self.buffers.get_mut(path)) {
            buffer.is_published = true;
        }
    }
}

impl Converter<'_> {
    pub fn diagnostic(&mut self, it: &Diagnostic) -> lsp_types::Diagnostic {
        let related = |note: &Note| DiagnosticRelatedInformation {
            location: self.location(&note.location),
            message: note.message.clone(),
        };
        let related: Vec<_> = it.notes.iter().map(related).collect();
        let hint = it.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        lsp_types::Diagnostic {
            range: it.location.as_ref().map(|location| self.range(location)).unwrap_or_default(),
            severity: Some(match it.severity {
                Severity::Error => DiagnosticSeverity::Error,
                Severity::Warning => DiagnosticSeverity::Warning,
            }),
            code: Some(Code::String(it.code.clone())),
            source: Some("ravel".into()),
            message: Message::String(format!("{}{hint}", it.message)),
            tags: it.code.starts_with("unused-").then(|| vec![DiagnosticTag::Unnecessary]),
            related_information: (!related.is_empty()).then_some(related),
            ..Default::default()
        }
    }
}
