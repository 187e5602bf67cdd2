//! The row of each id. Ids such as `e17` are looked up by number, since a large hash table misses the cache.

use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroUsize;

use hashbrown::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// Each row plus one.
    numbered: Vec<Option<NonZeroUsize>>,
    others: HashMap<String, usize>,
}

/// `e07` and `e+7` are other ids than `e7`.
fn number(id: &str) -> Option<usize> {
    id.strip_prefix('e').filter(|digits| !digits.starts_with(['0', '+']))?.parse().ok()
}

impl Index {
    pub fn get(&self, id: &str) -> Option<usize> {
        let numbered = number(id).and_then(|number| *self.numbered.get(number)?);
        numbered.map(|row| row.get() - 1).or_else(|| self.others.get(id).copied())
    }

    /// The id is new, and rows come in order.
    pub fn insert(&mut self, id: &str, row: usize) {
        // A huge number must not make a huge table.
        if let Some(number) = number(id).filter(|&number| number / 4 <= row) {
            self.numbered.resize(self.numbered.len().max(number + 1), None);
            self.numbered[number] = NonZeroUsize::new(row + 1);
        } else {
            self.others.insert(id.into(), row);
        }
    }
}
