//! Forgetting learnt clauses, and dropping what the root level has settled.

use alloc::vec::Vec;

use ravel_circuit::Lit;

use super::Cdcl;
use super::propagate::Value;

/// Conflicts before the first reduction. The gap grows with the square root of their number.
const FIRST_GAP: u64 = 1000;

#[derive(Default)]
pub struct Schedule {
    /// Since the last reduction.
    pub conflicts: u64,
    reductions: u64,
    /// The root level's size and the ticks, at the last collection.
    units: usize,
    ticks: u64,
}

impl Cdcl {
    pub(super) fn should_reduce(&self) -> bool {
        let Schedule { conflicts, reductions, .. } = self.schedule;
        conflicts >= FIRST_GAP && conflicts >= FIRST_GAP * (reductions + 1).isqrt() && self.can_afford_collection()
    }

    /// A collection reads every clause, so the search does some times as much work between two of them.
    fn can_afford_collection(&self) -> bool {
        self.ticks - self.schedule.ticks > 2 * self.arena.words() as u64
    }

    /// Does what is due. It needs the root level, fully propagated.
    pub(super) fn tidy(&mut self) {
        if self.should_reduce() {
            self.reduce();
            self.collect();
        } else if self.arena.is_wasteful() || self.trail.len() > self.schedule.units && self.can_afford_collection() {
            self.collect();
        }
    }

    /// Deletes the worse part, by glue and then by length, of the learnt clauses that have been idle
    /// (Audemard and Simon, "Predicting learnt clauses quality in modern SAT solvers").
    fn reduce(&mut self) {
        let mut idle: Vec<_> = self.arena.places().filter(|&place| self.arena.glue(place) > 2).collect();
        idle.retain(|&place| !self.arena.take_used(place) && self.arena.lits(place).len() > 2);
        idle.sort_unstable_by_key(|&place| (self.arena.glue(place), self.arena.lits(place).len(), !place));
        idle[idle.len() / 3..].iter().for_each(|&place| self.arena.delete(place));
        self.schedule.conflicts = 0;
        self.schedule.reductions += 1;
    }

    fn collect(&mut self) {
        let is = |lit: Lit, value| self.values[lit.0 as usize] == value;
        self.arena.compact(|lits| !lits.iter().any(|&lit| is(lit, Value::True)), |lit| !is(lit, Value::False));
        self.watches.iter_mut().for_each(Vec::clear);
        self.temporary.clear();
        let places: Vec<_> = self.arena.places().collect();
        // Binary clauses come first in each list, since they propagate without a look at the arena.
        for binary in [true, false] {
            for &place in &places {
                if (self.arena.lits(place).len() == 2) == binary {
                    self.register(place);
                }
            }
        }
        (self.schedule.units, self.schedule.ticks) = (self.trail.len(), self.ticks);
    }
}
