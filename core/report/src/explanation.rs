//! Why a trace is a counterexample. States count from 1 here, as in the words. Code stands between backticks.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location, Report, VERSION, Verdict, Violation};

/// Why a trace is a counterexample, in words. States count from 1, and code stands between backticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Explanation {
    /// Always [`VERSION`].
    pub version: u32,
    /// What the trace has turned out to be.
    pub outcome: ExplanationOutcome,
    /// What the trace shows, in one line.
    pub summary: String,
    /// What it breaks.
    pub violation: Option<Violation>,
    /// The parts of the formula that decide it.
    pub causes: Vec<Reason>,
    /// For a behaviour that goes on for ever, the fairness that would rule it out.
    pub fairness: Vec<Reason>,
    /// The step that last changed each variable or entry that the causes read, latest first.
    pub last_changes: Vec<Reason>,
    /// As much of the trace as is a behaviour of the spec.
    pub steps: Vec<ExplainedStep>,
    /// The state to which the last of `steps` goes back.
    pub loop_start: Option<u32>,
    /// Whether a limit has left reasons out.
    pub cut: bool,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// What a trace turns out to be when it is replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ExplanationOutcome {
    /// It is a counterexample.
    Violated,
    /// The trace leads to an evaluation error.
    Failed,
    /// It is a behaviour of the spec, and breaks nothing.
    NoViolation,
    /// The spec does not allow one of its states or steps.
    NotABehaviour,
    /// The spec or the trace cannot be read.
    Error,
    /// A limit was reached.
    Unknown,
}

/// One statement of an explanation, with the statements that it rests on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reason {
    /// The statement.
    pub text: String,
    /// The states that it speaks of, unless they are those of the reason above.
    pub states: Option<Stretch>,
    /// The formula that it speaks of.
    pub location: Option<Location>,
    /// What `text` says, in a form that can be evaluated again.
    pub claim: Option<Claim>,
    /// The operands, and the variables or entries that they read.
    pub values: Vec<Claim>,
    /// Why it is so.
    pub because: Vec<Reason>,
}

/// The states from one to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stretch {
    /// The first state.
    pub first: u32,
    /// The last state.
    pub last: u32,
}

/// That an expression has a value. Both are in TLA+ syntax, and end in `...` if they are cut short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Claim {
    /// The expression.
    pub expression: String,
    /// Its value.
    pub value: String,
    /// The values of the parameters, bound names and LET definitions in it.
    pub bindings: BTreeMap<String, String>,
    /// It is so in each of these, where a prime reads the state that follows. Absent if it is about no state of the
    /// trace: for an assumption, or for the state that a failed step was making.
    pub states: Option<Stretch>,
}

/// One step of an explained trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExplainedStep {
    /// The state that it leads to.
    pub state: u32,
    /// The action's name, with its arguments.
    pub action: String,
    /// As in `pc[2] goes from "a" to "b"`. For the first state, the value of each variable.
    pub changes: Vec<String>,
}

impl Explanation {
    /// An explanation that has nothing but its summary.
    pub fn new(outcome: ExplanationOutcome, summary: impl Into<String>) -> Self {
        Self {
            version: VERSION,
            outcome,
            summary: summary.into(),
            violation: None,
            causes: Vec::new(),
            fairness: Vec::new(),
            last_changes: Vec::new(),
            steps: Vec::new(),
            loop_start: None,
            cut: false,
            diagnostics: Vec::new(),
        }
    }

    /// For a report that has nothing to explain.
    pub fn unanswered(report: &Report) -> Self {
        let (outcome, summary) = match report.verdict {
            Verdict::Holds => (ExplanationOutcome::NoViolation, "the check finds no counterexample"),
            Verdict::Error => (ExplanationOutcome::Error, "nothing can be explained until the errors are mended"),
            _ => (ExplanationOutcome::Unknown, report.reason.as_deref().unwrap_or("there is no answer")),
        };
        Self { diagnostics: report.diagnostics.clone(), ..Self::new(outcome, summary) }
    }
}

impl ExplanationOutcome {
    /// The verdict that this amounts to.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::NoViolation => Verdict::Holds,
            Self::Violated => Verdict::Violated,
            Self::Failed | Self::NotABehaviour | Self::Error => Verdict::Error,
            Self::Unknown => Verdict::Unknown,
        }
    }
}
