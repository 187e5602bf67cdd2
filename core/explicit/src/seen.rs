//! The seen set in memory: sharded, open-addressed tables of fingerprints.
//!
//! While workers expand states the tables are only read, and while they insert each shard has one owner: no locks.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use crate::blocks::Block;
use crate::{Fingerprint, Seen, team};

const NO_RANK: u32 = u32::MAX;
const SHARD_BITS: u32 = 6;
/// Below this many insertions, waking a second thread costs more than it saves.
const WORTH_SHARING: usize = 512;
/// From this many entries on, memory matters more than the last bit of speed: a shard gets fuller, and grows by less.
const THRIFTY_FROM: usize = 1 << 16;

/// 95 bits of a fingerprint. The lowest bit of `first` is set in every entry that is in use.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
struct Entry {
    first: u64,
    second: u32,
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

    fn make_room(&mut self, meter: &Arc<Meter>) -> Result<(), Stop> {
        let capacity = self.entries.items.len();
        let (tenths, growth) = if capacity < THRIFTY_FROM { (7, capacity) } else { (8, capacity / 2) };
        if self.len >= capacity / 10 * tenths {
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

pub struct MemorySeen {
    shards: Vec<Shard>,
    meter: Arc<Meter>,
}

impl MemorySeen {
    pub fn new(meter: &Arc<Meter>) -> Result<Self, Stop> {
        // Shards of different sizes do not all grow at once, so memory grows smoothly.
        let count = 1 << SHARD_BITS;
        let shards = (0..count).map(|at| Shard::new(meter, count + at)).collect::<Result<_, _>>()?;
        Ok(Self { shards, meter: meter.clone() })
    }
}

/// Reads the home of each fingerprint in a loop without branches, so that the cache misses overlap.
/// Unlike a prefetch instruction, this also works on WebAssembly.
fn touch<'a>(homes: impl Iterator<Item = (&'a Shard, Fingerprint)>) {
    let read = |(shard, fingerprint): (&Shard, _)| shard.entries.items[shard.home(Entry::of(fingerprint))].first;
    core::hint::black_box(homes.map(read).fold(0, |sum, first| sum ^ first));
}

impl Seen for MemorySeen {
    fn sift(&self, fingerprints: &[Fingerprint], places: &mut Vec<u32>) {
        let locate =
            |&place: &u32| (&self.shards[shard_of(fingerprints[place as usize])], fingerprints[place as usize]);
        touch(places.iter().map(locate));
        places.retain(|place| {
            let (shard, fingerprint) = locate(place);
            shard.find(Entry::of(fingerprint)).is_err()
        });
    }

    fn insert(&mut self, fingerprints: &[Fingerprint], workers: usize) -> Result<Vec<bool>, Stop> {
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

    fn number(&mut self, fingerprints: &[Fingerprint], first: u32) -> Result<(), Stop> {
        let mut ranked = fingerprints.iter().zip(first..);
        ranked.try_for_each(|(&fingerprint, rank)| {
            self.shards[shard_of(fingerprint)].set_rank(&self.meter, Entry::of(fingerprint), rank)
        })
    }

    fn ranks(&self, fingerprints: &[Fingerprint]) -> Vec<Option<u32>> {
        let rank = |&fingerprint: &Fingerprint| {
            let shard = &self.shards[shard_of(fingerprint)];
            Some(shard.ranks.as_ref()?.items[shard.find(Entry::of(fingerprint)).ok()?]).filter(|&rank| rank != NO_RANK)
        };
        fingerprints.iter().map(rank).collect()
    }

    fn bits(&self) -> u32 {
        95 + SHARD_BITS
    }
}
