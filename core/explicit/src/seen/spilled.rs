//! The seen set once it has outgrown memory: the table holds what was met lately, and runs on disk hold all the rest.
//!
//! Whether a state is on disk is decided for many at once, by one pass over the runs (Stern and Dill, "Using magnetic
//! disk instead of main memory in the Murphi verifier", 1998). Until then its entry is *pending*: it has no rank.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Stop;

use super::{Entry, FRESH, NO_RANK, OLD, SHARDS, Seen, Shard, shard_of, touch};
use crate::disk::runs::{Ranked, Run};
use crate::disk::shelf::Shelf;
use crate::{Fingerprint, team};

/// An entry and its rank, in a table that is as full as it gets.
pub const BYTES_PER_SLOT: usize = size_of::<Entry>() + size_of::<u32>();

const MOST_LISTED: usize = 1 << 16;

#[derive(Default)]
pub struct Spilled {
    /// While the table has every state, these are only a copy of it, for a checkpoint.
    pub runs: Vec<Run>,
    /// Whether the table lacks some.
    pub is_partial: bool,
    /// States of a lower rank are in the runs.
    saved: u64,
    /// The pending entries, while they are so few that a pass over the table would cost more than they do.
    pending: Option<Vec<Fingerprint>>,
}

impl Shard {
    fn slots(&self) -> impl Iterator<Item = (usize, Entry, u32)> {
        let used = self.entries.items.iter().enumerate().filter(|(_, entry)| entry.first != 0);
        used.map(|(at, &entry)| (at, entry, self.ranks.as_ref().map_or(NO_RANK, |ranks| ranks.items[at])))
    }
}

/// A table's order is nearly that of its entries, and this sort is quick on such a list.
fn sort(entries: &mut [Ranked]) {
    for at in 1..entries.len() {
        let (entry, mut place) = (entries[at], at);
        while place > 0 && entries[place - 1].0 > entry.0 {
            entries[place] = entries[place - 1];
            place -= 1;
        }
        entries[place] = entry;
    }
}

impl Seen {
    pub fn bytes(&self) -> usize {
        let bytes = |shard: &Shard| {
            size_of_val(&shard.entries.items[..]) + shard.ranks.as_ref().map_or(0, |it| size_of_val(&it.items[..]))
        };
        self.shards.iter().map(bytes).sum()
    }

    /// Whether more entries would soon make the table grow.
    pub fn is_full(&self) -> bool {
        self.shards.iter().any(|shard| shard.len >= shard.most() / 16 * 15)
    }

    /// Forgets what the table has, all of which is in the runs, and gives it this size.
    pub fn vacate(&mut self, bytes: usize) -> Result<(), Stop> {
        let capacity = (bytes / BYTES_PER_SLOT / SHARDS).max(SHARDS);
        self.spilled.is_partial = true;
        if self.shards.iter().any(|shard| shard.ranks.is_none() || shard.entries.items.len() != capacity) {
            self.shards.clear();
            for _ in 0..SHARDS {
                let mut shard = Shard::new(&self.meter, capacity)?;
                shard.set_rank(&self.meter, Entry { first: 1, second: 0 }, NO_RANK)?;
                self.shards.push(shard);
            }
            return Ok(());
        }
        for shard in &mut self.shards {
            shard.entries.items.fill(Entry::default());
            shard.ranks.iter_mut().for_each(|ranks| ranks.items.fill(NO_RANK));
            shard.len = 0;
        }
        Ok(())
    }

    /// As [`Self::insert`], for a table that lacks some states.
    pub fn insert_pending(&mut self, fingerprints: &[Fingerprint], workers: usize) -> Result<Vec<bool>, Stop> {
        let (new, slots) = (self.insert(fingerprints, workers)?, self.shards[0].entries.items.len() * SHARDS);
        let list = &mut self.spilled.pending;
        list.take_if(|list| list.len() + fingerprints.len() > MOST_LISTED.min(slots / 64));
        list.iter_mut().for_each(|list| list.extend(fingerprints.iter().zip(&new).filter(|it| *it.1).map(|it| *it.0)));
        Ok(new)
    }

