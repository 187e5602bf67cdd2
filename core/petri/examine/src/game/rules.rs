//! A net in the form that firing wants.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Index;

use fastrand::Rng;
use ravel_explicit::Fingerprint;
use ravel_petri_net::Net;

/// Many short lists, end to end.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let (mut items, mut starts) = (Vec::new(), vec![0]);
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        Lists { items, starts }
    }
}

impl<T> Lists<T> {
    /// Puts each item in the list that its number names.
    pub fn grouped(count: usize, items: impl IntoIterator<Item = (u32, T)>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_by_key(|item| item.0);
        let starts = (0..=count as u32).map(|list| items.partition_point(|item| item.0 < list) as u32).collect();
        Lists { items: items.into_iter().map(|item| item.1).collect(), starts }
    }

    pub fn total(&self) -> usize {
        self.items.len()
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

/// A random linear function of a marking, so that a firing adds a constant to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hash(u64, u64);

impl Hash {
    #[inline]
    #[must_use]
    pub fn plus(self, times: i64, other: Hash) -> Hash {
        let add = |own: u64, other: u64| own.wrapping_add(other.wrapping_mul(times as u64));
        Hash(add(self.0, other.0), add(self.1, other.1))
    }

    #[inline]
    pub fn fingerprint(self) -> Fingerprint {
        let mix = |word: u64| {
            let word = (word ^ word >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
            word ^ word >> 32
        };
        Fingerprint(mix(self.0), mix(self.1))
    }
}

pub struct Rules {
    pub initial: Vec<i64>,
    pub transitions: u32,
    /// For each transition, places with amounts.
    pub takes: Lists<(u32, i64)>,
    pub effects: Lists<(u32, i64)>,
    /// For each place, transitions with amounts: those that need it, and those that change it.
    pub takers: Lists<(u32, i64)>,
    pub changers: Lists<(u32, i64)>,
    /// The hash of one token in each place, and that of each transition's effect.
    pub token_hashes: Vec<Hash>,
    pub effect_hashes: Vec<Hash>,
}

impl Rules {
    pub fn new(net: &Net) -> Rules {
        let transitions = net.transitions.len() as u32;
        let takes: Lists<_> = net.transitions.iter().map(|it| it.takes.iter().copied()).collect();
        let effects: Lists<_> = net.transitions.iter().map(|it| it.effect()).collect();
        let by_place = |lists: &Lists<(u32, i64)>| {
            let arcs =
                (0..transitions).flat_map(|at| lists[at].iter().map(move |&(place, count)| (place, (at, count))));
            Lists::grouped(net.places(), arcs)
        };
        let mut random = Rng::with_seed(1);
        let token_hashes: Vec<_> = net.initial.iter().map(|_| Hash(random.u64(..), random.u64(..))).collect();
        let add = |hash: Hash, &(place, count): &(u32, i64)| hash.plus(count, token_hashes[place as usize]);
        Rules {
            initial: net.initial.clone(),
            transitions,
            takers: by_place(&takes),
            changers: by_place(&effects),
            effect_hashes: (0..transitions).map(|at| effects[at].iter().fold(Hash::default(), add)).collect(),
            takes,
            effects,
            token_hashes,
        }
    }

    pub fn hash(&self, marking: &[i64]) -> Hash {
        marking.iter().zip(&self.token_hashes).fold(Hash::default(), |hash, (&count, &token)| hash.plus(count, token))
    }

    #[inline]
    pub fn is_enabled(&self, transition: u32, marking: &[i64]) -> bool {
        self.takes[transition].iter().all(|&(place, weight)| marking[place as usize] >= weight)
    }

    /// The places, transitions and arcs together, as a measure of work and memory.
    pub fn size(&self) -> usize {
        self.initial.len() + self.transitions as usize + self.takes.total() + self.effects.total()
    }
}
