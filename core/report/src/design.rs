//! What requests and reports say about hardware designs.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Verdict;

/// The language of a design.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DesignFormat {
    /// `.aag` and `.aig` files.
    Aiger,
    /// `.btor` and `.btor2` files.
    Btor2,
}

impl DesignFormat {
    /// Goes by the extension, in any case. Any other file is taken for TLA+.
    pub fn of(path: &str) -> Option<DesignFormat> {
        match &*path.rsplit_once('.')?.1.to_ascii_lowercase() {
            "aag" | "aig" => Some(DesignFormat::Aiger),
            "btor" | "btor2" => Some(DesignFormat::Btor2),
            _ => None,
        }
    }
}

/// A SAT solver for the symbolic engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[cfg_attr(feature = "command-line", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum SatSolver {
    /// Ravel's own, which is the default.
    #[cfg_attr(feature = "command-line", value(help = None))]
    Ravel,
    /// varisat, for a second opinion.
    #[cfg_attr(feature = "command-line", value(help = None))]
    Varisat,
}

/// A form of a counterexample that only the design's front end can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Export {
    /// A waveform, as a value change dump.
    Vcd,
    /// A witness in the format that goes with AIGER or BTOR2.
    Witness,
}

/// What the check of a design adds to its report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DesignReport {
    /// The properties that were asked for, in the design's order.
    pub properties: Vec<PropertyReport>,
    /// How many properties the design has.
    pub declared: u32,
    /// How many constraints narrow the runs that count.
    pub constraints: u32,
}

/// The answer for one property of a design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PropertyReport {
    /// As a witness names it: `b0` is the first bad state, and `j0` the first justice property.
    pub id: String,
    /// The design's name for it, or else its id.
    pub name: String,
    /// Whether it holds.
    pub verdict: Verdict,
    /// The method that decided it.
    pub engine: Option<String>,
}
