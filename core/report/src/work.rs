//! What a share link holds, and what the playground saves. People keep these, so a field may be added but never changed.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Move;

/// What a share link holds, and what the playground saves. Fields may be added, but never change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Work {
    /// The text of each file, by path.
    pub files: BTreeMap<String, String>,
    /// The root module's file, a design or a net.
    pub spec: String,
    /// Whether the text of that file is its bytes in base64. Such work is stored as version 2.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub binary: bool,
    /// The configuration's file. The default is the spec's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub config: Option<String>,
    /// The options of the check.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<WorkSettings>", optional))]
    pub settings: WorkSettings,
    /// The steps that were taken by hand.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Move>>", optional))]
    pub path: Vec<Move>,
    /// Expressions that are shown beside each state.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<String>>", optional))]
    pub watches: Vec<String>,
    /// What is checked of a net. The default is that it has no deadlock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub formula: Option<String>,
    /// The steps of a net's token game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Firing>>", optional))]
    pub game: Vec<Firing>,
    /// What the induction table is about: a TLA+ expression, such as the name of a definition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub invariant: Option<String>,
}

/// A step of the token game, in a form that outlasts edits elsewhere in the net.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Firing {
    /// The transition's id.
    pub transition: String,
    /// Which of its bindings, counted from 0, which is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub binding: Option<u32>,
}

/// All but the last have the name and the meaning of an option of the npm package's `check` or `simulate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct WorkSettings {
    /// Do not treat a state without successors as a violation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_deadlock: Option<bool>,
    /// Go on after a violation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_going: Option<bool>,
    /// Check the PlusCal algorithm, and not its stored translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translate: Option<bool>,
    /// Count the steps of each action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<bool>,
    /// Give up after this many seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    /// The most states in one random walk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// How many random walks to take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walks: Option<u32>,
    /// What random walks start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// The option `depth` of `prove`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof_depth: Option<u32>,
}
