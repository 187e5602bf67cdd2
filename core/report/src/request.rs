//! What a caller asks for.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// One check. Paths are the host's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The root module's file, a design or a net.
    pub spec: String,
    /// A `.cfg` file, or a `.tla` file with a CONFIG block. The default is the spec's own.
    pub config: Option<String>,
    /// Folders to search for modules, after the spec's own.
    pub library: Vec<String>,
    /// Each is `Name=expression`, and overrides the configuration.
    pub constants: Vec<String>,
    /// Do not treat a state without successors as a violation.
    pub no_deadlock: bool,
    /// How many threads search. The default is all that there are.
    pub workers: Option<u32>,
    /// Give up after this many seconds.
    pub timeout: Option<f64>,
    /// Give up after this many distinct states.
    pub max_states: Option<u64>,
    /// Give up when states and values take this many bytes.
    pub memory: Option<u64>,
    /// Go on after a violation, and report the first one of each formula.
    pub keep_going: bool,
    /// Check the PlusCal algorithm, and not the translation that is stored beside it.
    pub translate: bool,
    /// Treat a warning as an error.
    pub deny_warnings: bool,
    /// Count the steps of each action and the evaluations of each expression.
    pub coverage: bool,
    /// Leave out interleavings that cannot change whether an invariant holds or a deadlock exists.
    pub reduce: bool,
    /// Keep SYMMETRY on beside a temporal property, although the verdict may then be wrong.
    pub unsound_symmetry: bool,
    /// Let the spec write files.
    pub allow_write: bool,
    /// Let the spec run commands.
    pub allow_exec: bool,
    /// What random walks and random draws start from.
    pub seed: u64,
    /// Take random walks instead of exploring every state.
    pub simulation: Option<Simulation>,
    /// Whether to run generated code: never, or from the first state. The default is to do so once the run proves long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub codegen: Option<bool>,
    /// Check only this property of a design: its name or its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub property: Option<String>,
    /// The SAT solver that searches a design, or a spec that is to be proved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub solver: Option<crate::SatSolver>,
    /// Also give the counterexample of a design in this form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub export: Option<crate::Export>,
    /// What to check of a net. The default is that it has no deadlock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub formula: Option<String>,
    /// For `prove`: only look for violations within this many steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub depth: Option<u64>,
    /// For `induct`: the invariant, as a TLA+ expression such as the name of a definition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub invariant: Option<String>,
}

/// The bounds of random walks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Simulation {
    /// The most states in one walk. The default is 100.
    pub depth: Option<u64>,
    /// How many walks to take. The default is to go on until something stops the run.
    pub walks: Option<u64>,
}
