//! Which counters each level has, and the values that they have taken together so far.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Index;

use hashbrown::HashMap;

use crate::{Failure, Outcome};

/// Numbers things in the order of their first appearance.
pub(crate) struct Numbered<T> {
    items: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    pub fn new() -> Self {
        Numbered { items: Vec::new(), numbers: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

impl<T> Index<u32> for Numbered<T> {
    type Output = T;

    #[inline]
    fn index(&self, number: u32) -> &T {
        &self.items[number as usize]
    }
}

pub(crate) struct Levels {
    /// From the bottom. Level 0 has none.
    pub counters: Vec<Vec<u32>>,
    /// For each counter, its level and its position there.
    pub homes: Vec<(u32, u32)>,
    values: Vec<Numbered<Vec<i64>>>,
    /// For each counter of a level.
    most_values: usize,
    /// Whether values that are not known yet are of no interest.
    pub is_complete: bool,
    pub bytes: usize,
}

impl Levels {
    /// The order starts at the top.
    pub fn new(order: &[Vec<u32>], initial: &[i64]) -> Levels {
        let counters: Vec<_> = [Vec::new()].into_iter().chain(order.iter().rev().cloned()).collect();
        let mut homes = vec![(0, 0); initial.len()];
        for (level, counters) in (0..).zip(&counters) {
            (0..).zip(counters).for_each(|(slot, &counter)| homes[counter as usize] = (level, slot));
        }
        // A level that outgrows the initial amounts by this much is most likely unbounded.
        let most_values = initial.iter().sum::<i64>().saturating_mul(16).clamp(1 << 11, 1 << 20) as usize;
        let values = counters.iter().map(|_| Numbered::new()).collect();
        Levels { bytes: counters.len() * 256, counters, homes, values, most_values, is_complete: false }
    }

    pub fn top(&self) -> u32 {
        self.counters.len() as u32 - 1
    }

    #[inline]
    pub fn amounts(&self, level: u32, value: u32) -> &[i64] {
        &self.values[level as usize][value]
    }

    pub fn find(&self, level: u32, amounts: &[i64]) -> Option<u32> {
        self.values[level as usize].numbers.get(amounts).copied()
    }

    pub fn value(&mut self, level: u32, amounts: Vec<i64>) -> Outcome<u32> {
        let values = &mut self.values[level as usize];
        if values.len() > self.most_values * amounts.len() || amounts.iter().any(|&amount| amount > i64::from(i32::MAX))
        {
            return Err(Failure::Range);
        }
        let (known, bytes) = (values.len(), 128 + 16 * amounts.len());
        let value = values.number(amounts);
        self.bytes += (values.len() - known) * bytes;
        Ok(value)
    }

    /// Sorts things about counters by level, from the bottom, and names each counter by its position in the level.
    pub fn split<T: Ord>(&self, items: impl Iterator<Item = (u32, T)>) -> Vec<(u32, Vec<(u32, T)>)> {
        let mut items: Vec<_> = items.map(|(counter, item)| (self.homes[counter as usize], item)).collect();
        items.sort_unstable();
        let mut parts: Vec<(u32, Vec<_>)> = Vec::new();
        for ((level, slot), item) in items {
            match parts.last_mut() {
                Some(last) if last.0 == level => last.1.push((slot, item)),
                _ => parts.push((level, vec![(slot, item)])),
            }
        }
        parts
    }
}
