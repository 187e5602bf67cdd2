//! What translating a PlusCal algorithm gives.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

/// What translating a PlusCal algorithm gives. Nothing has been written yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Translation {
    /// The caller writes them in this order and stops at a failure, so that nothing is replaced before its copy is safe.
    pub files: Vec<NewFile>,
    /// The module with its translation, as text.
    pub text: String,
    /// What the translator has warned of.
    pub warnings: Vec<Diagnostic>,
}

/// A file for the caller to write.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NewFile {
    /// Where it goes.
    pub path: String,
    /// All of its content.
    pub bytes: Vec<u8>,
}
