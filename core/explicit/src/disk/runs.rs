//! The part of the seen set that is on disk: sorted runs of fingerprints, of which each is less than half the one before.
//!
//! A run is a tape of blocks, shard after shard. Memory holds only the first entry of each block. A sorted batch is looked
//! up in one pass, which skips the blocks that none of its entries can be in.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::Stop;

use super::bytes::Garbled;
use super::shelf::Shelf;
use super::tape::{Mark, STRIDE, Tape};
use crate::seen::{Entry, NO_RANK, SHARDS};

const BLOCK: usize = 512;

/// An entry with its rank, which is stored only if the search is `ranked`.
pub type Ranked = (Entry, u32);

struct Start {
    shard: u8,
    entry: Entry,
    offset: u64,
}

pub struct Run {
    pub tape: Tape,
    starts: Vec<Start>,
    pub len: u64,
    ranked: bool,
}

fn width(ranked: bool) -> usize {
    if ranked { 16 } else { 12 }
}

#[inline(always)]
fn decode(bytes: &[u8]) -> Ranked {
    let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
    let first = bytes.first_chunk().copied().map_or(0, u64::from_le_bytes);
    (Entry { first, second: word(8).unwrap_or(0) }, word(12).unwrap_or(NO_RANK))
}

/// A block is its shard, and then its entries.
fn block(frame: &[u8], ranked: bool) -> Result<(u8, core::slice::ChunksExact<'_, u8>), Garbled> {
    let (&shard, entries) = frame.split_first().ok_or(Garbled)?;
    let is_sound = usize::from(shard) < SHARDS && !entries.is_empty() && entries.len().is_multiple_of(width(ranked));
    is_sound.then(|| (shard, entries.chunks_exact(width(ranked)))).ok_or(Garbled)
}

impl Run {
    pub fn create(shelf: &Arc<Shelf>, ranked: bool) -> Result<Run, Stop> {
        Ok(Run { tape: Tape::create(shelf, "seen")?, starts: Vec::new(), len: 0, ranked })
    }

    pub fn reopen(shelf: &Arc<Shelf>, mark: Mark, ranked: bool) -> Result<Run, Stop> {
        let (mut starts, mut len) = (Vec::new(), 0);
        let tape = Tape::reopen(shelf, mark, |offset, frame| {
            let (shard, mut entries) = block(frame, ranked)?;
            len += entries.len() as u64;
            starts.extend(entries.next().map(|first| Start { shard, entry: decode(first).0, offset }));
            Ok(())
        })?;
        Ok(Run { tape, starts, len, ranked })
    }

    /// The entries are sorted, and come after all that the run has.
    pub fn extend(&mut self, shard: usize, entries: &[Ranked]) -> Result<(), Stop> {
        let mut frame = Vec::new();
        for block in entries.chunks(BLOCK) {
            frame.clear();
            frame.push(shard as u8);
            for &(Entry { first, second }, rank) in block {
                frame.extend_from_slice(&first.to_le_bytes());
                frame.extend_from_slice(&second.to_le_bytes());
                if self.ranked {
                    frame.extend_from_slice(&rank.to_le_bytes());
                }
            }
            self.starts.push(Start { shard: shard as u8, entry: block[0].0, offset: self.tape.push(&frame)? });
        }
        self.len += entries.len() as u64;
        Ok(())
    }

    fn blocks(&self, shard: usize) -> Range<usize> {
        let before = |shard: usize| self.starts.partition_point(|start| usize::from(start.shard) < shard);
        before(shard)..before(shard + 1)
    }

    /// How many blocks one read takes at most.
    fn stride(&self) -> usize {
        STRIDE / (BLOCK * width(self.ranked))
    }

    #[inline]
    fn read(
        &self,
        blocks: Range<usize>,
        buffer: &mut Vec<u8>,
        mut see: impl FnMut(core::slice::ChunksExact<u8>),
    ) -> Result<(), Stop> {
        let offset = |block: usize| self.starts.get(block).map_or(self.tape.size(), |start| start.offset);
        self.tape.frames(offset(blocks.start)..offset(blocks.end), buffer, |frame| {
            block(frame, self.ranked).map(|it| see(it.1))
        })
    }

