//! Grades a submission for a proof task. `docs/proof-tasks.md` has the rules.
//!
//! A [`Task`] holds copies of its files. All that is parsed or proved comes from those and from one text of the
//! submission's. `inspect` needs no solver; only what it lets through is proved, by the shell.

mod contents;
mod discharge;
mod disproof;
mod document;
mod folder;
mod identity;
mod scores;
mod task;
mod text;
mod verdict;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use ravel_base::{Host, Sources};
use ravel_report::places::location;

pub use disproof::{Limits, Model, Search, search};
pub use document::is_task;
pub use folder::Submission;
pub use scores::{Entry, Scores};
pub use task::{Files, Mode, Task, Unloadable};
pub use text::{findings_text, text};
pub use verdict::{Cause, Disproof, Finding, Gate, Gates, Grade, State, VERSION, Verdict};

use crate::report::Report;
use document::Document;

/// What is left to do for a submission whose integrity is beyond doubt.
pub struct Job<'a> {
    /// It has the submitted file and the original context, and nothing else.
    pub host: Arc<dyn Host>,
    pub spec: &'a str,
    /// Where the goal and the submission's lemmas stand.
    pub lines: RangeInclusive<u32>,
}

/// Applies the three gates. `prove` is called at most once. It must use no cache, and gives the reason if it could
/// not do its work.
pub fn grade(task: &Task, submission: &Submission, prove: impl FnOnce(Job) -> (Report, Option<String>)) -> Grade {
    let mut grade = Grade::of(task);
    let mut findings = submission.review(task);
    let inspected = match submission.text.as_ref().map(|text| inspect(task, text)) {
        Some(Ok(inspected)) => Some(inspected),
        Some(Err(found)) => {
            findings.extend(found);
            None
        }
        None => None,
    };
    grade.record(&[Gate::Identity, Gate::Trust], findings);
    let Some((host, plan)) = inspected.filter(|_| grade.findings.is_empty()) else { return grade };
    grade.given.clone_from(&plan.given);
    if !plan.gaps.is_empty() {
        grade.record(&[Gate::Discharge], plan.gaps);
        return grade;
    }
    let (report, obstacle) = prove(Job { host, spec: &task.name, lines: plan.lines.clone() });
    (grade.engine, grade.steps) = (Some(report.engine.clone()), Some(plan.counts(&report)));
    match (plan.judge(&report), obstacle) {
        (Ok(findings), obstacle) if findings.is_empty() || obstacle.is_none() => {
            grade.record(&[Gate::Discharge], findings);
        }
        (judged, obstacle) => {
            (grade.reason, grade.diagnostics) = (obstacle.or(judged.err()), report.diagnostics);
        }
    }
    grade
}

/// The identity gate for the submitted text, and what its proofs have to show.
fn inspect(task: &Task, text: &Arc<[u8]>) -> Result<(Arc<dyn Host>, discharge::Plan), Vec<Finding>> {
    let document = Document::parse(&task.name, text).map_err(|finding| Vec::from([*finding]))?;
    let findings = identity::review(&task.document, &document, task.mode);
    if !findings.is_empty() {
        return Err(findings);
    }
    let host = task.host([(task.name.clone(), text.clone())]);
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let input = ravel_tla_resolve::Input { spec: &task.name, ..Default::default() };
    let Some(development) = ravel_tla_proof::load(&*host, &mut sources, &input, &mut diagnostics) else {
        return Err(rejections(&sources, &diagnostics));
    };
    if let Some(finding) = identity::captured(&development, &document, task.mode) {
        return Err([finding].into());
    }
    Ok((host, discharge::Plan::new(&development, &sources, &document, task.mode)))
}

fn rejections(sources: &Sources, diagnostics: &[ravel_base::Diagnostic]) -> Vec<Finding> {
    let finding = |error: &ravel_base::Diagnostic| {
        Finding::new(Cause::Rejected, error.message.clone(), error.span.map(|span| location(sources, span)))
    };
    diagnostics.iter().filter(|it| it.is_error()).map(finding).collect()
}
