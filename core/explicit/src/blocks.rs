//! Long lists in blocks, so that growth copies nothing, is counted, and fails cleanly.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Stop};

/// A vector whose capacity is fixed and counted against the memory limit.
pub(crate) struct Block<T> {
    pub items: Vec<T>,
    _lease: Lease,
}

impl<T> Block<T> {
    pub fn new(meter: &Arc<Meter>, capacity: usize) -> Result<Self, Stop> {
        let lease = meter.lease(capacity.saturating_mul(size_of::<T>()))?;
        let mut items = Vec::new();
        items.try_reserve_exact(capacity).map_err(|_| Stop::Memory)?;
        Ok(Self { items, _lease: lease })
    }
}

const BLOCK: usize = 1 << 12;

/// A list that only grows.
pub(crate) struct Log<T> {
    blocks: Vec<Block<T>>,
    len: usize,
    meter: Arc<Meter>,
}

impl<T: Copy> Log<T> {
    pub fn new(meter: &Arc<Meter>) -> Self {
        Self { blocks: Vec::new(), len: 0, meter: meter.clone() }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        if self.len.is_multiple_of(BLOCK) {
            self.blocks.push(Block::new(&self.meter, BLOCK)?);
        }
        self.blocks[self.len / BLOCK].items.push(item);
        self.len += 1;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, at: usize) -> T {
        self.blocks[at / BLOCK].items[at % BLOCK]
    }
}
