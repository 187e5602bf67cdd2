//! What partial-order reduction did.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// What partial-order reduction did. The counts cover the levels that were explored to their end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reduction {
    /// Whether it was used. If so, `stats` is about the reduced graph, and a trace need not be the shortest.
    pub applied: bool,
    /// The message of each warning that says why it was not.
    pub refused: Vec<String>,
    /// The states of which only some successors were taken.
    pub reduced_states: u64,
    /// The successors that were left out there. `generated` does not count them.
    pub skipped_successors: u64,
}
