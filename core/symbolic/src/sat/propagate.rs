//! The trail, and unit propagation with two watched literals.

use ravel_circuit::Lit;

use super::Cdcl;
use super::arena::Place;

/// The order matters: above the root, a literal outside the query's cone counts as true for its clauses, in both
/// signs, so one comparison skips them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    False,
    Unset,
    Outside,
    True,
}

/// The reason of a decision, an assumption or a unit.
pub const NO_REASON: Place = Place::MAX;
const BINARY: Place = 1 << 31;

#[derive(Clone, Copy)]
pub struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Lit,
    /// With `BINARY` set if the blocker is the only other literal.
    clause: Place,
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub level: u32,
    pub reason: Place,
}

impl Cdcl {
    #[inline]
    pub(super) fn get(&self, lit: Lit) -> Value {
        self.values[lit.0 as usize]
    }

    /// Gives both signs of a variable the value `Unset` or `Outside`.
    #[inline]
    pub(super) fn clear(&mut self, var: usize, value: Value) {
        self.values[2 * var..2 * var + 2].fill(value);
    }

    #[inline]
    pub(super) fn assign(&mut self, lit: Lit, reason: Place) {
        self.values[lit.0 as usize] = Value::True;
        self.values[(!lit).0 as usize] = Value::False;
        self.origins[lit.node()] = Origin { level: self.levels.len() as u32, reason };
        self.trail.push(lit);
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.levels.get(level) else { return };
        for lit in self.trail.drain(start..) {
            let var = lit.node();
            self.values[2 * var..2 * var + 2].fill(Value::Unset);
            self.phases[var] = !lit.is_negated();
            self.order.unassigned(var);
        }
        self.levels.truncate(level);
        self.propagated = start;
    }

    pub(super) fn attach(&mut self, place: Place) {
        let lits = self.arena.lits(place);
        let clause = if lits.len() == 2 { place | BINARY } else { place };
        self.watches[lits[0].0 as usize].push(Watch { blocker: lits[1], clause });
        self.watches[lits[1].0 as usize].push(Watch { blocker: lits[0], clause });
    }

    pub(super) fn detach(&mut self, place: Place) {
        for lit in &self.arena.lits(place)[..2] {
            let watches = &mut self.watches[lit.0 as usize];
            if let Some(index) = watches.iter().rposition(|watch| watch.clause & !BINARY == place) {
                watches.swap_remove(index);
            }
        }
    }

    /// Gives a clause that has become false, if one has.
    pub(super) fn propagate(&mut self) -> Option<Place> {
        // What holds at the root outlasts the query, so there the cone is ignored.
        let satisfied = if self.levels.is_empty() { Value::True } else { Value::Outside };
        let level = self.levels.len() as u32;
        let (values, origins) = (&mut self.values[..], &mut self.origins[..]);
        let (mut conflict, mut visits, first) = (None, 0, self.propagated);
        while conflict.is_none() && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            let mut watches = core::mem::take(&mut self.watches[falsified.0 as usize]);
            visits += watches.len();
            let mut index = 0;
            while let Some(&Watch { blocker, clause }) = watches.get(index) {
                index += 1;
                if values[blocker.0 as usize] >= satisfied {
                    continue;
                }
                let mut other = blocker;
                if clause & BINARY == 0 {
                    visits += 3;
                    let (lits, resume) = self.arena.open(clause);
                    other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
                    watches[index - 1].blocker = other;
                    if values[other.0 as usize] >= satisfied {
                        continue;
                    }
                    // Going on from where the last search ended keeps long clauses linear.
                    let is_open = |&at: &usize| values[lits[at].0 as usize] != Value::False;
                    let middle = *resume as usize;
                    if let Some(at) = (middle..lits.len()).find(is_open).or_else(|| (2..middle).find(is_open)) {
                        *resume = at as u32;
                        let found = lits[at];
                        (lits[0], lits[1], lits[at]) = (other, found, falsified);
                        self.watches[found.0 as usize].push(Watch { blocker: other, clause });
                        index -= 1;
                        watches.swap_remove(index);
                        continue;
                    }
                }
                let reason = clause & !BINARY;
                if values[other.0 as usize] == Value::False {
                    conflict = Some(reason);
                    break;
                }
                values[other.0 as usize] = Value::True;
                values[(!other).0 as usize] = Value::False;
                origins[other.node()] = Origin { level, reason };
                self.trail.push(other);
            }
            self.watches[falsified.0 as usize] = watches;
        }
        self.ticks += (self.propagated - first + visits / 16) as u64;
        conflict
    }
}
