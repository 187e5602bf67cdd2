//! Searches that outgrow memory, outlast a crash or span several processes. The outcome is still that of one worker.
//!
//! As memory fills, a search takes two steps. First it is *shelved*: the frontier, the links and the graph's edges go to
//! disk, and with the frontier go the values of its states. Then the seen set spills too, and batches are *deferred*
//! until one pass over the disk has told which of their candidates are new.

mod checkpoint;
mod cluster;
mod defer;
mod manifest;
mod portions;
mod shelve;

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use ravel_base::Stop;

use self::cluster::Cluster;
use self::defer::Spool;
use self::portions::{Portions, Yield, most_in_batch};
use self::shelve::Shelved;
use super::{Flow, Search, Share, fingerprints};
use crate::disk::bytes::Garbled;
use crate::disk::shelf::Shelf;
use crate::disk::{Disk, Mishap};
use crate::expand::Harvest;
use crate::outcome::stopped;
use crate::{Model, Outcome};

/// The hundredths of the memory limit at which a search is shelved. Values count twice, since a compaction copies them.
const SHELVE_AT: usize = 90;
/// At which the seen set spills. The rest is for values and for batches.
const SPILL_AT: usize = 75;

/// Fewer states than this are found again sooner than they are saved.
const FEWEST_SAVED: u64 = 1 << 16;

/// A model whose states can leave the process.
pub trait Portable: Model {
    /// Appends lasting states, as bytes that depend on nothing but the model.
    fn pack(&self, states: &[Self::Word], out: &mut Vec<u8>);

    /// Appends the states that [`Portable::pack`] wrote, lasting.
    fn unpack(
        &self,
        worker: &mut Self::Worker,
        bytes: &[u8],
        out: &mut Vec<Self::Word>,
    ) -> Result<Result<(), Garbled>, Stop>;

    /// What the worker has counted, as numbers that add up over workers.
    fn tallies(&self, worker: &Self::Worker) -> Vec<u64>;

    fn set_tallies(&self, worker: &mut Self::Worker, tallies: &[u64]);
}

/// What is searched, as named parts such as files and options.
pub trait Identity: Send + Sync {
    fn parts(&self) -> Vec<(String, String)>;

    /// The name of a part in which another run differs from this one.
    fn difference(&self, other: &[(String, String)]) -> Option<String>;
}

/// The processes of a cluster. All of them make the same calls, in the same order.
pub trait Peers: Send {
    fn index(&self) -> usize;

    fn count(&self) -> usize;

    /// Sends each process its message, this one included, and gives what each has sent here. An error says who is lost.
    fn exchange(&mut self, messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String>;
}

pub struct Storage {
    pub disk: Arc<dyn Disk>,
    pub identity: Arc<dyn Identity>,
    pub peers: Option<Box<dyn Peers>>,
    /// Whether to go on from the disk's checkpoint.
    pub resume: bool,
    /// Whether there are checkpoints at all, and whether there is to be one even before the first state.
    pub checkpoints: bool,
    pub from_the_start: bool,
}

/// What the shell would like to happen after the present batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wish {
    #[default]
    Nothing,
    Checkpoint,
    /// A checkpoint, and then the end.
    Leave,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub disk: u64,
    pub disk_peak: u64,
    /// How many distinct states the last checkpoint has, and the one that the search went on from.
    pub saved: Option<u64>,
    pub resumed: Option<u64>,
    pub processes: usize,
    /// The bytes that this process has sent to others.
    pub sent: u64,
}

type Unpack<M> =
    fn(&M, &mut <M as Model>::Worker, &[u8], &mut Vec<<M as Model>::Word>) -> Result<Result<(), Garbled>, Stop>;

/// The methods of [`Portable`], which not every model of a search has.
struct Packer<M: Model> {
    pack: fn(&M, &[M::Word], &mut Vec<u8>),
    unpack: Unpack<M>,
    tallies: fn(&M, &M::Worker) -> Vec<u64>,
    set_tallies: fn(&M, &mut M::Worker, &[u64]),
}

