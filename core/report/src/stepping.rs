//! Going through a spec by hand, and evaluating expressions on the way.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location, Trace};

/// One state of a path, with the action that led to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Move {
    /// The action's name, with its arguments. It only settles which is meant where several give the state.
    pub action: String,
    /// The value of each variable, in TLA+ syntax.
    pub state: BTreeMap<String, String>,
}

/// Where a path leads, and what can happen there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    /// The longest start of the path that is a behaviour of the spec.
    pub trace: Trace,
    /// The steps from the last state of `trace`. If that is empty, the initial states.
    pub choices: Vec<Choice>,
    /// Whether there are more choices than were listed.
    pub more: bool,
    /// The actions that cannot be taken, each with the reason.
    pub disabled: Vec<Disabled>,
    /// The invariants that are false in the last state, and the action properties that are false of the last step.
    pub violated: Vec<String>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// A step that can be taken next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    /// Add it to the path to take the step.
    #[serde(flatten)]
    pub step: Move,
    /// Where the action is defined.
    pub location: Location,
    /// The variables that it changes, in the order of their declaration. For an initial state, all of them.
    pub changed: Vec<String>,
    /// Whether a constraint keeps a check from going on from there.
    pub cut: bool,
}

/// An action that cannot be taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Disabled {
    /// The action's name, with its arguments.
    pub action: String,
    /// The conjunct that is false, or the set that is empty, as the source has it. For a PlusCal label, the test of `pc`.
    pub guard: String,
    /// Where the guard stands.
    pub location: Location,
}

/// The value of an expression, or why it has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Evaluation {
    /// In TLA+ syntax.
    pub text: Option<String>,
    /// In ITF's encoding.
    #[cfg_attr(feature = "typescript", ts(type = "Value | null"))]
    pub value: Option<serde_json::Value>,
    /// Why there is no value.
    pub error: Option<Diagnostic>,
}
