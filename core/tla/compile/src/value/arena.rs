//! Memory that is handed out by moving a pointer, and taken back all at once. No allocator is called per value: on
//! threaded WebAssembly the allocator is a single lock.

#![allow(unsafe_code)]

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ptr::NonNull;

use ravel_base::{Lease, Meter, Stop};

const BLOCK_WORDS: usize = 1 << 13;
/// How many blocks a reset keeps for use again.
const SPARE_BLOCKS: usize = 16;

struct Block {
    /// Only its capacity is used.
    words: Vec<u64>,
    _lease: Lease,
}

pub(crate) struct Arena {
    next: NonNull<u64>,
    left: usize,
    /// How many of the blocks are in use. It never falls between an allocation and a later use of that memory.
    used: usize,
    blocks: Vec<Block>,
    /// The capacity of all the blocks that were ever opened.
    words: usize,
    meter: Arc<Meter>,
}

// SAFETY: `next` points into a block that the arena owns.
unsafe impl Send for Arena {}
// SAFETY: nothing is written through a shared reference.
unsafe impl Sync for Arena {}

impl Arena {
    pub const USED_OFFSET: usize = core::mem::offset_of!(Arena, used);

    pub fn new(meter: &Arc<Meter>) -> Arena {
        Arena { next: NonNull::dangling(), left: 0, used: 0, blocks: Vec::new(), words: 0, meter: meter.clone() }
    }

    #[inline(always)]
    pub fn take(&mut self, words: usize) -> Result<NonNull<u64>, Stop> {
        if words > self.left {
            self.open_block(words)?;
        }
        let taken = self.next;
        // SAFETY: at least `words` are left in the block.
        self.next = unsafe { taken.add(words) };
        self.left -= words;
        Ok(taken)
    }

    #[cold]
    fn open_block(&mut self, needed: usize) -> Result<(), Stop> {
        if self.blocks.get(self.used).is_none_or(|block| block.words.capacity() < needed) {
            self.blocks.truncate(self.used);
            let capacity = needed.max(BLOCK_WORDS);
            let mut block = Block { words: Vec::new(), _lease: self.meter.lease(capacity.saturating_mul(8))? };
            block.words.try_reserve_exact(capacity).map_err(|_| Stop::Memory)?;
            self.blocks.push(block);
            self.words = self.words.saturating_add(capacity);
        }
        let words = &mut self.blocks[self.used].words;
        self.left = words.capacity();
        self.next = NonNull::new(words.as_mut_ptr()).ok_or(Stop::Memory)?;
        self.used += 1;
        Ok(())
    }

    /// The number of blocks in use, which serves as a coarse clock.
    #[inline(always)]
    pub fn used(&self) -> usize {
        self.used
    }

    /// The size of an arena that has never been rewound.
    pub fn bytes(&self) -> usize {
        self.words * 8
    }

    /// Takes back all but the first `used` blocks. The next allocation opens a block.
    pub fn rewind(&mut self, used: usize) {
        self.used = used;
        self.left = 0;
        self.blocks.truncate(used + SPARE_BLOCKS);
    }

    #[inline]
    pub fn reset(&mut self) {
        match self
            .blocks
            .first_mut()
            .and_then(|first| Some((NonNull::new(first.words.as_mut_ptr())?, first.words.capacity())))
        {
            Some((start, capacity)) if self.used == 1 => (self.next, self.left) = (start, capacity),
            _ => self.rewind(0),
        }
    }
}
