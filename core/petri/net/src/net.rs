//! Place/transition nets, and the firing rule. A marking is the number of tokens in each place.

use alloc::vec::Vec;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Net {
    pub initial: Vec<i64>,
    pub transitions: Vec<Transition>,
}

/// Each list has places in ascending order, with positive weights. A place may be in both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Transition {
    pub takes: Vec<(u32, i64)>,
    pub gives: Vec<(u32, i64)>,
}

/// Firings from the initial marking.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub firings: Vec<u32>,
    /// For an endless run, how many firings come before the part that repeats. If that is all of them, the last marking
    /// is dead and stays.
    pub loop_start: Option<usize>,
}

impl Net {
    pub fn places(&self) -> usize {
        self.initial.len()
    }

    pub fn is_dead(&self, marking: &[i64]) -> bool {
        !self.transitions.iter().any(|transition| transition.is_enabled(marking))
    }
}

impl Transition {
    #[inline]
    pub fn is_enabled(&self, marking: &[i64]) -> bool {
        self.takes.iter().all(|&(place, weight)| marking[place as usize] >= weight)
    }

    pub fn fire(&self, marking: &mut [i64]) {
        self.takes.iter().for_each(|&(place, weight)| marking[place as usize] -= weight);
        self.gives.iter().for_each(|&(place, weight)| marking[place as usize] += weight);
    }

    /// What firing adds to each place that it changes, in ascending order of places.
    pub fn effect(&self) -> Vec<(u32, i64)> {
        let taken = self.takes.iter().map(|&(place, weight)| (place, -weight));
        crate::Sum::new(taken.chain(self.gives.iter().copied())).0
    }
}
