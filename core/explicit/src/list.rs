//! Working memory and working time that are counted against the limits.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use ravel_base::{Lease, Meter, Stop};

/// A contiguous vector whose growth fails cleanly.
pub(crate) struct List<T> {
    items: Vec<T>,
    lease: Option<Lease>,
    meter: Arc<Meter>,
}

impl<T: Copy> List<T> {
    pub fn new(meter: &Arc<Meter>) -> Self {
        Self { items: Vec::new(), lease: None, meter: meter.clone() }
    }

    pub fn filled(meter: &Arc<Meter>, count: usize, item: T) -> Result<Self, Stop> {
        let mut list = Self::new(meter);
        list.repeat(count, item)?;
        Ok(list)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn repeat(&mut self, count: usize, item: T) -> Result<(), Stop> {
        self.reserve(count)?;
        self.items.resize(self.items.len() + count, item);
        Ok(())
    }

    pub fn extend(&mut self, items: &[T]) -> Result<(), Stop> {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub fn pop_if(&mut self, wanted: impl FnOnce(&T) -> bool) -> Option<T> {
        self.items.pop_if(|item| wanted(item))
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> Result<(), Stop> {
        if self.items.capacity() - self.items.len() < more { self.grow(more) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<(), Stop> {
        let more = more.max(self.items.len()).max(8);
        let lease = self.meter.lease(self.items.len().saturating_add(more).saturating_mul(size_of::<T>()))?;
        self.items.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        self.lease = Some(lease);
        Ok(())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Polls the meter once in some thousands of steps.
pub(crate) struct Pace<'a> {
    meter: &'a Meter,
    steps: usize,
}

impl<'a> Pace<'a> {
    pub fn new(meter: &'a Meter) -> Self {
        Self { meter, steps: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps < 1 << 15 {
            return Ok(());
        }
        self.steps = 0;
        self.meter.poll()
    }
}
