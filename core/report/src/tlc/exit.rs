//! TLC's exit codes. Only a run that did all that was asked and found nothing exits with 0.

use ravel_base::path::is_config;

use super::Written;
use crate::{Diagnostic, Phase, Report, Severity, Verdict, ViolationKind};

/// For a command line that is refused.
pub const USAGE: u8 = 1;

/// For whatever has no code of its own, such as a run that was cut short.
const FAILURE: u8 = 255;

const CONFIG_SYNTAX: [&str; 8] = [
    "unexpected-token",
    "unknown-keyword",
    "repeated-keyword",
    "invalid-character",
    "invalid-escape",
    "unclosed-bracket",
    "unclosed-comment",
    "unclosed-string",
];

pub fn exit_code(report: &Report, files: &[Written]) -> u8 {
    match verdict_code(report) {
        0 if files.iter().any(|file| matches!(file, Written::Failed(_))) => FAILURE,
        code => code,
    }
}

fn verdict_code(report: &Report) -> u8 {
    match (report.verdict, &report.violation) {
        (Verdict::Holds, _) => 0,
        (Verdict::Violated, Some(violation)) => match violation.kind {
            ViolationKind::Assumption | ViolationKind::Postcondition => 10,
            ViolationKind::Deadlock => 11,
            ViolationKind::Invariant => 12,
            ViolationKind::ActionProperty | ViolationKind::Liveness => 13,
            ViolationKind::Assertion => formula_code(report).unwrap_or(14),
        },
        (Verdict::Error, _) => formula_code(report).or(errors(report).next().map(error_code)).unwrap_or(FAILURE),
        (Verdict::Unknown, _) if took_all_walks(report) => 0,
        _ => FAILURE,
    }
}

/// The code for a formula that could not be evaluated.
fn formula_code(report: &Report) -> Option<u8> {
    match report.failed_in? {
        ViolationKind::Assumption | ViolationKind::Postcondition => Some(10),
        ViolationKind::Invariant => Some(76),
        ViolationKind::ActionProperty => Some(13),
        _ => None,
    }
}

pub fn errors(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
}

/// The count of walks cannot tell, since the last walk may be the one that ends in `unknown` for another reason.
pub fn took_all_walks(report: &Report) -> bool {
    let opening = alloc::format!("{} random walks found no violation", report.stats.walks);
    report.verdict == Verdict::Unknown && report.reason.as_ref().is_some_and(|reason| reason.starts_with(&opening))
}

/// Whether TLC's parser would be the one to report this.
pub fn is_from_parser(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.phase, Phase::Syntax | Phase::Semantic) && !is_about_files(diagnostic)
}

/// A file that cannot be read, or a configuration that cannot be parsed.
fn is_about_files(diagnostic: &Diagnostic) -> bool {
    let in_config = diagnostic.location.as_ref().is_some_and(|location| is_config(&location.file));
    matches!(&*diagnostic.code, "file-not-found" | "unreadable-file" | "missing-config")
        || in_config && (diagnostic.phase == Phase::Syntax || CONFIG_SYNTAX.contains(&&*diagnostic.code))
}

fn error_code(error: &Diagnostic) -> u8 {
    match error.phase {
        _ if is_about_files(error) => FAILURE,
        Phase::Syntax | Phase::Semantic => 150,
        Phase::Config if error.code == "wrong-formula-level" && error.message.contains("as INVARIANT") => 76,
        Phase::Config => 151,
        Phase::Evaluation => 75,
    }
}
