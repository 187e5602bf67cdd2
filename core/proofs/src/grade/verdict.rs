//! What grading answers. Its JSON form is a public interface.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::{Diagnostic, Location, Trace};
use serde::Serialize;

use super::{Mode, Search, Task, Unloadable};
use crate::report::{Counts, Statement};

/// The version of the JSON form of grades and scores. Fields may be added without raising it.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Grade {
    pub version: u32,
    pub verdict: Verdict,
    /// Why the verdict is `unknown`.
    pub reason: Option<String>,
    /// The name of the task's file.
    pub task: String,
    pub mode: Option<Mode>,
    pub gates: Gates,
    pub findings: Vec<Finding>,
    /// What checked the proofs, if it came to that.
    pub engine: Option<String>,
    pub steps: Option<Counts>,
    /// The task's own lemmas without a proof that the submission rests on.
    pub given: Vec<Statement>,
    pub disproof: Option<Disproof>,
    /// What has no part in the verdict, such as a trace that does not disprove the goal.
    pub notes: Vec<String>,
    /// From a task that cannot be loaded.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    /// The goal is false, so nothing can pass.
    Disproved,
    /// Grading could not run.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gate {
    Identity,
    Discharge,
    Trust,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Gates {
    pub identity: State,
    pub discharge: State,
    pub trust: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Pass,
    Fail,
    #[default]
    NotRun,
}

/// One reason why a submission fails.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub gate: Gate,
    pub cause: Cause,
    pub message: String,
    #[serde(flatten)]
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    MissingFile,
    ExtraModule,
    Markers,
    OutsideRegions,
    /// A syntax, name or level error.
    Rejected,
    ModuleBoundary,
    /// The text outside the regions is the same, but does not parse as it did.
    ChangedMeaning,
    Declaration,
    Assumption,
    Instance,
    NestedModule,
    Recursive,
    UnnamedLemma,
    UsedFact,
    DeclarationInProof,
    Omitted,
    MissingProof,
    UnprovedCitation,
    UnprovedStep,
    ChangedContext,
    ShadowedModule,
}

/// Constants that satisfy the assumptions, and a behaviour of which the goal is false.
#[derive(Clone, Debug, Serialize)]
pub struct Disproof {
    /// Where the constants came from.
    pub model: String,
    pub constants: BTreeMap<String, String>,
    /// Without a loop, its last state repeats for ever. Absent for a goal that mentions no variable.
    pub trace: Option<Trace>,
}

impl Verdict {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail | Self::Disproved => 1,
            Self::Unknown => 3,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Disproved => "disproved",
            Self::Unknown => "unknown",
        }
    }
}

impl Finding {
    pub(super) fn new(cause: Cause, message: impl Into<String>, location: Option<Location>) -> Self {
        let gate = match cause {
            Cause::Omitted | Cause::MissingProof | Cause::UnprovedCitation | Cause::UnprovedStep => Gate::Discharge,
            Cause::ChangedContext | Cause::ShadowedModule => Gate::Trust,
            _ => Gate::Identity,
        };
        Self { gate, cause, message: message.into(), location }
    }
}

impl Grade {
    /// Before any gate.
    pub fn of(task: &Task) -> Self {
        Self { version: VERSION, task: task.name.clone(), mode: Some(task.mode), ..Self::default() }
    }

    pub fn could_not_run(task: &str, Unloadable { reason, diagnostics }: Unloadable) -> Self {
        Self { version: VERSION, task: task.into(), reason: Some(reason), diagnostics, ..Self::default() }
    }

    /// Whether the goal is known to be true. A lemma that the task gives may be false.
    pub fn settles_the_goal(&self) -> bool {
        self.verdict == Verdict::Pass && self.given.is_empty()
    }

    pub fn add(&mut self, Search { disproof, notes }: Search) {
        self.notes.extend(notes);
        if disproof.is_some() {
            (self.verdict, self.reason, self.disproof) = (Verdict::Disproved, None, disproof);
        }
    }

    /// Enters all that these gates have found.
    pub(super) fn record(&mut self, gates: &[Gate], findings: Vec<Finding>) {
        for &gate in gates {
            *match gate {
                Gate::Identity => &mut self.gates.identity,
                Gate::Discharge => &mut self.gates.discharge,
                Gate::Trust => &mut self.gates.trust,
            } = if findings.iter().any(|it| it.gate == gate) { State::Fail } else { State::Pass };
        }
        self.findings.extend(findings);
        if !self.findings.is_empty() {
            self.verdict = Verdict::Fail;
        } else if self.gates == (Gates { identity: State::Pass, discharge: State::Pass, trust: State::Pass }) {
            self.verdict = Verdict::Pass;
        }
    }
}
