//! What a conflict teaches: a clause at the first unique implication point, or a core of the assumptions.

use alloc::vec::Vec;

use ravel_circuit::Lit;

use super::Cdcl;
use super::arena::Place;
use super::propagate::{NO_REASON, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// It is in the conflict, or follows from the learnt clause's literals.
    Seen,
    /// It does not follow from them.
    Needed,
}

#[derive(Default)]
pub struct Analysis {
    marks: Vec<Mark>,
    marked: Vec<u32>,
    clause: Vec<Lit>,
    /// Variables, each with the index of the next literal to visit in its reason.
    stack: Vec<(u32, u32)>,
    /// For each level, the last count of glue that met it.
    level_stamps: Vec<u64>,
    stamp: u64,
    core: Vec<Lit>,
    /// By literal.
    pub in_core: Vec<bool>,
}

impl Analysis {
    pub fn add_var(&mut self) {
        self.marks.push(Mark::None);
        self.in_core.extend([false; 2]);
    }

    pub fn clear_core(&mut self) {
        self.core.drain(..).for_each(|lit| self.in_core[lit.0 as usize] = false);
    }

    fn add_to_core(&mut self, lit: Lit) {
        self.core.push(lit);
        self.in_core[lit.0 as usize] = true;
    }

    fn mark(&mut self, var: usize, mark: Mark) {
        self.marks[var] = mark;
        self.marked.push(var as u32);
    }

    fn clear_marks(&mut self) {
        self.marked.drain(..).for_each(|var| self.marks[var as usize] = Mark::None);
    }

    fn count_levels(&mut self, levels: impl Iterator<Item = u32>) -> u32 {
        self.stamp += 1;
        levels
            .filter(|&level| core::mem::replace(&mut self.level_stamps[level as usize], self.stamp) != self.stamp)
            .count() as u32
    }
}

impl Cdcl {
    /// Learns a clause from a conflict above the root, jumps back, and assigns the literal that the clause forces.
    pub(super) fn learn(&mut self, conflict: Place) {
        if self.analysis.level_stamps.len() <= self.levels.len() {
            self.analysis.level_stamps.resize(self.levels.len() + 1, 0);
        }
        let mut clause = core::mem::take(&mut self.analysis.clause);
        self.resolve(conflict, &mut clause);
        let involved = self.analysis.marked.len();

        // This also stamps the clause's levels, which `is_implied` reads.
        self.analysis.count_levels(clause.iter().map(|lit| self.origins[lit.node()].level));
        let asserted = clause[0];
        clause.retain(|&lit| lit == asserted || !self.is_implied(lit.node()));
        let glue = self.analysis.count_levels(clause.iter().map(|lit| self.origins[lit.node()].level));
        self.order.conflict(&mut self.analysis.marked[..involved], glue);
        self.ticks += self.analysis.marked.len() as u64;
        self.analysis.clear_marks();

        if let Some(latest) = (1..clause.len()).max_by_key(|&at| self.origins[clause[at].node()].level) {
            clause.swap(1, latest);
            self.backtrack(self.origins[clause[1].node()].level as usize);
            let place = self.store(&clause, glue);
            self.assign(asserted, place);
        } else {
            self.backtrack(0);
            self.assign(asserted, NO_REASON);
        }
        self.analysis.clause = clause;
    }

    /// Resolves until one literal of the present level is left, which comes first in `clause`.
    fn resolve(&mut self, mut reason: Place, clause: &mut Vec<Lit>) {
        let (level, mut open, mut index) = (self.levels.len() as u32, 0, self.trail.len());
        clause.clear();
        clause.push(Lit::FALSE);
        loop {
            let (lits, glue) = (self.arena.lits(reason), self.arena.glue(reason));
            for &lit in lits {
                let origin = self.origins[lit.node()];
                if origin.level > 0 && self.analysis.marks[lit.node()] == Mark::None {
                    self.analysis.mark(lit.node(), Mark::Seen);
                    if origin.level == level {
                        open += 1;
                    } else {
                        clause.push(lit);
                    }
                }
            }
            if glue > 2 {
                let now = self.analysis.count_levels(lits.iter().map(|lit| self.origins[lit.node()].level));
                self.arena.mark_used(reason, glue.min(now));
            } else if glue > 0 {
                self.arena.mark_used(reason, glue);
            }
            index -= 1;
            while self.analysis.marks[self.trail[index].node()] == Mark::None {
                index -= 1;
            }
            open -= 1;
            if open == 0 {
                clause[0] = !self.trail[index];
                return;
            }
            reason = self.origins[self.trail[index].node()].reason;
        }
    }

    /// Whether the other literals of the learnt clause imply this one's value.
    fn is_implied(&mut self, start: usize) -> bool {
        if self.origins[start].reason == NO_REASON {
            return false;
        }
        let analysis = &mut self.analysis;
        let (mut var, mut at) = (start, 0);
        loop {
            let Some(lit) = self.arena.lits(self.origins[var].reason).get(at) else {
                let Some((parent, next)) = analysis.stack.pop() else { return true };
                analysis.mark(var, Mark::Seen);
                (var, at) = (parent as usize, next as usize);
                continue;
            };
            at += 1;
            let (origin, mark) = (self.origins[lit.node()], analysis.marks[lit.node()]);
            if lit.node() == var || origin.level == 0 || mark == Mark::Seen {
                continue;
            }
            analysis.stack.push((var as u32, at as u32));
            if mark == Mark::Needed
                || origin.reason == NO_REASON
                || analysis.level_stamps[origin.level as usize] != analysis.stamp
            {
                while let Some((var, _)) = analysis.stack.pop() {
                    if var as usize != start {
                        analysis.mark(var as usize, Mark::Needed);
                    }
                }
                return false;
            }
            (var, at) = (lit.node(), 0);
        }
    }

    /// Finds the assumptions that have made this one false.
    pub(super) fn find_core(&mut self, failed: Lit) {
        let analysis = &mut self.analysis;
        analysis.add_to_core(failed);
        if self.origins[failed.node()].level == 0 {
            return;
        }
        analysis.mark(failed.node(), Mark::Seen);
        let mut index = 0;
        while let Some(&var) = analysis.marked.get(index) {
            index += 1;
            let (lit, reason) = (Lit::of(var as usize), self.origins[var as usize].reason);
            if reason == NO_REASON {
                analysis.add_to_core(lit.negated_if(self.values[lit.0 as usize] == Value::False));
                continue;
            }
            for lit in self.arena.lits(reason) {
                if analysis.marks[lit.node()] == Mark::None && self.origins[lit.node()].level > 0 {
                    analysis.mark(lit.node(), Mark::Seen);
                }
            }
        }
        analysis.clear_marks();
    }
}
