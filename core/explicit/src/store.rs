//! Where a search keeps states. Every operation takes a batch, so that a store may as well be a disk or a network.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use crate::Fingerprint;
use crate::blocks::Block;

/// The fingerprints of all states found so far.
pub trait Seen: Send + Sync {
    /// Removes from `places` those whose fingerprint is known. It may leave some in: `insert` has the last word.
    fn sift(&self, fingerprints: &[Fingerprint], places: &mut Vec<u32>);

    /// Inserts in order, on up to `workers` threads, and says of each fingerprint whether it was new.
    fn insert(&mut self, fingerprints: &[Fingerprint], workers: usize) -> Result<Vec<bool>, Stop>;

    /// Records the ranks of states that have been inserted, counting up from `first`.
    fn number(&mut self, fingerprints: &[Fingerprint], first: u32) -> Result<(), Stop>;

    /// The recorded rank of each state.
    fn ranks(&self, fingerprints: &[Fingerprint]) -> Vec<Option<u32>>;

    /// How many bits of a fingerprint are kept.
    fn bits(&self) -> u32;
}

/// The queue of states that are still to be explored, as words end to end.
pub trait Frontier<W>: Send {
    fn push(&mut self, words: &[W]) -> Result<(), Stop>;

    /// Moves the first `count` words to `out`.
    fn pop(&mut self, count: usize, out: &mut Vec<W>);

    /// The states that are held in memory, in runs of whole states.
    fn in_memory(&mut self) -> Vec<&mut [W]>;
}

pub struct MemoryFrontier<W> {
    blocks: VecDeque<Block<W>>,
    /// How much of the first block has been popped.
    taken: usize,
    /// A multiple of the width, so that no state is split.
    block_words: usize,
    meter: Arc<Meter>,
}

impl<W> MemoryFrontier<W> {
    pub fn new(width: usize, meter: &Arc<Meter>) -> Self {
        let block_words = (1usize << 13).next_multiple_of(width);
        Self { blocks: VecDeque::new(), taken: 0, block_words, meter: meter.clone() }
    }
}

impl<W: Copy + Send> Frontier<W> for MemoryFrontier<W> {
    fn push(&mut self, mut words: &[W]) -> Result<(), Stop> {
        while !words.is_empty() {
            match self.blocks.back_mut().filter(|block| block.items.len() < self.block_words) {
                Some(block) => {
                    let (now, later) = words.split_at(words.len().min(self.block_words - block.items.len()));
                    block.items.extend_from_slice(now);
                    words = later;
                }
                None => self.blocks.push_back(Block::new(&self.meter, self.block_words)?),
            }
        }
        Ok(())
    }

    fn pop(&mut self, mut count: usize, out: &mut Vec<W>) {
        while let Some(block) = self.blocks.front() {
            let now = count.min(block.items.len() - self.taken);
            out.extend_from_slice(&block.items[self.taken..][..now]);
            self.taken += now;
            count -= now;
            if self.taken < self.block_words {
                return;
            }
            self.blocks.pop_front();
            self.taken = 0;
        }
    }

    fn in_memory(&mut self) -> Vec<&mut [W]> {
        let mut skip = self.taken;
        self.blocks.iter_mut().map(|block| &mut block.items[core::mem::take(&mut skip)..]).collect()
    }
}
