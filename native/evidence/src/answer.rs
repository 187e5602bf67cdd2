//! What a ledger keeps of a report.

use ravel_ledger::Class;
use ravel_report::numbers::counted;
use ravel_report::text::{self, Terminal};
use ravel_report::{Report, Severity, Verdict};

#[derive(Clone, Debug)]
pub struct Answer {
    pub verdict: Verdict,
    /// One line, which starts with the verdict.
    pub summary: String,
    /// Whether the verdict says less than that the spec has its properties.
    pub(crate) is_narrowed: bool,
    /// The premises that only the report shows.
    pub(crate) scope: Vec<String>,
    /// The hash of the certificate that was written.
    pub(crate) certificate: Option<String>,
}

impl Answer {
    pub fn new(verdict: Verdict, words: &str) -> Answer {
        let word = match verdict {
            Verdict::Holds => "holds",
            Verdict::Violated => "violated",
            Verdict::Error => "error",
            Verdict::Unknown => "unknown",
        };
        let summary = format!("{word}: {}", words.lines().next().unwrap_or_default());
        Answer { verdict, summary, is_narrowed: false, scope: Vec::new(), certificate: None }
    }

    pub fn of(report: &Report) -> Answer {
        let words = match (report.verdict, &report.violation) {
            (Verdict::Holds, _) => {
                let text = text::outcome(report, Terminal { color: false, columns: None });
                text.lines().rev().find_map(|line| line.strip_prefix("holds: ")).map(String::from)
            }
            (Verdict::Violated, Some(violation)) => Some(text::failure(report, violation, report.trace.as_ref())),
            (Verdict::Violated, None) => Some("there is a counterexample".into()),
            (Verdict::Unknown, _) => report.reason.clone(),
            (Verdict::Error, _) => {
                report.diagnostics.iter().find(|it| it.severity == Severity::Error).map(|it| it.message.clone())
            }
        };
        let (scope, constraints) = (&report.scope, report.design.as_ref().map_or(0, |design| design.constraints));
        let caveats = [
            scope.unsound_symmetry.then(|| "SYMMETRY is sound beside the temporal properties".into()),
            scope.stale_translation.then(|| "the stale PlusCal translation still stands for the algorithm".into()),
            (constraints > 0).then(|| format!("only runs within {} count", counted(constraints.into(), "constraint"))),
        ];
        let is_narrowed = caveats.iter().any(Option::is_some)
            || scope.cut_by_constraints > 0
            || report.proof.as_ref().is_some_and(|proof| !proof.constraints.is_empty());
        let reductions = [
            scope.view.as_ref().map(|name| format!("VIEW {name}")),
            scope.symmetry.as_ref().map(|name| format!("SYMMETRY {name}")),
        ];
        let scope = reductions.into_iter().chain(caveats).flatten().collect();
        Answer { is_narrowed, scope, ..Answer::new(report.verdict, &words.unwrap_or_default()) }
    }

    #[must_use]
    pub fn with_certificate(self, file: Option<&[u8]>) -> Answer {
        Answer { certificate: file.map(crate::sha256), ..self }
    }

    /// How it counts in `ledger aggregate`.
    pub(crate) fn class(&self) -> Class {
        match self.verdict {
            Verdict::Holds if self.is_narrowed => Class::Conditional,
            Verdict::Holds => Class::Maintain,
            Verdict::Violated => Class::Overturn,
            Verdict::Error | Verdict::Unknown => Class::Unclassified,
        }
    }
}