    /// Looks every pending entry up in the runs. Tells whether any was there.
    pub fn resolve(&mut self, workers: usize) -> Result<bool, Stop> {
        let mut listed = self.spilled.pending.replace(Vec::new());
        listed.iter_mut().for_each(|list| list.sort_unstable_by_key(|&it| (shard_of(it), Entry::of(it))));
        let owners = if listed.as_ref().is_some_and(|list| list.len() < 16) { 1 } else { workers };
        let (runs, meter, each_owns) = (&self.spilled.runs, &self.meter, SHARDS.div_ceil(owners));
        let mut parts: Vec<_> = self.shards.chunks_mut(each_owns).collect();
        let outcomes = team::each(&mut parts, |part, shards| {
            let (mut pending, mut buffer, mut any) = (Vec::new(), Vec::new(), false);
            for (number, shard) in (part * each_owns..).zip(shards.iter_mut()) {
                pending.clear();
                if let Some(list) = &listed {
                    let own = list[list.partition_point(|&it| shard_of(it) < number)..].iter();
                    let entries = own.take_while(|&&it| shard_of(it) == number).map(|&it| Entry::of(it));
                    pending.extend(entries.filter_map(|entry| Some((entry, shard.find(entry).ok()? as u32))));
                } else {
                    meter.poll()?;
                    pending.extend(
                        shard.slots().filter(|slot| slot.2 == NO_RANK).map(|(at, entry, _)| (entry, at as u32)),
                    );
                    sort(&mut pending);
                }
                let Some(ranks) = shard.ranks.as_mut().filter(|_| !pending.is_empty()) else { continue };
                pending.iter().for_each(|&(_, at)| ranks.items[at as usize] = FRESH);
                for run in runs {
                    run.find(number, &pending, &mut buffer, |at, rank| {
                        (ranks.items[pending[at].1 as usize], any) = (if rank < FRESH { rank } else { OLD }, true);
                    })?;
                }
            }
            Ok(any)
        });
        outcomes.into_iter().try_fold(false, |any, outcome| Ok(any | outcome?))
    }

    /// After [`Self::resolve`]: whether each was in no run.
    pub fn are_fresh(&self, fingerprints: &[Fingerprint]) -> Vec<bool> {
        let located = |&fingerprint: &Fingerprint| (&self.shards[shard_of(fingerprint)], fingerprint);
        let is_fresh = |(shard, fingerprint): (&Shard, _)| shard.rank(Entry::of(fingerprint)) == Some(FRESH);
        let mut fresh = Vec::with_capacity(fingerprints.len());
        for group in fingerprints.chunks(128) {
            touch(group.iter().map(located));
            fresh.extend(group.iter().map(located).map(is_fresh));
        }
        fresh
    }

    /// The rank of a state that the table does not know, or has yet to decide on.
    pub(super) fn rank_on_disk(&self, fingerprint: Fingerprint) -> Result<Option<u32>, Stop> {
        let (wanted, mut found) = ([(Entry::of(fingerprint), 0)], None);
        for run in self.spilled.runs.iter().filter(|_| self.spilled.is_partial) {
            run.find(shard_of(fingerprint), &wanted, &mut Vec::new(), |_, rank| found = Some(rank))?;
        }
        Ok(found.filter(|&rank| rank < FRESH))
    }

    /// Sees to it that the runs have every state. No entry may be pending, and `distinct` states have a rank.
    pub fn save(&mut self, shelf: &Arc<Shelf>, ranked: bool, distinct: u64) -> Result<(), Stop> {
        let (Spilled { runs, is_partial, saved, .. }, mut entries) = (&mut self.spilled, Vec::new());
        let mut run = Run::create(shelf, ranked)?;
        for (number, shard) in self.shards.iter_mut().enumerate() {
            self.meter.poll()?;
            let is_new = |rank: u32| !*is_partial || rank == FRESH || (rank < FRESH && u64::from(rank) >= *saved);
            entries.clear();
            entries.extend(shard.slots().filter(|slot| is_new(slot.2)).map(|(_, entry, rank)| (entry, rank)));
            sort(&mut entries);
            run.extend(number, &entries)?;
            let ranks = shard.ranks.iter_mut().flat_map(|ranks| &mut ranks.items);
            ranks.for_each(|rank| *rank = if *rank == FRESH { OLD } else { *rank });
        }
        run.tape.flush()?;
        runs.retain(|_| *is_partial);
        runs.extend((run.len > 0).then_some(run));
        *saved = distinct;
        while let [.., older, newer] = &runs[..]
            && newer.len * 2 > older.len
        {
            let merged = Run::merge(older, newer, || self.meter.poll())?;
            runs.splice(runs.len() - 2.., [merged]);
        }
        Ok(())
    }

    /// Goes on from the runs of a checkpoint. If `room` bytes are plenty for them, they are read into the table.
    pub fn adopt(&mut self, runs: Vec<Run>, distinct: u64, room: usize) -> Result<(), Stop> {
        let is_partial = runs.iter().map(|run| run.len).sum::<u64>() > (room / 4 / BYTES_PER_SLOT) as u64;
        for (number, shard) in self.shards.iter_mut().enumerate().filter(|_| !is_partial) {
            // Sorted entries would crowd into one end of a table that is still small.
            *shard = Shard::new(
                &self.meter,
                SHARDS + number + runs.iter().map(|run| run.len as usize).sum::<usize>() / SHARDS * 3 / 2,
            )?;
            for mut cursor in runs.iter().map(|run| run.cursor(number)) {
                while let entries @ [_, ..] = cursor.rest()? {
                    for &(entry, rank) in entries {
                        shard.make_room(&self.meter)?;
                        shard.insert(entry);
                        if rank < FRESH {
                            shard.set_rank(&self.meter, entry, rank)?;
                        }
                    }
                    cursor.taken += entries.len();
                }
            }
        }
        self.spilled = Spilled { runs, is_partial, saved: distinct, pending: None };
        Ok(())
    }
}
