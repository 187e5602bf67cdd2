//! Reports for continuous integration: SARIF for code scanning, and JUnit's XML for test summaries.

mod junit;
mod sarif;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Report, Trace, Violation, ViolationKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum CiFormat {
    Sarif,
    Junit,
}

/// The form, and what it needs to know that no report says.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ci {
    pub format: CiFormat,
    /// The file that is checked. It is empty if the command line names none, or several.
    pub subject: String,
    /// Whether the search goes on after a violation.
    pub keep_going: bool,
    /// The outcome in words, from a command that has more to say than its report.
    #[serde(skip)]
    pub summary: Option<String>,
}

/// What `lint` or `parse` has found in one file, or in those that it reads.
#[derive(Clone, Debug)]
pub struct FileFindings {
    pub file: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Ci {
    /// `seed` is that of a simulation.
    pub fn report(&self, report: &Report, seed: Option<u64>) -> String {
        match self.format {
            CiFormat::Sarif => sarif::of_report(report, &self.subject, seed),
            CiFormat::Junit => junit::of_report(report, self, seed),
        }
    }

    /// `command` names the suite. With `warnings_fail`, a file that has a warning does not pass.
    pub fn findings(&self, command: &str, files: &[FileFindings], warnings_fail: bool) -> String {
        match self.format {
            CiFormat::Sarif => sarif::of_findings(files),
            CiFormat::Junit => junit::of_findings(command, files, warnings_fail),
        }
    }
}

/// The report's violations, the one that gives the verdict first.
fn violations(report: &Report) -> impl Iterator<Item = (&Violation, Option<&Trace>)> {
    let first = report.violation.iter().map(|violation| (violation, report.trace.as_ref()));
    first.chain(report.further.iter().map(|finding| (&finding.violation, finding.trace.as_ref())))
}

/// As the JSON report names it.
fn kind_name(kind: ViolationKind) -> &'static str {
    match kind {
        ViolationKind::Invariant => "invariant",
        ViolationKind::Deadlock => "deadlock",
        ViolationKind::ActionProperty => "action-property",
        ViolationKind::Liveness => "liveness",
        ViolationKind::Assumption => "assumption",
        ViolationKind::Assertion => "assertion",
        ViolationKind::Postcondition => "postcondition",
    }
}
