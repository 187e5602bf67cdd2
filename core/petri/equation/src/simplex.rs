//! Bounds on a tableau's variables, and the simplex method that meets them. Bounds can be set and lifted at any time
//! (Dutertre and de Moura, "A fast linear-arithmetic solver for DPLL(T)").

use alloc::vec::Vec;

use num_integer::Integer;
use ravel_petri_net::Sum;

use crate::effort::{Attempt, Effort, GaveUp};
use crate::structure::{NEVER, Structure, step};
use crate::tableau::{Tableau, Terms, combine, gather};

/// The limit of a side that has none.
pub const OPEN: i64 = i64::MAX;

/// A variable or its negation, so that every bound is an upper one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side(u32);

impl Side {
    /// The variable if `sign` is positive, and else its negation.
    pub fn new(variable: u32, sign: i64) -> Side {
        Side(2 * variable + u32::from(sign < 0))
    }

    pub fn variable(self) -> u32 {
        self.0 / 2
    }

    pub fn sign(self) -> i64 {
        1 - 2 * i64::from(self.0 & 1)
    }

    pub fn opposite(self) -> Side {
        Side(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A variable that stands for a sum of places.
#[derive(Clone, Copy)]
pub struct Measure {
    pub variable: u32,
    /// The sum's value in the initial marking, where the variable is 0.
    pub origin: i64,
    /// The variable is always a multiple of this.
    pub step: i64,
}

/// Variables that are not basic are always within their limits.
#[derive(Default)]
pub struct Simplex {
    pub tableau: Tableau,
    /// By side.
    limits: Vec<i64>,
    /// Has every basic variable that is beyond a limit.
    suspects: Vec<u32>,
    suspected: Vec<bool>,
    random: u64,
}

impl Simplex {
    pub fn bytes(&self) -> usize {
        self.tableau.bytes() + 12 * self.limits.capacity()
    }

    /// Goes back to the initial marking and the plain state equation. The basis stays, unless it has become dense.
    pub fn restart(&mut self, net: &Structure, effort: &mut Effort) -> Attempt<()> {
        effort.spend(net.variables() / 2)?;
        let worn = self.is_worn();
        let tableau = &mut self.tableau;
        if worn || effort.share(4, |effort| tableau.truncate(net.variables(), effort)).is_err() {
            *tableau = Tableau::default();
            *tableau = Tableau::new(net, effort)?;
        }
        tableau.rows.iter_mut().for_each(|row| row.value = 0);
        self.limits.clear();
        self.limits.extend(net.initial.iter().zip(&net.steps).flat_map(|(tokens, step)| [OPEN, tokens / step * step]));
        self.limits.extend((0..net.transitions()).flat_map(|_| [OPEN, 0]));
        self.suspects.clear();
        self.suspected.clear();
        self.suspected.resize(net.variables(), false);
        Ok(())
    }

    /// The same, but transitions that plainly cannot fire are held at 0. A proof would have to say why.
    pub fn restart_without_dead(&mut self, net: &Structure, effort: &mut Effort) -> Attempt<()> {
        self.restart(net, effort)?;
        let mut dead = (net.firings(0)..net.variables() as u32).filter(|&variable| net.round(variable) == NEVER);
        dead.try_for_each(|variable| self.tighten(Side::new(variable, 1), 0, effort))
    }

    pub fn is_worn(&self) -> bool {
        self.tableau.torn || self.tableau.rows.is_empty() || self.tableau.size > 4 * self.tableau.first_size + 2000
    }

    pub fn add_variable(&mut self) -> u32 {
        self.limits.extend([OPEN, OPEN]);
        self.suspected.push(false);
        self.tableau.add_variable()
    }

    /// The variable for a sum. It is a new one, unless the sum is just a place.
    pub fn measure(&mut self, net: &Structure, sum: &Sum, effort: &mut Effort) -> Attempt<Measure> {
        if let [(place, 1)] = sum.0[..] {
            return Ok(Measure {
                variable: place,
                origin: net.initial[place as usize],
                step: net.steps[place as usize],
            });
        }
        let (mut origin, mut changes) = (0, Vec::new());
        for &(place, factor) in &sum.0 {
            effort.spend(1 + 2 * net.changes.of(place).len())?;
            origin = combine(origin, 1, net.initial[place as usize], factor)?;
            for &(transition, change) in net.changes.of(place) {
                changes.push((transition, combine(change, factor, 0, 0)?));
            }
        }
        let variable = self.add_variable();
        self.tableau.define(variable, &sum.0, effort)?;
        Ok(Measure { variable, origin, step: step(&gather(changes)?) })
    }

    pub fn limit(&self, side: Side) -> i64 {
        self.limits[side.index()]
    }

    /// Puts back a limit that is no tighter than the present one.
    pub fn loosen(&mut self, side: Side, limit: i64) {
        self.limits[side.index()] = limit;
    }

    /// Sets a limit, which must not cross that of the opposite side.
    pub fn tighten(&mut self, side: Side, limit: i64, effort: &mut Effort) -> Attempt<()> {
        self.limits[side.index()] = limit;
        if self.tableau.is_basic(side.variable()) {
            self.suspect(&[(side.variable(), 1)]);
        } else if self.room(side, limit) < 0 {
            let changed = self.tableau.assign(side.variable(), side.sign() * limit, effort)?;
            self.suspect(&changed);
        }
        Ok(())
    }

    /// How far a side is below `most`, times the scale of its row.
    pub fn room(&self, side: Side, most: i64) -> i128 {
        let row = self.tableau.row(side.variable());
        i128::from(most) * i128::from(row.scale.max(1)) - if side.sign() > 0 { row.value } else { -row.value }
    }

    /// A variable's value rounded down, and whether that changed it.
    pub fn floor(&self, variable: u32) -> (i128, bool) {
        let row = self.tableau.row(variable);
        if row.scale <= 1 {
            return (row.value, false);
        }
        let (floor, rest) = row.value.div_mod_floor(&row.scale.into());
        (floor, rest != 0)
    }

    /// How often each transition fires, rounded up.
    pub fn firings(&self, net: &Structure) -> Vec<u64> {
        let counts = (0..net.transitions() as u32).map(|by| self.floor(net.firings(by)));
        counts.map(|(floor, more)| u64::try_from(floor + i128::from(more)).unwrap_or(u64::MAX)).collect()
    }

    fn can_grow(&self, side: Side) -> bool {
        self.limit(side) == OPEN || self.room(side, self.limit(side)) > 0
    }

    fn broken_side(&self, variable: u32) -> Option<Side> {
        let sides = [Side::new(variable, 1), Side::new(variable, -1)];
        sides.into_iter().find(|&side| self.limit(side) != OPEN && self.room(side, self.limit(side)) < 0)
    }

    fn suspect(&mut self, changed: &[(u32, i64)]) {
        for &(variable, _) in changed {
            if !core::mem::replace(&mut self.suspected[variable as usize], true) {
                self.suspects.push(variable);
            }
        }
    }

    /// The term of its row by which a side can grow. The least used one makes the least fill; chance breaks the ties,
    /// and takes over when the method seems to go round in circles.
    fn entering(&mut self, net: &Structure, side: Side, pivots: usize, effort: &mut Effort) -> Attempt<Option<Side>> {
        let terms = &self.tableau.row(side.variable()).terms;
        effort.spend(4 + terms.len() / 2)?;
        self.random = self.random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let wild = pivots > 500 && self.random >> 58 == 0;
        let growing = terms.iter().map(|&(variable, factor)| Side::new(variable, factor * side.sign()));
        Ok(growing.filter(|&term| self.can_grow(term)).min_by_key(|term| {
            let variable = term.variable();
            let cost = if wild { (0, 0) } else { (self.tableau.uses[variable as usize], net.round(variable)) };
            (cost, (u64::from(term.0) ^ self.random >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        }))
    }

    /// Meets all limits, or else returns a combination of variables that is always 0, but which the limits make
    /// negative.
    pub fn satisfy(&mut self, net: &Structure, effort: &mut Effort) -> Attempt<Option<Terms>> {
        let mut pivots = 0;
        loop {
            effort.spend(1 + self.suspects.len())?;
            let mut suspects = core::mem::take(&mut self.suspects);
            suspects.retain(|&variable| {
                self.suspected[variable as usize] = self.broken_side(variable).is_some();
                self.suspected[variable as usize]
            });
            self.suspects = suspects;
            let shortest = self.suspects.iter().min_by_key(|&&variable| self.tableau.row(variable).terms.len());
            let Some(side) = shortest.and_then(|&variable| self.broken_side(variable)) else { return Ok(None) };
            let Some(entering) = self.entering(net, side.opposite(), pivots, effort)? else {
                let row = self.tableau.row(side.variable());
                let terms = row.terms.iter().map(|&(variable, factor)| (variable, -factor * side.sign()));
                return Ok(Some(terms.chain([(side.variable(), row.scale * side.sign())]).collect()));
            };
            let value = side.sign() * self.limit(side);
            let changed = self.tableau.pivot_to(side.variable(), value, entering.variable(), effort)?;
            self.suspect(&changed);
            pivots += 1;
        }
    }

    /// From values that meet all limits, makes a variable without an upper limit as large as it can be. Returns
    /// whether there is a largest value. If so the variable is basic, and each term of its row is at a limit.
    pub fn maximise(&mut self, net: &Structure, variable: u32, effort: &mut Effort) -> Attempt<bool> {
        let goal = Side::new(variable, 1);
        for pivots in 0.. {
            let entering =
                if self.tableau.is_basic(variable) { self.entering(net, goal, pivots, effort)? } else { Some(goal) };
            let Some(entering) = entering else { break };
            // The first side to meet its limit as `entering` grows, with the distance as a fraction.
            let mut first: Option<(Side, i128, i128)> = None;
            let column = self.tableau.column(entering.variable(), effort)?;
            for (other, factor) in [(entering.variable(), 1)].into_iter().chain(column) {
                let side = Side::new(other, factor * entering.sign());
                if self.limit(side) == OPEN {
                    continue;
                }
                let (room, rate) = (self.room(side, self.limit(side)), i128::from(factor.abs()));
                let length = |side: Side| self.tableau.row(side.variable()).terms.len();
                if let Some((best, best_room, best_rate)) = first {
                    let own = (room.checked_mul(best_rate).ok_or(GaveUp)?, length(side));
                    if own >= (best_room.checked_mul(rate).ok_or(GaveUp)?, length(best)) {
                        continue;
                    }
                }
                first = Some((side, room, rate));
            }
            let Some((side, ..)) = first else { return Ok(false) };
            let value = side.sign() * self.limit(side);
            if side == entering {
                self.tableau.assign(side.variable(), value, effort)?;
            } else {
                self.tableau.pivot_to(side.variable(), value, entering.variable(), effort)?;
            }
        }
        Ok(true)
    }
}
