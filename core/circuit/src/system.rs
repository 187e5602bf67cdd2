//! What every front end lowers to, and what the engines answer.

use alloc::vec::Vec;

use crate::{Aig, Lit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latch {
    pub current: Lit,
    pub next: Lit,
    /// Its value in the first step, which may read inputs and latches, without a cycle. Absent if it starts free.
    pub reset: Option<Lit>,
}

/// Each leaf of the graph is one input or one latch.
#[derive(Clone, Debug, Default)]
pub struct System {
    pub aig: Aig,
    pub inputs: Vec<Lit>,
    pub latches: Vec<Latch>,
    /// They are true in every step of a run, the last one included.
    pub constraints: Vec<Lit>,
}

/// What must not happen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    /// A run at whose last step this is true.
    Bad(Lit),
    /// An endless run on which each of these is true again and again.
    Justice(Vec<Lit>),
}

/// A run of a system.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Witness {
    /// The first value of each latch.
    pub initial: Vec<bool>,
    /// For each step, the value of each input.
    pub inputs: Vec<Vec<bool>>,
    /// For a lasso, the step whose state follows the last one.
    pub loop_start: Option<usize>,
}

/// A circuit that shows a bad literal to be unreachable. With the constraints true in each step that is mentioned:
/// it is true in the first step, it is true after any step in which it is true, and it excludes the bad literal.
#[derive(Clone, Debug, Default)]
pub struct Invariant {
    pub aig: Aig,
    /// Each leaf of `aig` in order, as the input or latch of the system that it stands for.
    pub leaves: Vec<Lit>,
    pub holds: Lit,
}
