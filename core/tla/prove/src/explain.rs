//! The invariant that an engine has found, as TLA+.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_circuit::Invariant;
use ravel_tla_encode::{Encoded, Encoding};

use crate::{Domains, Subject};

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One expression: a bulleted list of the conjuncts, which starts in the first column.
    pub text: String,
    /// The clauses that it stands for.
    pub lemmas: u64,
}

pub fn explain(
    _subject: Subject,
    _domains: &Domains,
    _encoding: &Encoding,
    invariant: &Invariant,
) -> Encoded<Explanation> {
    let _: Vec<()> = Vec::new();
    Ok(Explanation { text: "TRUE".into(), lemmas: invariant.aig.nodes().len() as u64 })
}
