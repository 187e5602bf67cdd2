//! Depth-first searches for what a breadth-first one reaches too late: a cycle far away, or the one path that a formula
//! of CTL needs. They move a single state to and fro, so a state costs the same however large it is.

mod branching;
mod lasso;
mod numbers;

use ravel_base::Stop;

use crate::Fingerprint;
pub use branching::BranchingSearch;
pub use lasso::{LassoSearch, Sighting};

/// A state that moves. A search expects it at the initial state, and where the search left it from then on.
pub trait Cursor {
    fn fingerprint(&self) -> Fingerprint;

    /// The first step that is possible here, or the one after `last`, in an order that is the same on each visit.
    fn step_after(&self, last: Option<u32>) -> Option<u32>;

    /// The fingerprint of the state that a step leads to.
    fn peek(&self, step: u32) -> Fingerprint;

    fn take(&mut self, step: u32) -> Result<(), Stop>;

    /// Takes back the last step, which was this one.
    fn undo(&mut self, step: u32);

    fn holds(&self, atom: u32) -> bool;
}

/// Where a search cuts itself short. It then gives only answers that do not rest on what it left out.
#[derive(Clone, Copy, Debug)]
pub struct Horizon {
    /// The most steps on a path.
    pub depth: usize,
    /// The most states that are visited for one temporal operator of CTL in one state.
    pub states: usize,
}

impl Horizon {
    pub const NONE: Horizon = Horizon { depth: usize::MAX, states: usize::MAX };
}

/// Stands for no step.
const NO_STEP: u32 = u32::MAX;

fn step_after(cursor: &impl Cursor, last: u32) -> Option<u32> {
    cursor.step_after((last != NO_STEP).then_some(last))
}
