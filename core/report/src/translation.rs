//! What translating a PlusCal algorithm gives.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Translation {
    /// The caller writes them in this order and stops at a failure, so that nothing is replaced before its copy is safe.
    pub files: Vec<NewFile>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NewFile {
    pub path: String,
    pub bytes: Vec<u8>,
}
