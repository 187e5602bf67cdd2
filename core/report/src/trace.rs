//! A behaviour, state by state.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Location;

/// A trace in the Informal Trace Format (ITF).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trace {
    /// The names of the variables.
    pub vars: Vec<String>,
    /// From an initial state on.
    pub states: Vec<TraceState>,
    /// For a lasso, the index of the state at which the cycle starts.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub loop_start: Option<u32>,
    /// For a lasso, the step from the last state back to the start of the cycle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub closing: Option<StateMeta>,
    /// The text of the file that the request's `export` asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub export: Option<String>,
}

/// One state of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TraceState {
    /// How the state was reached.
    #[serde(rename = "#meta")]
    pub meta: StateMeta,
    /// Each variable's value, in ITF's encoding.
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub values: serde_json::Map<String, serde_json::Value>,
}

/// The step that leads to a state, and the state as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StateMeta {
    /// The state's place in the trace, counted from 0.
    pub index: u32,
    /// The action that led here, or the initial predicate.
    pub action: String,
    /// The action's arguments, in TLA+ syntax.
    pub arguments: Vec<String>,
    /// Where the action stands.
    pub location: Option<Location>,
    /// The right side of the action's definition.
    pub body: Option<Location>,
    /// The variables that differ from the state before.
    pub changed: Vec<String>,
    /// The value of each of `vars`, in TLA+ syntax.
    pub text: Vec<String>,
    /// If an ALIAS stands in for the variables, the value of each of those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub variables: Option<alloc::collections::BTreeMap<String, String>>,
}
