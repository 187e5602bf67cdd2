//! Clauses of bounds, with propagation and learning from conflicts as in a SAT solver. Every clause keeps its reason,
//! so the empty one comes with a proof.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use ravel_petri_net::refutation::Reason;

use crate::effort::{Attempt, Effort, GaveUp};
use crate::simplex::{OPEN, Side, Simplex};

/// A side is at most this, which is a multiple of its variable's step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal {
    pub side: Side,
    pub most: i64,
}

pub struct Clause {
    /// The first two are watched.
    pub literals: Vec<Literal>,
    pub reason: Reason,
}

/// A limit that has been tightened.
struct Entry {
    literal: Literal,
    /// The side's limit before, and the entry that had set that.
    before: (i64, Option<u32>),
    level: usize,
    /// The clause that forced it, which on level 0 has no other literal. A decision has none.
    cause: Option<u32>,
}

#[derive(Clone, Default)]
struct SideState {
    /// The clauses to look at when its limit tightens.
    watchers: Vec<u32>,
    latest: Option<u32>,
}

pub struct Clauses<'a> {
    pub simplex: &'a mut Simplex,
    pub all: Vec<Clause>,
    /// By variable, what its values are multiples of, and the last conflict that it had a part in.
    pub steps: Vec<i64>,
    pub last_conflict: Vec<u32>,
    sides: Vec<SideState>,
    trail: Vec<Entry>,
    propagated: usize,
    level: usize,
    kept: usize,
    /// The empty clause, once there is one.
    pub contradiction: Option<u32>,
}

