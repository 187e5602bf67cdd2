//! Searches a graph for an infinite path that is fair and violates a property.
//!
//! On a path that repeats one cycle from its start, `[]f` and `<>f` are each true everywhere or nowhere, and which it
//! is depends only on the set of edges in the cycle. So the search has two halves. [`prefix`] follows paths from the
//! initial nodes and keeps track of what the formula still demands. [`components`] then looks in the plain graph for
//! a set of edges that meets such a demand, and [`cycle`] makes a short round trip of it. Fairness demands nothing of
//! a prefix, so it only ever concerns the second half.
//!
//! "Next" and "until" do not fit that scheme. A formula with them becomes an [`Automaton`], whose marks are asked of the
//! graph of its product with the system as fairness is.

mod automaton;
mod components;
mod condition;
mod cycle;
mod graph;
mod linear;
mod normal;
mod prefix;
mod question;
mod rows;
mod terms;

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_base::Stop;

pub use automaton::{Automaton, Move};
pub use graph::{Edge, Graph};
pub use linear::Ltl;
pub use question::Question;

/// A property of an infinite path of edges. An atom is a property of the path's first edge.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Formula {
    Const(bool),
    Atom(u32),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Always(Box<Formula>),
    Eventually(Box<Formula>),
}

/// An infinite path: after the last of `nodes`, it goes on with `nodes[loop_start]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    pub nodes: Vec<u32>,
    pub loop_start: usize,
}

/// Why a [`Question`] could not be prepared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The formulas nest too deeply, or their normal form is too big.
    TooLarge,
    Stopped(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// An edge of a path, which leads to the node of the next hop.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Hop {
    node: u32,
    label: u32,
}

/// Stands for a missing index.
const NONE: u32 = u32::MAX;
