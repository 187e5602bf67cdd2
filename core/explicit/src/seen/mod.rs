//! The seen set in memory: sharded, open-addressed tables of fingerprints.
//!
//! While workers expand states the tables are only read, and while they insert each shard has one owner: no locks.

#[cfg(feature = "disk")]
mod spilled;

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use crate::blocks::Block;
use crate::{Fingerprint, team};

pub const NO_RANK: u32 = u32::MAX;
/// In place of a rank, once some states are on disk: whether the entry is among those, or is new. All ranks are lower.
#[cfg(feature = "disk")]
const OLD: u32 = u32::MAX - 1;
pub const FRESH: u32 = u32::MAX - 2;

const SHARD_BITS: u32 = 6;
pub const SHARDS: usize = 1 << SHARD_BITS;
/// How many bits of a fingerprint are kept.
pub const BITS: u32 = 95 + SHARD_BITS;
/// Below this many insertions, waking a second thread costs more than it saves.
const WORTH_SHARING: usize = 512;
/// From this many entries on, memory matters more than the last bit of speed: a shard gets fuller, and grows by less.
const THRIFTY_FROM: usize = 1 << 16;

/// 95 bits of a fingerprint. The lowest bit of `first` is set in every entry that is in use.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(4))]
pub struct Entry {
    pub first: u64,
    pub second: u32,
}

impl Entry {
    fn of(fingerprint: Fingerprint) -> Self {
        Entry { first: fingerprint.0 | 1, second: fingerprint.1 as u32 }
    }
}

fn shard_of(fingerprint: Fingerprint) -> usize {
    (fingerprint.1 >> (64 - SHARD_BITS)) as usize
}

struct Shard {
    entries: Block<Entry>,
    /// For each entry, its rank if it has one. Only a search that records its graph needs them.
    ranks: Option<Block<u32>>,
    len: usize,
}

impl Shard {
    fn new(meter: &Arc<Meter>, capacity: usize) -> Result<Self, Stop> {
        let mut entries = Block::new(meter, capacity)?;
        entries.items.resize(capacity, Entry::default());
        Ok(Shard { entries, ranks: None, len: 0 })
    }

    /// Homes rise with the entry's value, so growing reads and writes both tables from front to back.
    #[inline]
    fn home(&self, entry: Entry) -> usize {
        (((entry.first >> 32) * self.entries.items.len() as u64) >> 32) as usize
    }

    /// Where the entry is, or else where it belongs.
    #[inline]
    fn find(&self, entry: Entry) -> Result<usize, usize> {
        let entries = &self.entries.items;
        let mut at = self.home(entry);
        loop {
            match entries.get(at) {
                Some(&held) if held == entry => return Ok(at),
                Some(held) if held.first == 0 => return Err(at),
                Some(_) => at += 1,
                None => at = 0,
            }
        }
    }

    #[inline]
    fn insert(&mut self, entry: Entry) -> bool {
        let Err(at) = self.find(entry) else { return false };
        self.entries.items[at] = entry;
        self.len += 1;
        true
    }

    fn set_rank(&mut self, meter: &Arc<Meter>, entry: Entry, rank: u32) -> Result<(), Stop> {
        if self.ranks.is_none() {
            let capacity = self.entries.items.len();
            self.ranks.insert(Block::new(meter, capacity)?).items.resize(capacity, NO_RANK);
        }
        if let (Ok(at), Some(ranks)) = (self.find(entry), &mut self.ranks) {
            ranks.items[at] = rank;
        }
        Ok(())
    }

    fn rank(&self, entry: Entry) -> Option<u32> {
        Some(self.ranks.as_ref()?.items[self.find(entry).ok()?])
    }

    /// How many entries it takes before it grows.
    #[inline]
    fn most(&self) -> usize {
        let capacity = self.entries.items.len();
        capacity / 10 * if capacity < THRIFTY_FROM { 7 } else { 8 }
    }

    fn make_room(&mut self, meter: &Arc<Meter>) -> Result<(), Stop> {
        if self.len >= self.most() {
            let capacity = self.entries.items.len();
            let growth = if capacity < THRIFTY_FROM { capacity } else { capacity / 2 };
            let mut grown = Shard::new(meter, capacity.saturating_add(growth))?;
            for (at, &entry) in self.entries.items.iter().enumerate().filter(|(_, entry)| entry.first != 0) {
                grown.insert(entry);
                if let Some(ranks) = &self.ranks {
                    grown.set_rank(meter, entry, ranks.items[at])?;
                }
            }
            *self = grown;
        }
        Ok(())
    }
}

