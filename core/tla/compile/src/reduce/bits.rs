//! A set of transitions.

use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Default)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn new(size: usize) -> Bits {
        Bits(vec![0; size.div_ceil(64)])
    }

    pub fn reset(&mut self, size: usize) {
        self.0.clear();
        self.0.resize(size.div_ceil(64), 0);
    }

    pub fn has(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 != 0
    }

    pub fn insert(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    pub fn remove(&mut self, at: usize) {
        self.0[at / 64] &= !(1 << (at % 64));
    }

    pub fn add(&mut self, other: &Bits) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn words(&self) -> impl Iterator<Item = u64> + Clone {
        self.0.iter().copied()
    }

    pub fn without<'a>(&'a self, other: &'a Bits) -> impl Iterator<Item = u64> + Clone {
        self.words().zip(other.words()).map(|(word, other)| word & !other)
    }

    pub fn within<'a>(&'a self, words: impl Iterator<Item = u64> + 'a) -> impl Iterator<Item = u64> {
        self.words().zip(words).map(|(word, other)| word & other)
    }
}

pub(super) fn count(words: impl Iterator<Item = u64>) -> u32 {
    words.map(u64::count_ones).sum()
}

pub(super) fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(at, word)| {
        let rests = core::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| at * 64 + rest.trailing_zeros() as usize)
    })
}
