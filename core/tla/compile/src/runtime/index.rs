//! Finding a value in a listed set.
//!
//! A state asks many questions of the same few sets. So a short set gets an index, with a byte of each element's hash,
//! of which eight are compared at a time. In a long set, the place where the value was last found is tried first.

use alloc::vec;
use alloc::vec::Vec;

use super::members::bisect;
use crate::value::{Hash, Object, Value};

const SHORT: usize = 112;
const INDEXES: usize = 1 << 7;
const GUESSES: usize = 1 << 12;
const EACH_BYTE: u64 = u64::MAX / 255;

#[derive(Clone)]
#[repr(align(64))]
struct Index {
    set: Hash,
    marks: [u8; SHORT],
}

pub(super) struct Finder {
    indexes: Vec<Index>,
    guesses: Vec<u32>,
}

/// The hash of an inline value is the value itself, so its high bits need mixing.
#[inline(always)]
fn spread(hash: u64) -> u64 {
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn mark(value: Value) -> u8 {
    (spread(value.hash().0) >> 56) as u8
}

impl Finder {
    pub fn new() -> Finder {
        Finder { indexes: vec![Index { set: Hash::default(), marks: [0; SHORT] }; INDEXES], guesses: vec![0; GUESSES] }
    }

    /// The place of `value` in a listed set.
    #[inline(always)]
    pub fn find(&mut self, list: Object, value: Value) -> Option<usize> {
        let items = list.items();
        if items.len() > SHORT {
            return self.find_in_long(list, value);
        }
        let index = &mut self.indexes[list.hash().0 as usize % INDEXES];
        if index.set != list.hash() {
            index.fill(list);
        }
        let wanted = u64::from(mark(value)) * EACH_BYTE;
        for (word, &marks) in index.marks.as_chunks().0[..items.len().div_ceil(8)].iter().enumerate() {
            // The high bit of each byte that is zero, and perhaps of some above it.
            let differences = u64::from_le_bytes(marks) ^ wanted;
            let mut matches = differences.wrapping_sub(EACH_BYTE) & !differences & EACH_BYTE << 7;
            while matches != 0 {
                let at = word * 8 + matches.trailing_zeros() as usize / 8;
                if items.get(at).is_some_and(|held| held.same(value)) {
                    return Some(at);
                }
                matches &= matches - 1;
            }
        }
        None
    }

    #[inline(never)]
    fn find_in_long(&mut self, list: Object, value: Value) -> Option<usize> {
        let guess = &mut self.guesses[(spread(list.hash().0 ^ value.hash().0) >> 40) as usize % GUESSES];
        if !list.items().get(*guess as usize).is_some_and(|held| held.same(value)) {
            *guess = bisect(list.items(), value).0.ok()? as u32;
        }
        Some(*guess as usize)
    }
}

impl Index {
    #[inline(never)]
    fn fill(&mut self, list: Object) {
        self.set = list.hash();
        self.marks.iter_mut().zip(list.items()).for_each(|(place, &element)| *place = mark(element));
    }
}
