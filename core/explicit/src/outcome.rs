//! What a search or a simulation is asked, and what it answers.

use core::ops::ControlFlow::{self, Break, Continue};

use ravel_base::Stop;

use crate::{Cycle, Path};

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub workers: usize,
    /// Whether a state without successors ends the search.
    pub deadlock: bool,
    pub max_states: Option<u64>,
    /// For a model whose results depend on the order of its evaluations: one worker, and one state at a time.
    pub in_order: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub distinct: u64,
    pub generated: u64,
    pub depth: u64,
    pub queued: u64,
    /// Distinct states that were checked but not explored.
    pub cut: u64,
    /// Distinct initial states.
    pub initial: u64,
    /// The random walks that a simulation has finished.
    pub walks: u64,
}

#[derive(Debug)]
pub enum Outcome<F> {
    Complete,
    Deadlock(Path),
    /// Checking or expanding the last state of the path failed. If the path is empty, making the initial states did.
    Failed(F, Path),
    /// Absent if the cycle's states could not be computed again.
    Cycle(Option<Cycle>),
    Stopped(Stop),
}

pub(crate) fn stopped<T, F>(result: Result<T, Stop>) -> ControlFlow<Outcome<F>, T> {
    result.map_or_else(|stop| Break(Outcome::Stopped(stop)), Continue)
}
