//! The loop: the model proposes, the checker judges, and the model sees why it failed.

use std::path::{Path, PathBuf};

use ravel_machine::console;
use ravel_report::text::{self, Terminal};
use ravel_report::{Diagnostic, FlawKind, ProtocolReport, Report, Severity, Verdict};
use ravel_workspace::write_file;
use serde::Serialize;
use serde_json::json;

use crate::session::{Prompt, Session, bullets, clipped};
use crate::{Fallible, reply};

/// A model that runs into one flaw this often is going round in circles.
const SAME_FLAW: usize = 3;

const PLAIN: Terminal = Terminal { color: false, columns: None };

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub kind: String,
    /// In one sentence. Two failures with the same are the same flaw.
    pub description: String,
    /// All that the model is told.
    #[serde(skip)]
    pub details: String,
    /// Whether the reply was thrown away, so that the spec is still the one before it.
    #[serde(skip)]
    pub is_refusal: bool,
}

/// The kind of a failure that is no verdict.
const LIMIT: &str = "limit";

impl Failure {
    pub fn new<T: AsRef<str>>(kind: &str, reasons: &[T]) -> Failure {
        let description = reasons.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("; ");
        Failure { kind: kind.into(), description, details: bullets(reasons), is_refusal: false }
    }

    pub fn refusal<T: AsRef<str>>(kind: &str, reasons: &[T]) -> Failure {
        Failure { is_refusal: true, ..Failure::new(kind, reasons) }
    }

    pub fn limit(reason: &str) -> Failure {
        Failure::new(LIMIT, &[reason])
    }

    fn without_verdict(verdict: Verdict, reason: Option<&str>, diagnostics: &[Diagnostic]) -> Failure {
        let error = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        match (verdict, error) {
            (Verdict::Error, Some(error)) => Failure::new("error", &[&error.message]),
            _ => Failure::limit(reason.unwrap_or("the check gave no verdict")),
        }
    }

    pub fn of_check(report: &Report) -> Option<Failure> {
        let failure = match (report.verdict, &report.violation) {
            (Verdict::Holds, _) => return None,
            (Verdict::Violated, Some(violation)) => {
                let kind = name_of(violation.kind);
                let description = match violation.name.as_ref().or(violation.message.as_ref()) {
                    Some(name) => format!("{name} is violated"),
                    None => format!("the check reports {}", kind.replace('-', " ")),
                };
                Failure::new(&kind, &[description])
            }
            (verdict, _) => Failure::without_verdict(verdict, report.reason.as_deref(), &report.diagnostics),
        };
        Some(Failure { details: text::report(report, PLAIN), ..failure })
    }

    pub fn of_protocol(report: &ProtocolReport) -> Option<Failure> {
        let failure = match (report.verdict, &report.flaw) {
            (Verdict::Holds, _) => return None,
            // One deadlock differs from another by who waits where.
            (Verdict::Violated, Some(flaw)) if flaw.kind == FlawKind::Deadlock && !flaw.waits.is_empty() => {
                Failure::new("deadlock", &Vec::from_iter(flaw.waits.iter().map(|wait| &wait.text)))
            }
            (Verdict::Violated, Some(flaw)) => Failure::new(&name_of(flaw.kind), &[&flaw.message]),
            (verdict, _) => Failure::without_verdict(verdict, report.reason.as_deref(), &report.diagnostics),
        };
        Some(Failure { details: text::protocol(report, PLAIN), ..failure })
    }
}

pub fn name_of(kind: impl Serialize) -> String {
    json!(kind).as_str().unwrap_or_default().into()
}

#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    pub attempt: usize,
    /// What the model says it did.
    pub change: String,
    /// Null if it passed.
    pub failure: Option<Failure>,
}

/// What the model works on.
pub trait Subject {
    /// The request, and the spec as it stands.
    fn situation(&self) -> Prompt;

    /// What to reply. `is_mending` is false until a spec has failed.
    fn instructions(&self, is_mending: bool) -> String;

