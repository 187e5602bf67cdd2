//! The first phase of a batch: successors, less those that are plainly duplicates.
//!
//! Most successors are duplicates. They cost one probe, and only the others are copied to lasting memory.

use alloc::vec;
use alloc::vec::Vec;

use crate::model::append;
use crate::path::Link;
use crate::prune::Pruner;
use crate::record::Steps;
use crate::seen::Seen;
use crate::{Changes, Fingerprint, Model, Successor, Successors};

/// Successors are looked up this many at a time, so that their cache misses overlap.
const GROUP: usize = 192;
const RECENT: usize = 1 << 14;

/// A state that may be new.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub link: Link,
    pub cut: bool,
    pub action: u32,
    pub changes: Changes,
    /// How many states its task had generated when it appeared, itself included.
    pub generated: u64,
}

pub(crate) enum Ending<F> {
    Fault { fault: F, parent: u32 },
    Deadlock { parent: u32 },
}

/// What one task found, in the order of generation.
pub(crate) struct Harvest<M: Model> {
    pub candidates: Vec<Candidate>,
    pub fingerprints: Vec<Fingerprint>,
    pub words: Vec<M::Word>,
    pub generated: u64,
    pub steps: Steps,
    pub ending: Option<Ending<M::Fault>>,
}

impl<M: Model> Default for Harvest<M> {
    fn default() -> Self {
        Self {
            candidates: Vec::new(),
            fingerprints: Vec::new(),
            words: Vec::new(),
            generated: 0,
            steps: Steps::default(),
            ending: None,
        }
    }
}

/// One thread's tools. Aligned so that two threads never write to one cache line.
#[repr(align(128))]
pub(crate) struct Hand<M: Model> {
    pub worker: M::Worker,
    pub pruner: Option<Pruner>,
    out: Successors<M::Word>,
    /// For each parent in `out`, where its successors end.
    ends: Vec<u32>,
    fingerprints: Vec<Fingerprint>,
    places: Vec<u32>,
    /// Fingerprints that this thread met lately. It takes parents in ascending order, so a repeat never wins.
    recent: Vec<[u64; 2]>,
}

impl<M: Model> Hand<M> {
    pub fn new(model: &M) -> Self {
        let (out, recent) = (Successors::default(), vec![[0; 2]; RECENT]);
        Self {
            worker: model.worker(),
            pruner: model.prunes().then(Pruner::default),
            out,
            ends: Vec::new(),
            fingerprints: Vec::new(),
            places: Vec::new(),
            recent,
        }
    }

    /// For when the table of seen states has been emptied, and must be told again of each state that is met.
    #[cfg(feature = "disk")]
    pub fn forget(&mut self) {
        self.recent.fill([0; 2]);
    }

    /// Expands `states`, of which the first has rank `first`.
    pub fn expand(&mut self, model: &M, seen: &Seen, states: &[M::Word], first: u32, deadlock: bool) -> Harvest<M> {
        let mut harvest = Harvest::default();
        let count = states.len() / model.width();
        for (at, state) in states.chunks_exact(model.width()).enumerate() {
            let (parent, before) = (first + at as u32, self.out.list.len());
            let result = model.expand(&mut self.worker, state, &mut self.out);
            if let (Some(pruner), Ok(())) = (&mut self.pruner, &result) {
                pruner.prune(model, &mut self.worker, seen, state, &mut self.out.list[before..]);
            }
            self.ends.push(self.out.list.len() as u32);
            harvest.ending = match result {
                Err(fault) => Some(Ending::Fault { fault, parent }),
                Ok(()) => (deadlock && self.out.list.len() == before).then_some(Ending::Deadlock { parent }),
            };
            let last = harvest.ending.is_some() || at + 1 == count;
            if last || self.out.list.len() >= GROUP || model.crowded(&self.worker) {
                self.gather(model, seen, parent + 1 - self.ends.len() as u32, &mut harvest);
                self.out.clear();
                self.ends.clear();
                model.release(&mut self.worker);
            }
            if harvest.ending.is_some() {
                break;
            }
        }
        harvest
    }

    fn gather(&mut self, model: &M, seen: &Seen, first: u32, harvest: &mut Harvest<M>) {
        let list = &self.out.list;
        if !self.out.labels.is_empty() && harvest.ending.is_none() {
            harvest.steps.add(&self.out, &self.ends);
        }
        self.fingerprints.clear();
        self.fingerprints.extend(list.iter().map(|successor| successor.fingerprint));
        self.places.resize(list.len(), 0);
        let mut count = 0;
        for (place, &Successor { fingerprint, changes, cut, .. }) in list.iter().enumerate() {
            // A step that changes nothing leads to its parent, which has been seen.
            let moves = changes != Changes(0) || cut;
            let key = [fingerprint.0 | 1, fingerprint.1];
            let old = core::mem::replace(&mut self.recent[fingerprint.1 as usize % RECENT], key);
            self.places[count] = place as u32;
            count += usize::from(moves & ((old[0] ^ key[0]) | (old[1] ^ key[1]) != 0));
        }
        self.places.truncate(count);
        seen.sift(&self.fingerprints, &mut self.places);

        let width = model.width();
        let (mut counted, mut parent) = (0, 0);
        let ways = |range: core::ops::Range<usize>| list[range].iter().map(|successor| successor.ways).sum::<u64>();
        for &place in &self.places {
            while self.ends[parent] <= place {
                parent += 1;
            }
            let choice = place - parent.checked_sub(1).map_or(0, |before| self.ends[before]);
            let (link, place) = (Link { parent: first + parent as u32, choice }, place as usize);
            harvest.generated += ways(counted..place);
            counted = place;
            let state = &mut self.out.words[place * width..][..width];
            if let Err(fault) = model.keep(&mut self.worker, state) {
                harvest.ending = Some(Ending::Fault { fault, parent: link.parent });
                return;
            }
            append(&mut harvest.words, state);
            harvest.fingerprints.push(list[place].fingerprint);
            harvest.candidates.push(Candidate {
                link,
                cut: list[place].cut,
                action: list[place].action,
                changes: list[place].changes,
                generated: harvest.generated + 1,
            });
        }
        harvest.generated += ways(counted..list.len());
    }
}
