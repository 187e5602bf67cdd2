//! The output of the commands that give diagnostics for a list of files.

use serde_json::json;

use super::{Exit, Format, Output};
use crate::ci::FileFindings;
use crate::numbers::counted;
use crate::text::{self, Terminal};
use crate::{Diagnostic, Severity, Verdict};

/// What `lint` or `parse` has to say.
pub struct Findings {
    command: &'static str,
    warnings_fail: bool,
    files: Vec<FileFindings>,
    /// For each file, the JSON text of its syntax tree.
    trees: Vec<Option<String>>,
}

impl Findings {
    pub fn new(command: &'static str, warnings_fail: bool) -> Self {
        Self { command, warnings_fail, files: Vec::new(), trees: Vec::new() }
    }

    pub fn add(&mut self, file: String, diagnostics: Vec<Diagnostic>, tree: Option<String>) {
        self.files.push(FileFindings { file, diagnostics });
        self.trees.push(tree);
    }

    /// Files that share a module share its diagnostics. Only the first keeps each.
    fn distinct(&self) -> Vec<FileFindings> {
        let mut seen = std::collections::HashSet::new();
        let mut files = self.files.clone();
        for file in &mut files {
            file.diagnostics.retain(|Diagnostic { location, message, .. }| {
                seen.insert((location.as_ref().map(|at| (at.file.clone(), at.line, at.column)), message.clone()))
            });
        }
        files
    }

    fn passes(&self, file: &FileFindings) -> bool {
        file.diagnostics.iter().all(|it| it.severity == Severity::Warning && !self.warnings_fail)
    }
}

impl Output {
    /// `columns` is as for [`Output::report`].
    pub fn findings(&self, findings: &Findings, columns: Option<u16>) -> Exit {
        let distinct = findings.distinct();
        let all: Vec<&Diagnostic> = distinct.iter().flat_map(|file| &file.diagnostics).collect();
        let errors: Vec<_> = all.iter().filter(|it| it.severity == Severity::Error).collect();
        let verdict = match &errors[..] {
            [] if findings.files.iter().all(|file| findings.passes(file)) => Verdict::Holds,
            [] => Verdict::Violated,
            _ if errors.iter().all(|error| error.code == "unsupported-module") => Verdict::Unknown,
            _ => Verdict::Error,
        };
        let stdout = if let Some(ci) = &self.ci {
            // In JUnit each file is a case of its own, which must not pass for another's having the same error.
            let files = if ci.format == crate::ci::CiFormat::Junit { &findings.files } else { &distinct };
            ci.findings(findings.command, files, findings.warnings_fail)
        } else if self.format == Some(Format::Json) {
            let file = |(file, tree): (&FileFindings, &Option<String>)| {
                let tree = tree.as_ref().map(|tree| format!(r#","tree":{tree}"#)).unwrap_or_default();
                format!(r#"{{"file":{},"ok":{}{tree}}}"#, json!(file.file), findings.passes(file))
            };
            let files = findings.files.iter().zip(&findings.trees).map(file).collect::<Vec<_>>().join(",");
            let object = format!(r#"{{"diagnostics":{},"files":[{files}]}}"#, json!(all));
            return Exit::of_object(text::escape_json(&object) + "\n", verdict.exit_code(), None);
        } else {
            let terminal = Terminal { color: self.colors.stdout, columns };
            let shown: String = all.iter().map(|it| text::diagnostic(it, terminal) + "\n\n").collect();
            shown + &summary(findings, errors.len(), all.len() - errors.len(), terminal) + "\n"
        };
        Exit { stdout, stderr: String::new(), code: verdict.exit_code() }
    }
}

fn summary(findings: &Findings, errors: usize, warnings: usize, terminal: Terminal) -> String {
    use anstyle::AnsiColor::{BrightGreen, BrightRed, Yellow};
    let counts = [(errors, "error"), (warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
    let counts = counts.map(|(count, noun)| counted(count as u64, noun)).collect::<Vec<_>>().join(" and ");
    let (word, color) = match (errors, warnings) {
        (1.., _) => ("error", BrightRed),
        (_, 1..) if findings.warnings_fail => ("found", Yellow),
        _ => ("ok", BrightGreen),
    };
    let counts = if counts.is_empty() { "nothing found" } else { &counts };
    text::headline(word, color, &format!("{counts} in {}", counted(findings.files.len() as u64, "file")), terminal)
}
