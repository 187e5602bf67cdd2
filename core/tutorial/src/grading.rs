//! From a learner's files to trials, and from their reports to a grade.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::{Report, Severity, Trace, Verdict, ViolationKind};

use crate::{Lesson, Trial};

const MODULE: &str = "Grader.tla";
const CONFIG: &str = "Grader.cfg";

/// What one trial checks.
pub(crate) struct Criterion {
    /// The configuration, without the claims.
    pub model: &'static str,
    pub claims: &'static [Claim],
}

/// A definition in the grader.
pub(crate) struct Claim {
    pub kind: Kind,
    pub name: &'static str,
    /// What to say if it fails. `{state}` is the counterexample's last state, and `{before}` the one before.
    pub complaint: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Invariant,
    Property,
    /// True of some state that can be reached.
    Possible,
    /// A property that has to be violated. It is the only claim of its criterion.
    Refuted,
}

impl Lesson {
    /// What to check, given the learner's files by name.
    pub fn trials(&self, files: &BTreeMap<String, String>) -> Vec<Trial> {
        let trial = |criterion: &Criterion| {
            let mut files = files.clone();
            files.insert(MODULE.into(), self.grader.into());
            files.insert(CONFIG.into(), criterion.config());
            Trial { spec: MODULE.into(), files }
        };
        self.criteria.iter().map(trial).collect()
    }

    /// Takes one report for each trial, in order. Gives praise, or the first thing that is still wrong, as plain text.
    pub fn grade(&self, reports: &[Report]) -> Result<&'static str, String> {
        self.criteria.iter().zip(reports).try_for_each(|(criterion, report)| criterion.judge(report))?;
        if reports.len() == self.criteria.len() { Ok(self.praise) } else { Err("The check did not finish.".into()) }
    }
}

impl Criterion {
    fn config(&self) -> String {
        let mut config = format!("{}\nCHECK_DEADLOCK FALSE\n", self.model);
        for claim in self.claims {
            let keyword = match claim.kind {
                Kind::Invariant => "INVARIANT",
                Kind::Property | Kind::Refuted => "PROPERTY",
                Kind::Possible => "_POSSIBLE",
            };
            config += &format!("{keyword} {}\n", claim.name);
        }
        config
    }

    fn judge(&self, report: &Report) -> Result<(), String> {
        if report.scope.stale_translation {
            return Err("The translation no longer matches the algorithm. Delete it: Ravel needs none.".into());
        }
        let assumption = report.violation.as_ref().is_some_and(|it| it.kind == ViolationKind::Assumption);
        match report.verdict {
            Verdict::Error => Err(mistake(report)),
            Verdict::Unknown => {
                Err(format!("The check did not finish: {}.", report.reason.as_deref().unwrap_or("it was stopped")))
            }
            _ if report.stats.initial == 0 && !assumption && report.trace.is_none() => {
                Err("No state satisfies Init, so there is nothing to check.".into())
            }
            Verdict::Holds => match self.claims.iter().find(|claim| claim.kind == Kind::Refuted) {
                Some(claim) => Err(claim.complaint.into()),
                None => Ok(()),
            },
            Verdict::Violated => {
                let name = report.violation.as_ref().and_then(|violation| violation.name.as_deref());
                match self.claims.iter().find(|claim| Some(claim.name) == name) {
                    Some(claim) if claim.kind == Kind::Refuted => Ok(()),
                    Some(claim) => {
                        let state = |from_end| report.trace.as_ref().and_then(|it| state(it, from_end));
                        let fill = |text: &str, gap, from_end| text.replace(gap, &state(from_end).unwrap_or_default());
                        Err(fill(&fill(claim.complaint, "{before}", 1), "{state}", 0))
                    }
                    None => Err("An assumption or an assertion in your spec fails.".into()),
                }
            }
        }
    }
}

fn state(trace: &Trace, from_end: usize) -> Option<String> {
    let values = &trace.states.iter().nth_back(from_end)?.meta.text;
    let pairs: Vec<_> = trace.vars.iter().zip(values).map(|(name, value)| format!("{name} = {value}")).collect();
    Some(pairs.join(", "))
}

/// The learner cannot see the grader, so a place in it is of no use.
fn mistake(report: &Report) -> String {
    let errors = || report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let own = errors().find_map(|error| {
        let at = error.location.as_ref().filter(|at| !at.file.ends_with(MODULE) && !at.file.ends_with(CONFIG))?;
        Some(format!("There is an error in line {} of {}: {}.", at.line, at.file, error.message))
    });
    own.unwrap_or_else(|| {
        let message = errors().next().map_or("there is an error", |error| &error.message);
        format!("The exercise cannot be checked: {message}. Keep the names and the kinds of value that it came with.")
    })
}
