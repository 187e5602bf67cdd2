//! Tables that remember a value by a hash and may forget it at any time.

use alloc::vec;
use alloc::vec::Vec;

use crate::value::{Hash, Value};

/// A cache starts small, so that small checks stay quick, and grows while it is written to a lot.
const FEWEST: usize = 1 << 8;

pub(crate) struct Cache {
    entries: Vec<(Hash, Option<Value>)>,
    written: usize,
    most: usize,
}

impl Cache {
    /// One that stays in the processor's nearer caches, so that it pays even for what is cheap to compute.
    pub fn small() -> Cache {
        Cache { entries: Vec::new(), written: 0, most: 1 << 13 }
    }

    pub fn large() -> Cache {
        Cache { most: 1 << 16, ..Cache::small() }
    }

    #[inline(always)]
    pub fn get(&self, key: Hash) -> Option<Value> {
        let &(held, value) = self.entries.get(key.0 as usize & self.entries.len().wrapping_sub(1))?;
        value.filter(|_| held == key)
    }

    #[inline]
    pub fn put(&mut self, key: Hash, value: Value) {
        if self.written * 4 >= self.entries.len() && self.entries.len() < self.most {
            self.grow();
        }
        self.written = (self.written + 1).min(self.most);
        let at = key.0 as usize & (self.entries.len() - 1);
        self.entries[at] = (key, Some(value));
    }

    #[cold]
    fn grow(&mut self) {
        let size = (self.entries.len() * 4).clamp(FEWEST, self.most);
        for (key, value) in core::mem::replace(&mut self.entries, vec![(Hash::default(), None); size]) {
            if value.is_some() {
                self.entries[key.0 as usize & (size - 1)] = (key, value);
            }
        }
    }

    /// Forgets every value that refers to memory.
    pub fn forget_objects(&mut self) {
        for (_, value) in &mut self.entries {
            *value = value.filter(|value| value.is_inline());
        }
    }
}

/// How well remembering has paid at one place in the code. Where it does not, the place rests, each time for longer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// Misses less hits, with hits weighted by what they save.
    loss: i32,
    rest: u32,
    rests: u32,
}

impl Tally {
    const PATIENCE: i32 = 1 << 11;

    #[inline(always)]
    pub fn resting(&mut self) -> bool {
        let resting = self.rest > 0;
        self.rest -= u32::from(resting);
        resting
    }

    /// `worth` is how many misses one hit pays for.
    #[inline(always)]
    pub fn hit(&mut self, worth: i32) {
        self.loss = (self.loss - worth).max(-8 * Self::PATIENCE);
    }

    #[inline(always)]
    pub fn miss(&mut self) {
        self.loss += 2;
        if self.loss > Self::PATIENCE {
            self.rests = (self.rests + 1).min(6);
            (self.loss, self.rest) = (0, (Self::PATIENCE as u32) << (2 * self.rests));
        }
    }
}
