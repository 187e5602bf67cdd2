//! Proofs that no reachable marking satisfies a predicate, the target. These are data: the state equation's solver
//! makes them, and the checker of certificates reads them.
//!
//! A proof supposes a run that ends in the target. Its lemmas are about that run, and the last is a contradiction.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::{Predicate, Sum};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refutation {
    /// What [`Quantity::Sum`] refers to.
    pub sums: Vec<Sum>,
    pub lemmas: Vec<Lemma>,
}

/// An integer that the run determines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    /// The tokens in a place at the end.
    Place(u32),
    /// How often a transition fires.
    Firings(u32),
    /// The value of a sum at the end.
    Sum(u32),
    /// 1 if this junction among the target's [`Predicate::parts`] holds at the end, and else 0.
    Part(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost(Quantity, i64),
    AtLeast(Quantity, i64),
}

/// One of the cases holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lemma {
    pub cases: Vec<Bound>,
    pub reason: Reason,
}

/// Why it cannot be that all cases of a lemma fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The target holds.
    Target,
    /// If the first part, a conjunction, holds, so does the second, which is one of its own.
    Conjunct(u32, u32),
    /// If this part, a disjunction, holds, so does one of its own.
    Disjunction(u32),
    /// Farkas multipliers: by the state equation, this combination cannot be as small as the bounds make it.
    Linear(Vec<(Quantity, i64)>),
    /// The places of this quantity are a trap that starts with a token, so they keep one.
    Trap(Quantity),
    /// The transition needs more tokens than one of these places starts with. So if it fires, then so does one that
    /// adds to one of them and has no such need.
    Siphon(u32, Vec<u32>),
    /// Each of these earlier lemmas in turn has one case left, and the last has none.
    Chain(Vec<u32>),
}

impl Predicate {
    /// The predicate and all that is in it, breadth first, each with the positions of its own parts.
    pub fn parts(&self) -> Vec<(&Predicate, Range<usize>)> {
        let mut parts = vec![(self, 0..0)];
        let mut next = 0;
        while let Some(&(part, _)) = parts.get(next) {
            if let Predicate::And(own) | Predicate::Or(own) = part {
                parts[next].1 = parts.len()..parts.len() + own.len();
                parts.extend(own.iter().map(|part| (part, 0..0)));
            }
            next += 1;
        }
        parts
    }
}
