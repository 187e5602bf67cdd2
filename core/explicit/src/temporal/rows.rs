//! Rows of bits, all of one width, and their numbering. Most rows are one word, which is worth a case of its own.

use alloc::sync::Arc;

use ravel_base::{Meter, Stop};

use super::NONE;
use crate::list::List;

/// How many words a row of this many bits has.
pub(super) fn width(bits: usize) -> usize {
    bits.div_ceil(64).max(1)
}

pub(super) fn has(row: &[u64], bit: usize) -> bool {
    row.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

#[inline]
pub(super) fn set(row: &mut [u64], bit: usize) {
    row[bit / 64] |= 1 << (bit % 64);
}

#[inline]
pub(super) fn add(row: &mut [u64], other: &[u64]) {
    match (row, other) {
        ([word], [other]) => *word |= other,
        (row, _) => row.iter_mut().zip(other).for_each(|(word, other)| *word |= other),
    }
}

#[inline]
pub(super) fn meet(row: &[u64], other: &[u64]) -> bool {
    match (row, other) {
        ([word], [other]) => word & other != 0,
        _ => row.iter().zip(other).any(|(word, other)| word & other != 0),
    }
}

/// The positions of the bits that are set.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Numbers distinct rows in the order in which they first come.
pub(super) struct Rows {
    width: usize,
    len: usize,
    words: List<u64>,
    /// A hash table of row numbers, at most half full.
    slots: List<u32>,
    meter: Arc<Meter>,
}

impl Rows {
    pub fn new(width: usize, meter: &Arc<Meter>) -> Self {
        Self { width, len: 0, words: List::new(meter), slots: List::new(meter), meter: meter.clone() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn intern(&mut self, row: &[u64]) -> Result<u32, Stop> {
        assert_eq!(row.len(), self.width);
        if self.len * 2 >= self.slots.len() {
            self.grow()?;
        }
        let slot = self.slot(row);
        if self.slots[slot] == NONE {
            self.words.extend(row)?;
            self.slots[slot] = self.len as u32;
            self.len += 1;
        }
        Ok(self.slots[slot])
    }

    /// Where `row` is, or belongs.
    #[inline]
    fn slot(&self, row: &[u64]) -> usize {
        let hash =
            row.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut slot = (hash >> (64 - self.slots.len().trailing_zeros())) as usize;
        while self.slots[slot] != NONE && !self.get(self.slots[slot]).iter().eq(row) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        if self.len > NONE as usize / 4 {
            return Err(Stop::Memory);
        }
        self.slots = List::filled(&self.meter, (self.slots.len() * 2).max(64), NONE)?;
        for number in 0..self.len as u32 {
            let slot = self.slot(self.get(number));
            self.slots[slot] = number;
        }
        Ok(())
    }
}
