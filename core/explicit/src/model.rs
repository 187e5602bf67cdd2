//! What the search needs to know about a system.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_base::Stop;

use crate::Counts;

/// A well-mixed hash of a state's content. Two states with one fingerprint are taken to be the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(pub u64, pub u64);

#[derive(Clone, Copy, Debug)]
pub struct Successor {
    pub fingerprint: Fingerprint,
    /// How many times the state was generated.
    pub ways: u64,
    /// A cut state is checked but not explored. Its fingerprint must differ from that of the same state uncut.
    pub cut: bool,
    /// Which action made it, for coverage.
    pub action: u32,
    pub changes: Changes,
}

/// The words in which a state may differ from its parent. Each bit stands for every sixteenth word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Changes(pub u16);

impl Changes {
    pub const ALL: Changes = Changes(u16::MAX);

    pub fn of(words: impl Iterator<Item = usize>) -> Changes {
        Changes(words.fold(0, |bits, word| bits | 1 << (word % 16)))
    }
}

/// States in the order in which they were generated. `words` holds them end to end.
#[derive(Debug)]
pub struct Successors<W> {
    pub list: Vec<Successor>,
    pub words: Vec<W>,
    /// If the model has atoms, which are true of each step, in [`label_words`] words apiece. After the labels of one
    /// state's successors comes that of its stuttering step.
    pub labels: Vec<u64>,
}

pub fn label_words(atoms: usize) -> usize {
    atoms.div_ceil(64).max(1)
}

impl<W> Default for Successors<W> {
    fn default() -> Self {
        Self { list: Vec::new(), words: Vec::new(), labels: Vec::new() }
    }
}

impl<W: Copy> Successors<W> {
    #[inline]
    pub fn push(&mut self, successor: Successor, state: &[W]) {
        self.list.push(successor);
        append(&mut self.words, state);
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.words.clear();
        self.labels.clear();
    }
}

/// States are short, and calling `memcpy` costs more than copying them, above all on WebAssembly.
#[inline(always)]
pub(crate) fn append<W: Copy>(words: &mut Vec<W>, state: &[W]) {
    let (fours, rest) = state.as_chunks::<4>();
    fours.iter().for_each(|four| words.extend_from_slice(four));
    rest.iter().for_each(|&word| words.push(word));
}

/// Takes the initial states, one at a time.
pub type Sink<'a, W> = dyn FnMut(Successor, &[W]) -> ControlFlow<()> + 'a;

/// A transition system whose states are a fixed number of words.
///
/// A word may refer to memory that a worker owns. Such a state is *temporary* when [`Model::expand`] makes it, and valid
/// on that worker until [`Model::release`]. [`Model::keep`] makes it *lasting*: valid on every worker until the end of a
/// compaction in which it was not kept again. Results must not depend on which worker computes them.
pub trait Model: Sync {
    type Word: Copy + Send + Sync;
    /// Everything that one thread changes while it works.
    type Worker: Send;
    /// Whatever ends a search early: a violation, an error or a limit.
    type Fault: From<Stop> + Send;

    /// The number of words in a state, at least one.
    fn width(&self) -> usize;

    fn worker(&self) -> Self::Worker;

    /// A worker that computes states again, to trace them, and so must not repeat their side effects.
    fn replayer(&self) -> Self::Worker {
        self.worker()
    }

    /// If steps are labelled for temporal questions, the number of atoms.
    fn atoms(&self) -> Option<usize> {
        None
    }

    /// Says that the worker's next states, to expand or to check, lie at this depth, counted from 1.
    fn locate(&self, _worker: &mut Self::Worker, _level: u64, _counts: &Counts) {}

    /// Gives each initial state to `sink`, already lasting.
    fn initial(&self, worker: &mut Self::Worker, sink: &mut Sink<Self::Word>) -> Result<(), Self::Fault>;

    /// If workers can share the initial states, the most that grow from one seed.
    fn ways_per_seed(&self) -> Option<usize> {
        None
    }

    /// Gives each seed to `sink`, already lasting. Sprouting them in order gives what [`Model::initial`] gives.
    fn sow(&self, worker: &mut Self::Worker, sink: &mut Sink<Self::Word>) -> Result<(), Self::Fault> {
        let _ = (worker, sink);
        Ok(())
    }

    /// Gives each initial state that grows from `seed` to `sink`, already lasting.
    fn sprout(
        &self,
        worker: &mut Self::Worker,
        seed: &[Self::Word],
        sink: &mut Sink<Self::Word>,
    ) -> Result<(), Self::Fault> {
        let _ = (worker, seed, sink);
        Ok(())
    }

    /// Appends the successors of a lasting state. Those appended before a fault still count.
    fn expand(
        &self,
        worker: &mut Self::Worker,
        state: &[Self::Word],
        out: &mut Successors<Self::Word>,
    ) -> Result<(), Self::Fault>;

    /// Whether a search should ask [`Model::prune`] about each state.
    fn prunes(&self) -> bool {
        false
    }

    /// Lists the places of those successors of a state that the search may leave out. Of the others, one at least must be
    /// `is_deeper`: in neither the state's own level nor an earlier one.
    fn prune(
        &self,
        worker: &mut Self::Worker,
        state: &[Self::Word],
        successors: &[Successor],
        is_deeper: &dyn Fn(Fingerprint) -> bool,
        dropped: &mut Vec<usize>,
    ) {
        let _ = (worker, state, successors, is_deeper, dropped);
    }

    /// Whether a new state belongs to the model, or is cut off.
    fn admits(&self, worker: &mut Self::Worker, state: &[Self::Word]) -> Result<bool, Self::Fault>;

    /// Checks the properties of a new state. An initial state has no `changes`; any other's parent has passed.
    fn check(
        &self,
        worker: &mut Self::Worker,
        state: &[Self::Word],
        changes: Option<Changes>,
    ) -> Result<(), Self::Fault>;

    fn keep(&self, _worker: &mut Self::Worker, _state: &mut [Self::Word]) -> Result<(), Self::Fault> {
        Ok(())
    }

    /// Whether the worker's temporary memory has grown enough to be worth releasing.
    fn crowded(&self, _worker: &Self::Worker) -> bool {
        false
    }

    fn release(&self, _worker: &mut Self::Worker) {}

    /// Starts a compaction, if one is due or `forced`. The search then keeps every state that it still needs, and ends it.
    fn start_compaction(&self, _workers: &mut [&mut Self::Worker], _forced: bool) -> bool {
        false
    }

    fn end_compaction(&self, _workers: &mut [&mut Self::Worker]) {}
}
