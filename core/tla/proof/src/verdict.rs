//! What is known about an obligation, a leaf and a statement.

use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// The goal is among the premises.
    Trivial,
    Temporal,
    Smt,
}

/// Sorted from best to worst. Each text is the reason.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Proved(Method),
    Undecided(String),
    Omitted,
    /// It does not follow from what it cites.
    Failed(String),
}

impl Outcome {
    pub fn is_proved(&self) -> bool {
        matches!(self, Self::Proved(_))
    }
}

/// A statement, with all that it cites, directly or not. The numbers are those of statements.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The worst of its own leaves.
    pub own: Outcome,
    /// Those that it rests on whose own proofs are not complete.
    pub unproved: Vec<usize>,
    /// The ASSUMEs and AXIOMs that it rests on.
    pub assumptions: Vec<usize>,
    /// The theorems of the built-in library that it rests on.
    pub trusted: Vec<usize>,
}

impl Standing {
    pub fn is_proved(&self) -> bool {
        self.own.is_proved() && self.unproved.is_empty()
    }
}
