//! The queue of states that are still to be explored, in memory, as words end to end.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use crate::blocks::Block;

pub(crate) struct Frontier<W> {
    blocks: VecDeque<Block<W>>,
    /// How much of the first block has been popped.
    taken: usize,
    /// A multiple of the width, so that no state is split.
    block_words: usize,
    #[cfg(feature = "disk")]
    width: usize,
    meter: Arc<Meter>,
}

impl<W: Copy> Frontier<W> {
    pub fn new(width: usize, meter: &Arc<Meter>) -> Self {
        let block_words = (1usize << 13).next_multiple_of(width);
        Self {
            blocks: VecDeque::new(),
            taken: 0,
            block_words,
            #[cfg(feature = "disk")]
            width,
            meter: meter.clone(),
        }
    }

    /// In states.
    #[cfg(feature = "disk")]
    pub fn len(&self) -> usize {
        let words = self.blocks.back().map_or(0, |last| (self.blocks.len() - 1) * self.block_words + last.items.len());
        (words - self.taken) / self.width
    }

    pub fn push(&mut self, mut words: &[W]) -> Result<(), Stop> {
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

    /// Moves the first `count` words to `out`.
    pub fn pop(&mut self, mut count: usize, out: &mut Vec<W>) {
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

    /// All the states, in runs of whole states.
    pub fn runs(&mut self) -> Vec<&mut [W]> {
        let mut skip = self.taken;
        self.blocks.iter_mut().map(|block| &mut block.items[core::mem::take(&mut skip)..]).collect()
    }
}
