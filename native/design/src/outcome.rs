//! What `design` and `repair` answer.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use ravel_report::command_line::{Colors, Exit, Form};
use ravel_report::text::{self, Terminal};
use ravel_report::{Diagnostic, VERSION, Verdict};
use serde::Serialize;

use crate::attempts::Attempt;
use crate::session::{Session, Usage};
use crate::{Fallible, error};

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub version: u32,
    pub verdict: Verdict,
    /// Why the verdict is not `holds`.
    pub reason: Option<String>,
    pub model: Option<String>,
    /// Where the result and its history are, once anything has been written.
    pub folder: Option<String>,
    pub attempts: Vec<Attempt>,
    /// What was decided without asking.
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
    /// A repair, as a unified diff.
    pub diff: Option<String>,
    pub usage: Usage,
    pub seconds: f64,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// `work` gives the verdict and its reason, and fills in the rest as it goes.
    pub fn of(work: impl FnOnce(&mut Outcome) -> Fallible<(Verdict, Option<String>)>) -> Outcome {
        let start = Instant::now();
        let mut outcome = Outcome {
            version: VERSION,
            verdict: Verdict::Unknown,
            reason: None,
            model: None,
            folder: None,
            attempts: Vec::new(),
            assumptions: Vec::new(),
            notes: Vec::new(),
            diff: None,
            usage: Usage::default(),
            seconds: 0.0,
            diagnostics: Vec::new(),
        };
        (outcome.verdict, outcome.reason) = work(&mut outcome).unwrap_or_else(|report| {
            outcome.diagnostics = report.diagnostics;
            (report.verdict, report.reason)
        });
        Outcome { seconds: start.elapsed().as_secs_f64(), ..outcome }
    }

    pub fn charge(&mut self, session: &Session) {
        (self.model, self.usage) = (Some(session.label().into()), session.take_usage());
    }

    /// `success` says what `holds` means.
    pub fn exit(&self, success: &str, form: Form, colors: Colors) -> Exit {
        form.output(colors).answer(self, self.verdict.exit_code(), None, |terminal| self.text(success, terminal))
    }

    fn text(&self, success: &str, terminal: Terminal) -> String {
        let mut lines = Vec::from_iter(self.diff.iter().map(|diff| text::escape_lines(diff)));
        lines.extend(self.diagnostics.iter().map(|diagnostic| text::diagnostic(diagnostic, terminal) + "\n"));
        let reason = self.reason.as_deref().unwrap_or("there is no result");
        lines.push(crate::headline(
            self.verdict,
            if self.verdict == Verdict::Holds { success } else { reason },
            terminal,
        ));
        let mut detail = |label: &str, value: &str| lines.push(text::detail(label, value, terminal));
        for Attempt { attempt, failure, .. } in &self.attempts {
            let result = failure.as_ref().map_or("passed".into(), |it| format!("{}: {}", it.kind, it.description));
            detail(&format!("attempt {attempt}"), &result);
        }
        self.assumptions.iter().for_each(|assumption| detail("assumed", assumption));
        self.notes.iter().for_each(|note| detail("note", note));
        if let (Some(model), Usage { requests: requests @ 1.., input_tokens, output_tokens }) =
            (&self.model, self.usage)
        {
            let tokens = (input_tokens > 0).then(|| format!(", {input_tokens} tokens in, {output_tokens} out"));
            let plural = if requests == 1 { "" } else { "s" };
            detail("model", &format!("{model}: {requests} request{plural}{}", tokens.unwrap_or_default()));
        }
        self.folder.iter().for_each(|folder| detail("folder", folder));
        lines.join("\n") + "\n"
    }
}

/// A folder for results, in which nothing can be overwritten: `chosen` if it is new or empty, or else the first of
/// `name`, `name-2`, `name-3` and so on that is new.
pub fn vacant_folder(chosen: Option<&str>, name: &str) -> Fallible<PathBuf> {
    let Some(chosen) = chosen else {
        let names =
            (1..).map(|number| PathBuf::from(if number == 1 { name.into() } else { format!("{name}-{number}") }));
        return Ok(names.into_iter().find(|path| path.symlink_metadata().is_err()).expect("a folder has an end"));
    };
    match fs::read_dir(if chosen.is_empty() { "." } else { chosen }).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(chosen.into()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(chosen.into()),
        _ => Err(error("folder-in-use", format!("{chosen} is not an empty folder"), "give --out a new name")),
    }
}

pub fn shown(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
