//! What the engines have in common.

use ravel_base::{Meter, Stop};
use ravel_circuit::{Aig, Invariant, Witness};

#[derive(Clone, Debug)]
pub enum Answer {
    Violated(Witness),
    /// With an invariant, if the proof has that form.
    Holds(Option<Invariant>),
}

/// A search for a run that ends in a bad literal. Its system may have constraints, and each reset is constant or absent.
pub trait Engine: Send {
    fn name(&self) -> &'static str;

    /// No run of this many steps or fewer is bad.
    fn depth(&self) -> usize;

    /// About how much memory it holds. The portfolio counts that against the meter after each turn.
    fn bytes(&self) -> usize;

    /// Works for about `ticks`, each as long as propagating a literal takes, and gives `None` if it has paused.
    /// It is not called again after an answer or an error.
    fn run(&mut self, ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop>;
}

/// About how much memory a graph holds, with its hash table.
pub(crate) fn graph_bytes(aig: &Aig) -> usize {
    aig.nodes().len().saturating_mul(40)
}

/// Takes `work` from `ticks`, down to zero.
pub(crate) fn spend(ticks: &mut u64, work: usize) {
    *ticks = ticks.saturating_sub(work as u64);
}