pub(super) struct Heavy<M: Model> {
    packer: Packer<M>,
    shelf: Arc<Shelf>,
    identity: Arc<dyn Identity>,
    checkpoints: bool,
    wish: Wish,
    usage: Usage,
    /// The last checkpoint's number, and the files that it needs.
    generation: Option<u64>,
    kept: BTreeSet<String>,
    /// Whether that checkpoint has no state left to explore.
    is_saved_whole: bool,
    shelved: Option<Shelved<M::Word>>,
    spool: Spool<M>,
    portions: Portions,
    /// The size of the seen set's table, once that has spilled.
    table_bytes: usize,
    cluster: Option<Cluster>,
}

/// What has to be done between two batches. In a cluster it is done if any process needs it.
#[derive(Clone, Copy, Default)]
struct Needs {
    wish: Wish,
    /// The table of seen states has no more room.
    room: bool,
    /// A deferred batch has ended the search, unless an earlier one has.
    verdict: bool,
    /// How many states a batch may have. A cluster takes the least.
    batch: usize,
}

impl<M: Model<Word: 'static>> Search<M> {
    /// Lets the search use a disk and peers. Call it before the first `run`.
    pub fn attach(&mut self, model: &M, storage: Storage) -> Result<(), Stop>
    where
        M: Portable,
    {
        let Storage { disk, identity, peers, resume, checkpoints, from_the_start } = storage;
        self.heavy = Some(Heavy {
            packer: Packer { pack: M::pack, unpack: M::unpack, tallies: M::tallies, set_tallies: M::set_tallies },
            shelf: Shelf::new(disk),
            identity,
            checkpoints,
            wish: Wish::Nothing,
            usage: Usage { processes: peers.as_ref().map_or(1, |peers| peers.count()), ..Usage::default() },
            generation: None,
            kept: BTreeSet::new(),
            is_saved_whole: false,
            // A cluster fixes the blocks of a whole level ahead, so it cannot start small.
            portions: Portions::new(if peers.is_some() { most_in_batch(self.meter.memory_limit()) } else { 4 }),
            shelved: None,
            spool: Spool::default(),
            table_bytes: 0,
            cluster: peers.map(Cluster::new),
        });
        self.begin(model, resume, from_the_start)
    }

    pub fn wish(&mut self, wish: Wish) {
        self.heavy.iter_mut().for_each(|heavy| heavy.wish = heavy.wish.max(wish));
    }

    pub fn usage(&self) -> Option<Usage> {
        self.heavy.as_ref().map(|heavy| Usage { disk: heavy.shelf.disk.bytes_used(), ..heavy.usage })
    }

    /// Why the search has stopped with [`Stop::Outside`].
    pub fn mishap(&self) -> Option<&Mishap> {
        self.heavy.as_ref()?.shelf.mishap()
    }

    /// Once the search is over: leaves its peers, and removes its files, but for those of the last checkpoint if that is to be kept.
    pub fn close(&mut self, keep_checkpoint: bool) {
        let Some(heavy) = &mut self.heavy else { return };
        if !keep_checkpoint {
            (heavy.kept, heavy.usage.saved) = (BTreeSet::new(), None);
        }
        (heavy.shelved, heavy.spool, heavy.cluster, self.seen.spilled.runs) =
            (None, Spool::default(), None, Vec::new());
        self.record.iter_mut().for_each(|record| record.graph.older = None);
        // The verdict stands, whatever is left behind.
        let _ = self.sweep();
    }

    fn heavy(&mut self) -> &mut Heavy<M> {
        self.heavy.as_mut().expect("only a search with a disk comes here")
    }

    /// The names of the files that hold the search as it is now.
    fn files(&self) -> impl Iterator<Item = &str> {
        let shelved = self.heavy.iter().flat_map(|heavy| &heavy.shelved);
        let tapes = shelved.flat_map(|shelved| shelved.queue.tapes().chain([&shelved.links.tape]));
        let edges = self.record.iter().flat_map(|record| &record.graph.older).map(|edges| &edges.tape);
        tapes.chain(edges).chain(self.seen.spilled.runs.iter().map(|run| &run.tape)).map(|tape| &*tape.name)
    }

    fn sweep(&mut self) -> Result<(), Stop> {
        let Some(heavy) = &self.heavy else { return Ok(()) };
        let peak = heavy.usage.disk_peak.max(heavy.shelf.disk.bytes_used());
        heavy
            .shelf
            .sweep(&self.files().chain(heavy.spool.file()).chain(heavy.kept.iter().map(|name| &**name)).collect())?;
        self.heavy().usage.disk_peak = peak;
        Ok(())
    }

    fn is_above(&self, hundredths: usize) -> bool {
        self.meter.bytes_used() > self.meter.memory_limit() / 100 * hundredths
    }

    /// Does what is due between two batches.
    pub(super) fn attend(&mut self, model: &M) -> Flow<M> {
        let Some(heavy) = &self.heavy else { return Continue(()) };
        let (used, limit) = (self.meter.bytes_used(), self.meter.memory_limit());
        let is_short =
            || self.is_above(SPILL_AT) || (2 * used).saturating_sub(self.seen.bytes()) > limit / 100 * SHELVE_AT;
        if heavy.cluster.is_some() || used > limit / 3 && is_short() {
            self.shelve(model)?;
        }
        stopped(self.put_away(model, false))?;
        // Where something else takes the memory, emptying a small table over and over would not help.
        let room = match self.seen.spilled.is_partial {
            true => self.seen.is_full(),
            false => self.is_above(SPILL_AT) && self.seen.bytes() > limit / 16,
        };
        let heavy = self.heavy();
        let needs = Needs {
            wish: core::mem::take(&mut heavy.wish),
            room,
            verdict: heavy.spool.has_ending(),
            batch: heavy.portions.batch,
        };
        let Needs { mut wish, room, verdict, .. } = stopped(self.agree(needs))?;
        let between_levels = self.counts.distinct - self.counts.queued == self.level_end;
        if between_levels || room || verdict || wish != Wish::Nothing {
            self.catch_up(model)?;
        }
        if self.counts.queued == 0 && (wish != Wish::Leave || self.record.is_none()) {
            return stopped(self.end_exploring(model));
        } else if room {
            stopped(self.make_room())?;
        }
        // So a full disk loses about a third of the work. Batches that are deferred have to be caught up with first.
        let is_only_shelved = self.is_tight() && !self.seen.spilled.is_partial;
        let (distinct, heavy) = (self.counts.distinct, self.heavy());
        let is_settled = is_only_shelved && heavy.cluster.is_none() && distinct > FEWEST_SAVED;
        if (room || is_settled) && distinct / 3 * 2 > heavy.usage.saved.unwrap_or(0) {
            wish = wish.max(Wish::Checkpoint);
        }
        if wish != Wish::Nothing && heavy.checkpoints {
            stopped(self.checkpoint(model))?;
        }
        if wish == Wish::Leave { Break(Outcome::Stopped(Stop::Cancelled)) } else { Continue(()) }
    }

    fn end_exploring(&mut self, model: &M) -> Result<(), Stop> {
        let (has_much_left, heavy) = (self.record.is_some() && self.counts.distinct > FEWEST_SAVED, self.heavy());
        if heavy.cluster.is_some() {
            // A process may have read further files since they met.
            self.meet(false, &[])?;
            self.pool_tallies(model)
        } else if has_much_left && heavy.generation.is_some() && !heavy.is_saved_whole {
            // The search for cycles cannot be saved once it has begun.
            self.checkpoint(model)
        } else {
            Ok(())
        }
    }

    /// Between two levels, moves all that it can to disk. Tells whether there is one.
    pub(super) fn vacate_memory(&mut self, model: &M) -> ControlFlow<Outcome<M::Fault>, bool> {
        if self.heavy.is_none() {
            return Continue(false);
        }
        self.shelve(model)?;
        // The table gets its room again with the next batch.
        stopped(self.put_away(model, true).and_then(|()| self.spill(0)))?;
        Continue(true)
    }

    /// Gives the seen set's table what the rest can spare.
    fn make_room(&mut self) -> Result<(), Stop> {
        let (limit, others) = (self.meter.memory_limit(), self.meter.bytes_used().saturating_sub(self.seen.bytes()));
        let first = (limit / 100 * SPILL_AT).saturating_sub(others.max(limit / 8)).max(limit / 16);
        let bytes = &mut self.heavy().table_bytes;
        *bytes = if *bytes == 0 || first < *bytes / 4 * 3 { first } else { *bytes };
        let bytes = *bytes;
        self.spill(bytes)
    }

    fn spill(&mut self, table_bytes: usize) -> Result<(), Stop> {
        self.save_seen()?;
        self.hands.iter_mut().for_each(|hand| hand.forget());
        self.seen.vacate(table_bytes)?;
        self.sweep()
    }

    fn save_seen(&mut self) -> Result<(), Stop> {
        let (shelf, ranked) = (self.heavy().shelf.clone(), self.is_ranked());
        self.seen.save(&shelf, ranked, self.counts.distinct)
    }

    /// Decides on the next batch, and sees to it that its states are in memory.
    pub(super) fn make_ready(&mut self, model: &M, whole: Share) -> ControlFlow<Outcome<M::Fault>, Share> {
        let left = self.level_end - whole.rank;
        let Some(heavy) = &mut self.heavy else { return Continue(whole) };
        let share = match &mut heavy.cluster {
            Some(cluster) => cluster.share(self.level, whole.rank, left),
            None => Share::whole(whole.rank, whole.count.min(heavy.portions.batch)),
        };
        if self.seen.spilled.is_partial && self.seen.bytes() < heavy.table_bytes / 2 && heavy.spool.file().is_none() {
            stopped(self.make_room())?;
        }
        self.heavy().portions.before = self.meter.bytes_used();
        if !stopped(self.fetch(model, share.count))? {
            return Break(Outcome::Stopped(self.heavy().shelf.damaged("", "lacks some states of the queue")));
        }
        Continue(share)
    }

    /// Takes over the rest of a batch, unless the table alone can tell which states are new.
    pub(super) fn divert(
        &mut self,
        model: &M,
        harvests: Vec<Harvest<M>>,
        share: Share,
    ) -> ControlFlow<Outcome<M::Fault>, Option<Vec<Harvest<M>>>> {
        let (is_partial, workers) = (self.seen.spilled.is_partial, self.hands.len());
        let Some(heavy) = &mut self.heavy else { return Continue(Some(harvests)) };
        let candidates = harvests.iter().map(|harvest| harvest.candidates.len()).sum();
        let found =
            Yield { states: share.count, candidates, bytes_per_state: model.width() * size_of::<M::Word>(), workers };
        heavy.portions.learn(found, self.meter.bytes_used(), self.meter.memory_limit());
        if heavy.cluster.is_none() && !is_partial {
            return Continue(Some(harvests));
        }
        self.counts.queued -= share.all as u64;
        // The last batch of a level would be caught up with at once.
        let ends_level = self.counts.distinct - self.counts.queued == self.level_end;
        let is_deferred = is_partial && (heavy.spool.file().is_some() || !ends_level);
        let new = stopped(self.ask_owners(&fingerprints(&harvests), |seen, all| {
            if !is_partial {
                return seen.insert(all, workers);
            }
            let mut new = seen.insert_pending(all, workers)?;
            if !is_deferred && seen.resolve(workers)? {
                new.iter_mut().zip(seen.are_fresh(all)).for_each(|(new, is_fresh)| *new &= is_fresh);
            }
            Ok(new)
        }))?;
        if is_deferred {
            stopped(self.defer(model, harvests, &new, share))?
        } else {
            self.complete(model, harvests, &new, share)?
        }
        Continue(None)
    }

    /// The third phase, for a batch that was diverted.
    fn complete(&mut self, model: &M, harvests: Vec<Harvest<M>>, new: &[bool], share: Share) -> Flow<M> {
        let checked = self.inspect(model, &harvests, new);
        match self.heavy().cluster {
            Some(_) => self.conclude_together(model, harvests, checked, share),
            None => self.conclude(harvests, checked),
        }
    }
}