    /// Takes up a reply's code, and puts the files that show what came of it into `archive`.
    fn judge(&mut self, blocks: &[String], archive: &Path) -> Fallible<Option<Failure>>;
}

pub struct Loop<'a> {
    pub session: &'a Session,
    pub most: usize,
    /// Where `history/` and `summary.json` go.
    pub folder: PathBuf,
    pub task: String,
    /// What is wrong before the first attempt, if there is a spec already.
    pub first: Option<Failure>,
}

impl Loop<'_> {
    /// The verdict, and the reason for any other than `holds`. `attempts` is kept even if the model fails.
    pub fn run(&self, subject: &mut dyn Subject, attempts: &mut Vec<Attempt>) -> Fallible<(Verdict, Option<String>)> {
        let (mut standing, mut refused) = (self.first.clone(), None::<(String, Failure)>);
        loop {
            let number = attempts.len() + 1;
            let mut prompt = subject.situation();
            if let Some(failure) = &standing {
                prompt = prompt.quote("What is wrong with it", &clipped(&failure.details));
            }
            let earlier = attempts
                .iter()
                .filter_map(|it| Some(format!("{} Result: {}", it.change, it.failure.as_ref()?.description)));
            prompt = prompt.section("Earlier attempts", &clipped(&bullets(earlier)));
            if let Some((reply, failure)) = refused.take() {
                prompt = prompt.quote("Your last reply, which was not taken up", &clipped(&reply));
                prompt = prompt.quote("Why not", &clipped(&failure.details));
            }
            let prompt = prompt.text(&subject.instructions(standing.is_some()));

            console::print(&format!("attempt {number} of {}: asking {}", self.most, self.session.label()));
            let reply = self.session.ask(&prompt)?;
            let (archive, parts) = (self.folder.join(format!("history/attempt_{number}")), reply::parts(&reply));
            write_file(&archive.join("reply.md"), reply.as_bytes())?;
            let failure = subject.judge(&parts.blocks, &archive)?;
            attempts.push(Attempt { attempt: number, change: parts.prose, failure: failure.clone() });
            self.summarize(attempts)?;
            let Some(failure) = failure else { return Ok((Verdict::Holds, None)) };
            write_file(&archive.join("tlc_error.md"), failure.details.as_bytes())?;
            console::print(&format!("attempt {number} failed ({}): {}", failure.kind, failure.description));

            let verdict = if failure.kind == LIMIT { Verdict::Unknown } else { Verdict::Violated };
            let failures = attempts.iter().filter_map(|attempt| attempt.failure.as_ref());
            if failures.filter(|other| other.description == failure.description).count() >= SAME_FLAW {
                return Ok((verdict, Some(format!("the same flaw came up {SAME_FLAW} times"))));
            } else if number >= self.most {
                return Ok((verdict, Some(format!("no attempt passed, and {} is the limit", self.most))));
            } else if failure.is_refusal {
                refused = Some((reply, failure));
            } else {
                standing = Some(failure);
            }
        }
    }

    /// TraceFix's summary.json, in which a repair is a failure together with the change that followed it.
    fn summarize(&self, attempts: &[Attempt]) -> Fallible<()> {
        let failures = [&self.first].into_iter().chain(attempts.iter().map(|attempt| &attempt.failure));
        let repairs = failures.enumerate().filter_map(|(number, failure)| {
            let (failure, fix) = (failure.as_ref()?, attempts.get(number).map_or("", |next| &next.change));
            let Failure { kind, description, .. } = failure;
            Some(json!({ "attempt": number, "error_type": kind, "description": description, "fix": fix }))
        });
        let summary = json!({
            "task": self.task,
            "total_repairs": attempts.len() - usize::from(self.first.is_none()),
            "tlc_passed": attempts.last().is_some_and(|attempt| attempt.failure.is_none()),
            "repairs": repairs.collect::<Vec<_>>(),
        });
        write_file(&self.folder.join("summary.json"), format!("{summary:#}\n").as_bytes())
    }
}
