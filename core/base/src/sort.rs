//! A stable sort for code that seldom runs.
//!
//! The standard sorts are compiled again for each use, at some kilobytes each, and a browser has to load them all.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Stable sorts that share one copy of their code.
pub trait CompactSort<T> {
    /// As `sort_by`.
    fn compact_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn compact_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.compact_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// As `sort`.
    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        self.compact_sort_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (at, from) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(at, from);
        }
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for at in 0..count {
        // What was at an earlier place has been swapped away since.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for count in 0..60 {
            let mut items: Vec<_> = (0..count).map(|at| (at * at * 31 % 17, at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.compact_sort_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