impl<'a> Clauses<'a> {
    pub fn new(simplex: &'a mut Simplex, steps: Vec<i64>) -> Clauses<'a> {
        Clauses {
            simplex,
            all: Vec::new(),
            last_conflict: vec![0; steps.len()],
            sides: vec![SideState::default(); 2 * steps.len()],
            steps,
            trail: Vec::new(),
            propagated: 0,
            level: 0,
            kept: 0,
            contradiction: None,
        }
    }

    /// Takes note of the simplex's newest variable.
    pub fn add_variable(&mut self, step: i64) {
        self.steps.push(step);
        self.last_conflict.push(0);
        self.sides.resize(2 * self.steps.len(), SideState::default());
    }

    /// Gives up on a bound so large that its negation could overflow.
    pub fn literal(&self, side: Side, most: i128) -> Attempt<Literal> {
        let step = self.steps[side.variable() as usize];
        let most = i64::try_from(most).ok().filter(|most| most.unsigned_abs() <= 1 << 62 && step < 1 << 60);
        most.map(|most| Literal { side, most: most - most.rem_euclid(step) }).ok_or(GaveUp)
    }

    pub fn negation(&self, Literal { side, most }: Literal) -> Literal {
        Literal { side: side.opposite(), most: -most - self.steps[side.variable() as usize] }
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.simplex.limit(literal.side) <= literal.most
    }

    pub fn is_false(&self, literal: Literal) -> bool {
        self.simplex.limit(literal.side.opposite()) < -literal.most
    }

    /// Undoes all decisions, and adds a clause.
    pub fn add(&mut self, mut literals: Vec<Literal>, reason: Reason, effort: &mut Effort) -> Attempt<()> {
        if self.contradiction.is_some() {
            return Ok(());
        }
        self.backtrack(0);
        keep_weakest(&mut literals);
        literals.sort_by_key(|&literal| self.is_false(literal));
        let open = literals.iter().take_while(|&&literal| !self.is_false(literal)).count();
        let clause = self.keep(literals, reason, effort)?;
        match open {
            0 => self.learn(clause, effort),
            1 => self.force(clause, effort),
            _ => {
                self.watch(clause);
                Ok(())
            }
        }
    }

    /// Stores a clause without watching it.
    pub fn keep(&mut self, literals: Vec<Literal>, reason: Reason, effort: &mut Effort) -> Attempt<u32> {
        let size = literals.len()
            + match &reason {
                Reason::Linear(terms) => terms.len(),
                Reason::Siphon(_, list) | Reason::Chain(list) => list.len() / 4,
                _ => 0,
            };
        effort.spend(12 + 2 * size)?;
        self.kept += 4 + size;
        if self.kept > effort.items {
            return Err(GaveUp);
        }
        self.all.push(Clause { literals, reason });
        Ok(self.all.len() as u32 - 1)
    }

    fn watch(&mut self, clause: u32) {
        for literal in &self.all[clause as usize].literals[..2] {
            self.sides[literal.side.opposite().index()].watchers.push(clause);
        }
    }

    pub fn decide(&mut self, literal: Literal, effort: &mut Effort) -> Attempt<()> {
        self.level += 1;
        self.assert(literal, None, effort)
    }

    /// Asserts the first literal of a clause whose others are false.
    fn force(&mut self, mut clause: u32, effort: &mut Effort) -> Attempt<()> {
        let literals = &self.all[clause as usize].literals;
        let first = literals[0];
        if self.is_true(first) {
            return Ok(());
        }
        if self.level == 0 && literals.len() > 1 {
            let causes = literals[1..].iter().filter_map(|&other| self.trail[self.falsifier(other)? as usize].cause);
            let chain = causes.chain([clause]).collect();
            clause = self.keep(vec![first], Reason::Chain(chain), effort)?;
        }
        self.assert(first, Some(clause), effort)
    }

    fn assert(&mut self, literal: Literal, cause: Option<u32>, effort: &mut Effort) -> Attempt<()> {
        effort.spend(4)?;
        let latest = self.sides[literal.side.index()].latest.replace(self.trail.len() as u32);
        self.trail.push(Entry {
            literal,
            before: (self.simplex.limit(literal.side), latest),
            level: self.level,
            cause,
        });
        self.simplex.tighten(literal.side, literal.most, effort)
    }

    fn backtrack(&mut self, level: usize) {
        while let Some(entry) = self.trail.pop_if(|entry| entry.level > level) {
            self.simplex.loosen(entry.literal.side, entry.before.0);
            self.sides[entry.literal.side.index()].latest = entry.before.1;
        }
        self.propagated = self.propagated.min(self.trail.len());
        self.level = level;
    }

    /// The first entry that made a false literal so, unless it has been false from the start.
    fn falsifier(&self, literal: Literal) -> Option<u32> {
        let mut at = self.sides[literal.side.opposite().index()].latest?;
        loop {
            match self.trail[at as usize].before {
                (limit, earlier) if limit != OPEN && limit < -literal.most => at = earlier?,
                _ => return Some(at),
            }
        }
    }

    /// Asserts what the clauses force. Returns one that has become false, if any.
    pub fn propagate(&mut self, effort: &mut Effort) -> Attempt<Option<u32>> {
        while let Some(entry) = self.trail.get(self.propagated) {
            let side = entry.literal.side;
            self.propagated += 1;
            let mut at = 0;
            while let Some(&clause) = self.sides[side.index()].watchers.get(at) {
                let mut literals = mem::take(&mut self.all[clause as usize].literals);
                if literals[0].side == side.opposite() {
                    literals.swap(0, 1);
                }
                let calm = !self.is_false(literals[1]) || self.is_true(literals[0]);
                let length = if calm { 0 } else { literals.len() };
                let other = (2..length).find(|&other| !self.is_false(literals[other]));
                if let Some(other) = other {
                    literals.swap(1, other);
                    self.sides[literals[1].side.opposite().index()].watchers.push(clause);
                    self.sides[side.index()].watchers.swap_remove(at);
                } else {
                    at += 1;
                }
                let first = literals[0];
                self.all[clause as usize].literals = literals;
                effort.spend(2 + other.unwrap_or(length) / 4)?;
                if !calm && other.is_none() {
                    if self.is_false(first) {
                        return Ok(Some(clause));
                    }
                    self.force(clause, effort)?;
                }
            }
        }
        Ok(None)
    }

    /// From a false clause, learns one that forces something on an earlier level, and goes back there.
    pub fn learn(&mut self, conflict: u32, effort: &mut Effort) -> Attempt<()> {
        let mut entries = BTreeSet::new();
        let mut chain = Vec::new();
        let mut next = Some((conflict, None));
        while let Some((clause, forced)) = next.take() {
            chain.push(clause);
            let literals = &self.all[clause as usize].literals;
            effort.spend(4 + 4 * literals.len())?;
            for &literal in literals.iter().filter(|&&literal| Some(literal) != forced) {
                self.last_conflict[literal.side.variable() as usize] = conflict;
                entries.extend(self.falsifier(literal));
            }
            let mut latest = entries.iter().rev().map(|&at| &self.trail[at as usize]);
            if let (Some(last), Some(other)) = (latest.next(), latest.next())
                && last.level > 0
                && last.level == other.level
            {
                next = last.cause.map(|cause| (cause, Some(last.literal)));
                entries.pop_last();
            }
        }
        let mut literals = Vec::new();
        for entry in entries.iter().map(|&at| &self.trail[at as usize]) {
            match entry.level {
                0 => chain.extend(entry.cause),
                _ => literals.push(self.negation(entry.literal)),
            }
        }
        chain.reverse();
        keep_weakest(&mut literals);
        literals.sort_by_cached_key(|&literal| Reverse(self.falsifier(literal)));
        let second = literals.get(1).and_then(|&literal| self.falsifier(literal));
        let length = literals.len();
        let learnt = self.keep(literals, Reason::Chain(chain), effort)?;
        if length == 0 {
            self.contradiction = Some(learnt);
            return Ok(());
        }
        self.backtrack(second.map_or(0, |at| self.trail[at as usize].level));
        if length > 1 {
            self.watch(learnt);
        }
        self.force(learnt, effort)
    }
}

/// Leaves one literal for each side.
fn keep_weakest(literals: &mut Vec<Literal>) {
    literals.sort_unstable_by_key(|literal| (literal.side, Reverse(literal.most)));
    literals.dedup_by_key(|literal| literal.side);
}
