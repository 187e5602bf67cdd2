//! Lets a model leave out successors, as partial-order reduction does, and sees to it that no step is put off for ever.

use alloc::vec::Vec;

use crate::seen::Seen;
use crate::{Fingerprint, Model, Successor};

/// Nothing is left out at each level that is a multiple of this. Otherwise one process that counts for ever would hide
/// what the others do.
const WHOLE_LEVEL: u64 = 256;

/// What a search has left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pruned {
    /// The states of which only some successors were taken.
    pub states: u64,
    pub successors: u64,
}

/// One thread's part in pruning.
#[derive(Default)]
pub(crate) struct Pruner {
    /// The fingerprint of some state that has been seen.
    pub known: Fingerprint,
    /// The rank at which the next level starts. Absent while nothing may be left out.
    pub level_end: Option<u64>,
    dropped: Vec<usize>,
    pub pruned: Pruned,
}

impl Pruner {
    /// Readies the pruners for the level that ends at rank `end`, and gives what the levels before have left out.
    pub fn start_level<'a>(pruners: impl Iterator<Item = &'a mut Pruner>, level: u64, end: u64) -> Pruned {
        pruners.fold(Pruned::default(), |sum, pruner| {
            pruner.level_end = Some(end).filter(|_| !level.is_multiple_of(WHOLE_LEVEL));
            Pruned { states: sum.states + pruner.pruned.states, successors: sum.successors + pruner.pruned.successors }
        })
    }

    pub fn prune<M: Model>(
        &mut self,
        model: &M,
        worker: &mut M::Worker,
        seen: &Seen,
        state: &[M::Word],
        successors: &mut [Successor],
    ) {
        let Some(end) = self.level_end else { return };
        // How much of the next level has been seen depends on the batches, so being in it counts as not being seen.
        let is_deeper =
            |fingerprint| seen.rank(fingerprint).is_ok_and(|rank| rank.is_none_or(|rank| u64::from(rank) >= end));
        self.dropped.clear();
        model.prune(worker, state, successors, &is_deeper, &mut self.dropped);
        self.pruned.states += u64::from(!self.dropped.is_empty());
        for &at in &self.dropped {
            self.pruned.successors += successors[at].ways;
            // It stays, as a duplicate that counts for nothing, since paths name successors by their place.
            successors[at] = Successor { fingerprint: self.known, ways: 0, ..successors[at] };
        }
    }
}