    /// Gives the index and the rank of each of the sorted entries that the run has.
    pub fn find(
        &self,
        shard: usize,
        wanted: &[Ranked],
        buffer: &mut Vec<u8>,
        mut found: impl FnMut(usize, u32),
    ) -> Result<(), Stop> {
        let blocks = self.blocks(shard);
        let (starts, mut at) = (&self.starts[..blocks.end], 0);
        let below = |at: usize, block: usize| {
            starts.get(block).map_or(wanted.len(), |start| at + wanted[at..].partition_point(|it| it.0 < start.entry))
        };
        at = if blocks.is_empty() { wanted.len() } else { below(at, blocks.start) };
        while let Some(&(entry, _)) = wanted.get(at) {
            let first = blocks.start + starts[blocks.start..].partition_point(|start| start.entry <= entry) - 1;
            let (mut end, mut past) = (first + 1, below(at, first + 1));
            while end - first < self.stride() && past < wanted.len() {
                let further = below(past, end + 1);
                if further == past {
                    break;
                }
                (end, past) = (end + 1, further);
            }
            let wanted = &wanted[..past];
            self.read(first..end, buffer, |entries| {
                for bytes in entries {
                    let (held, rank) = decode(bytes);
                    while let Some(&(entry, _)) = wanted.get(at).filter(|it| { it.0.first } <= { held.first }) {
                        if entry == held {
                            found(at, rank);
                        } else if entry > held {
                            break;
                        }
                        at += 1;
                    }
                }
            })?;
            at = past;
        }
        Ok(())
    }

    pub fn cursor(&self, shard: usize) -> Cursor<'_> {
        Cursor { run: self, blocks: self.blocks(shard), entries: Vec::new(), taken: 0, buffer: Vec::new() }
    }

    /// An entry that both have counts once.
    pub fn merge(older: &Run, newer: &Run, mut poll: impl FnMut() -> Result<(), Stop>) -> Result<Run, Stop> {
        let (mut merged, mut entries) = (Run::create(&older.tape.shelf, older.ranked)?, Vec::new());
        for shard in 0..SHARDS {
            poll()?;
            let mut cursors = [older.cursor(shard), newer.cursor(shard)];
            loop {
                let [left, right] = &mut cursors;
                let (lefts, rights) = (left.rest()?, right.rest()?);
                let (mut from_left, mut from_right) = (0, 0);
                if lefts.is_empty() || rights.is_empty() {
                    (from_left, from_right) = (lefts.len(), rights.len());
                    entries.extend_from_slice(if lefts.is_empty() { rights } else { lefts });
                }
                while let (Some(a), Some(b)) = (lefts.get(from_left), rights.get(from_right)) {
                    entries.push(if a.0 <= b.0 { *a } else { *b });
                    (from_left, from_right) =
                        (from_left + usize::from(a.0 <= b.0), from_right + usize::from(b.0 <= a.0));
                }
                (left.taken, right.taken) = (left.taken + from_left, right.taken + from_right);
                let is_over = from_left + from_right == 0;
                let whole = if is_over { entries.len() } else { entries.len() / BLOCK * BLOCK };
                merged.extend(shard, &entries[..whole])?;
                entries.drain(..whole);
                if is_over {
                    break;
                }
            }
        }
        merged.tape.flush().map(|()| merged)
    }
}

/// Reads one shard of a run, in order.
pub struct Cursor<'a> {
    run: &'a Run,
    blocks: Range<usize>,
    entries: Vec<Ranked>,
    pub taken: usize,
    buffer: Vec<u8>,
}

impl Cursor<'_> {
    /// The next entries. There are none only at the end.
    pub fn rest(&mut self) -> Result<&[Ranked], Stop> {
        if self.taken == self.entries.len() && !self.blocks.is_empty() {
            let now = self.blocks.start..self.blocks.end.min(self.blocks.start + self.run.stride());
            (self.blocks.start, self.taken) = (now.end, 0);
            self.entries.clear();
            self.run.read(now, &mut self.buffer, |entries| self.entries.extend(entries.map(decode)))?;
        }
        Ok(&self.entries[self.taken..])
    }
}
