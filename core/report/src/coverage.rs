//! How often each part of a spec was used.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Location;

/// How often each part of a spec was used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Coverage {
    /// The initial predicate and the actions.
    pub actions: Vec<ActionCoverage>,
    /// In the order of the source. What is constant has no count.
    pub expressions: Vec<ExpressionCoverage>,
}

/// The counts of one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ActionCoverage {
    /// The action's name.
    pub name: String,
    /// Where it stands.
    pub location: Location,
    /// Whether this is the initial predicate.
    pub initial: bool,
    /// The states that it reached first.
    pub distinct: u64,
    /// The states that it gave, duplicates included.
    pub generated: u64,
}

/// The count of one expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExpressionCoverage {
    /// Where it stands.
    pub location: Location,
    /// How often it was evaluated.
    pub evaluations: u64,
}
