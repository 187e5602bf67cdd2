//! What a guard is asked about an agent's tool calls, and what it answers.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Diagnostic, Verdict};

/// A policy to load. Paths are the host's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GuardRequest {
    /// The root module's file.
    pub policy: String,
    /// A `.cfg` file, or a `.tla` file with a CONFIG block. The default is the policy's own, and it need not have one.
    pub config: Option<String>,
    /// Folders to search for modules, after the policy's own.
    pub library: Vec<String>,
    /// Each is `Name=expression`, and overrides the configuration.
    pub constants: Vec<String>,
    /// Tools that are allowed although the policy has no action for them. `*` stands for every such tool.
    pub ignore: Vec<String>,
    /// Refuse if one decision takes more than this many seconds. The default is 5.
    pub timeout: Option<f64>,
}

/// One tool call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ToolEvent {
    /// The name of the tool, or of the action.
    pub action: String,
    /// A list in the order of the action's parameters, or an object with their names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "unknown[] | Record<string, unknown>"))]
    pub args: Option<Json>,
    /// Whether the call succeeded, once that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub ok: Option<bool>,
    /// What the call returned, once that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "unknown"))]
    pub result: Option<Json>,
    /// In a log, that a guard refused the call, so that it never ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub refused: Option<bool>,
}

/// How the text of a refusal starts. In a message log, a tool result that starts so marks a call that never ran.
pub const REFUSAL: &str = "Refused by the policy";

/// A guard's answer about one call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Decision {
    /// Whether the call may be made.
    pub allowed: bool,
    /// Every rule that the call breaks, in alphabetical order.
    pub rules: Vec<String>,
    /// For a refusal, the calls that are legal in its place.
    pub alternatives: Vec<Alternative>,
    /// For a refusal, all of the above in words that an agent can be given.
    pub message: Option<String>,
    /// Present if the call is refused because it could not be judged.
    pub failure: Option<Diagnostic>,
}

/// A call that is legal now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Alternative {
    /// The action's name.
    pub action: String,
    /// By the names of the parameters. Null if the arguments cannot be listed, so that only some may be legal.
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, unknown> | null"))]
    pub args: Option<Json>,
    /// As in `Read("a.txt")`.
    pub text: String,
}

/// What a guard has made of a policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicyOutline {
    /// The root module's name.
    pub name: String,
    /// The actions that tool calls can stand for.
    pub actions: Vec<PolicyAction>,
    /// The invariants and action properties that are enforced.
    pub rules: Vec<String>,
    /// What loading it has warned of.
    pub warnings: Vec<Diagnostic>,
}

/// An action of a policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicyAction {
    /// The action's name.
    pub name: String,
    /// The names of its parameters, in order.
    pub parameters: Vec<String>,
}

/// A state of the policy: each variable's value, in TLA+ syntax.
pub type PolicyState = BTreeMap<String, String>;

/// The verdict on one finished run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Grade {
    /// The file, followed by `:LINE` if it holds several runs.
    pub run: String,
    /// `error` if the run cannot be read or the policy cannot be evaluated on it, and `unknown` at a limit.
    pub verdict: Verdict,
    /// Whether the verdict is `holds`.
    pub ok: bool,
    /// The first bad step. Steps count from 1, refused calls included.
    pub step: Option<u64>,
    /// Every rule that it breaks.
    pub rules: Vec<String>,
    /// How many calls the run has.
    pub calls: u64,
    /// How many of those a guard had refused.
    pub refused: u64,
    /// The first bad step, or all of them if that was asked for.
    pub violations: Vec<BadStep>,
    /// Why grading stopped early.
    pub diagnostics: Vec<Diagnostic>,
}

/// A call of a run that breaks the policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BadStep {
    /// Its number, counted from 1.
    pub step: u64,
    /// The call's line, in a file of JSON lines.
    pub line: Option<u64>,
    /// The call.
    pub event: ToolEvent,
    /// Every rule that it breaks.
    pub rules: Vec<String>,
    /// The calls that were legal in its place.
    pub alternatives: Vec<Alternative>,
}