/// The fingerprints of the states found so far. Every operation takes a batch.
pub struct Seen {
    shards: Vec<Shard>,
    #[cfg(feature = "disk")]
    pub spilled: spilled::Spilled,
    meter: Arc<Meter>,
}

impl Seen {
    pub fn new(meter: &Arc<Meter>) -> Result<Self, Stop> {
        // Shards of different sizes do not all grow at once, so memory grows smoothly.
        let shards = (0..SHARDS).map(|at| Shard::new(meter, SHARDS + at)).collect::<Result<_, _>>()?;
        Ok(Self {
            shards,
            #[cfg(feature = "disk")]
            spilled: spilled::Spilled::default(),
            meter: meter.clone(),
        })
    }
}

/// Reads the home of each fingerprint in a loop without branches, so that the cache misses overlap.
/// Unlike a prefetch instruction, this also works on WebAssembly.
fn touch<'a>(homes: impl Iterator<Item = (&'a Shard, Fingerprint)>) {
    let read = |(shard, fingerprint): (&Shard, _)| shard.entries.items[shard.home(Entry::of(fingerprint))].first;
    core::hint::black_box(homes.map(read).fold(0, |sum, first| sum ^ first));
}

impl Seen {
    /// Removes from `places` those whose fingerprint is in the table.
    pub fn sift(&self, fingerprints: &[Fingerprint], places: &mut Vec<u32>) {
        let locate =
            |&place: &u32| (&self.shards[shard_of(fingerprints[place as usize])], fingerprints[place as usize]);
        touch(places.iter().map(locate));
        places.retain(|place| {
            let (shard, fingerprint) = locate(place);
            shard.find(Entry::of(fingerprint)).is_err()
        });
    }

    /// Inserts in order, on up to `workers` threads, and says of each fingerprint whether it was new to the table.
    pub fn insert(&mut self, fingerprints: &[Fingerprint], workers: usize) -> Result<Vec<bool>, Stop> {
        let owners = if fingerprints.len() < WORTH_SHARING { 1 } else { workers };
        let each_owns = self.shards.len().div_ceil(owners);
        let mut parts: Vec<_> = self.shards.chunks_mut(each_owns).collect();
        let repeats = team::each(&mut parts, |part, shards| {
            let local = |fingerprint| shard_of(fingerprint).wrapping_sub(part * each_owns);
            let (mut repeats, mut mine) = (Vec::new(), [0; 128]);
            for (run, fingerprints) in fingerprints.chunks(mine.len()).enumerate() {
                let mut count = 0;
                for (at, &fingerprint) in fingerprints.iter().enumerate() {
                    mine[count] = at;
                    count += usize::from(local(fingerprint) < shards.len());
                }
                touch(mine[..count].iter().map(|&at| (&shards[local(fingerprints[at])], fingerprints[at])));
                for &at in &mine[..count] {
                    let shard = &mut shards[local(fingerprints[at])];
                    shard.make_room(&self.meter)?;
                    if !shard.insert(Entry::of(fingerprints[at])) {
                        repeats.push(run * mine.len() + at);
                    }
                }
            }
            Ok(repeats)
        });
        let mut new = vec![true; fingerprints.len()];
        for repeats in repeats {
            repeats?.into_iter().for_each(|at| new[at] = false);
        }
        Ok(new)
    }

    /// Records the ranks of states that have been inserted, counting up from `first`.
    pub fn number(&mut self, fingerprints: &[Fingerprint], first: u32) -> Result<(), Stop> {
        let mut ranked = fingerprints.iter().zip(first..);
        ranked.try_for_each(|(&fingerprint, rank)| {
            self.shards[shard_of(fingerprint)].set_rank(&self.meter, Entry::of(fingerprint), rank)
        })
    }

    /// The rank of each state that has one in the table.
    pub fn ranks(&self, fingerprints: &[Fingerprint]) -> Vec<Option<u32>> {
        fingerprints.iter().map(|&fingerprint| self.recorded(fingerprint)).collect()
    }

    fn recorded(&self, fingerprint: Fingerprint) -> Option<u32> {
        self.shards[shard_of(fingerprint)].rank(Entry::of(fingerprint)).filter(|&rank| rank < FRESH)
    }

    /// The rank of one state, wherever it is kept.
    pub fn rank(&self, fingerprint: Fingerprint) -> Result<Option<u32>, Stop> {
        let rank = self.recorded(fingerprint);
        #[cfg(feature = "disk")]
        if rank.is_none() {
            return self.rank_on_disk(fingerprint);
        }
        Ok(rank)
    }
}
