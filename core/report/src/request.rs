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
    /// The root module's file.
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
}
