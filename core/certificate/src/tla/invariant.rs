//! An inductive invariant, as TLA+ text.

use alloc::vec::Vec;

use super::subject::Subject;
use crate::{Proved, Refusal};

/// `recursion` is how deep a recursion that depends on the state has to be followed.
pub fn invariant_evidence(text: &str, recursion: u32) -> Vec<u8> {
    [&recursion.to_le_bytes(), text.as_bytes()].concat()
}

pub fn verify(_subject: &Subject, _evidence: &[u8]) -> Result<Proved, Refusal> {
    Err(Refusal::Undecided("this release cannot check an invariant".into()))
}
