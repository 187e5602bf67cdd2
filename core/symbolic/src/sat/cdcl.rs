//! Conflict-driven clause learning, shaped for many small queries.
//!
//! A query's own clause holds the negation of one *guard* variable, which is assumed first. Whatever is learnt from
//! the clause holds it too, and is deleted when the query is over, so the same guard serves every query.

use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

use super::arena::{Arena, Place};
use super::cone::Cone;
use super::learn::Analysis;
use super::order::Order;
use super::propagate::{NO_REASON, Origin, Value, Watch};
use super::reduce::Schedule;
use super::{Outcome, Solver};

const TICKS_PER_POLL: u64 = 20_000;

pub struct Cdcl {
    pub(super) arena: Arena,
    /// By literal.
    pub(super) values: Vec<Value>,
    /// For each literal, the clauses to visit when it becomes false.
    pub(super) watches: Vec<Vec<Watch>>,
    pub(super) origins: Vec<Origin>,
    /// The last value of each variable.
    pub(super) phases: Vec<bool>,
    /// The values on the longest trail without a conflict since the last restart, which stable mode steers back to.
    targets: Vec<Option<bool>>,
    target_size: usize,
    pub(super) trail: Vec<Lit>,
    /// Where each level above the root starts on the trail. The first ones have an assumption each.
    pub(super) levels: Vec<usize>,
    pub(super) propagated: usize,
    pub(super) order: Order,
    pub(super) cone: Cone,
    pub(super) analysis: Analysis,
    pub(super) schedule: Schedule,
    pub(super) ticks: u64,
    next_poll: u64,
    /// The clauses have no model, whatever is assumed.
    refuted: bool,
    guard: Option<Lit>,
    /// The clauses that hold the guard.
    pub(super) temporary: Vec<Place>,
    /// The last query: its assumptions, after the guard if it has a clause, and that clause.
    assumptions: Vec<Lit>,
    clause: Vec<Lit>,
    guarded: bool,
    paused: bool,
    scratch: Vec<Lit>,
}

impl Default for Cdcl {
    fn default() -> Cdcl {
        let mut solver = Cdcl {
            arena: Arena::default(),
            values: Vec::new(),
            watches: Vec::new(),
            origins: Vec::new(),
            phases: Vec::new(),
            targets: Vec::new(),
            target_size: 0,
            trail: Vec::new(),
            levels: Vec::new(),
            propagated: 0,
            order: Order::default(),
            cone: Cone::default(),
            analysis: Analysis::default(),
            schedule: Schedule::default(),
            ticks: 0,
            next_poll: 0,
            refuted: false,
            guard: None,
            temporary: Vec::new(),
            assumptions: Vec::new(),
            clause: Vec::new(),
            guarded: false,
            paused: false,
            scratch: Vec::new(),
        };
        solver.allocate();
        solver.assign(Lit::TRUE, NO_REASON);
        solver
    }
}

impl Cdcl {
    fn allocate(&mut self) -> Lit {
        self.values.extend([if self.cone.restricts { Value::Outside } else { Value::Unset }; 2]);
        self.watches.extend([Vec::new(), Vec::new()]);
        self.origins.push(Origin { level: 0, reason: NO_REASON });
        self.phases.push(false);
        self.targets.push(None);
        self.order.add_var();
        self.cone.add_var();
        self.analysis.add_var();
        Lit::of(self.origins.len() - 1)
    }

    pub(super) fn store(&mut self, lits: &[Lit], glue: u32) -> Place {
        let place = self.arena.add(lits, glue);
        self.register(place);
        place
    }

    pub(super) fn register(&mut self, place: Place) {
        self.attach(place);
        if self.guarded && self.arena.lits(place).contains(&!self.assumptions[0]) {
            self.temporary.push(place);
        }
    }

    /// Returns to the root level, and forgets the last query's clause with all that followed from it.
    fn end_query(&mut self) {
        self.paused = false;
        self.backtrack(0);
        if !core::mem::take(&mut self.guarded) {
            return;
        }
        while let Some(place) = self.temporary.pop() {
            self.detach(place);
            self.arena.delete(place);
        }
        let guard = self.assumptions[0];
        if self.get(guard) == Value::False {
            // No clause holds the guard itself, so nothing has followed from this.
            if let Some(index) = self.trail.iter().rposition(|&lit| lit == !guard) {
                self.trail.remove(index);
                self.propagated -= usize::from(index < self.propagated);
            }
            self.clear(guard.node(), Value::Unset);
        }
    }

    /// Adds a clause at the root level.
    fn add(&mut self, clause: &[Lit], extra: Option<Lit>) {
        if clause.iter().any(|&lit| self.get(lit) == Value::True) {
            return;
        }
        let mut lits = core::mem::take(&mut self.scratch);
        lits.clear();
        lits.extend(clause.iter().copied().chain(extra).filter(|&lit| self.get(lit) != Value::False));
        lits.sort_unstable_by(|a, b| b.cmp(a));
        lits.dedup();
        match lits[..] {
            [] => self.refuted = true,
            [unit] => self.assign(unit, NO_REASON),
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => _ = self.store(&lits, 0),
        }
        self.scratch = lits;
    }

    fn start_query(&mut self, assumptions: &[Lit], clause: Option<&[Lit]>) {
        self.end_query();
        self.analysis.clear_core();
        self.assumptions.clear();
        self.clause.clear();
        if let Some(clause) = clause {
            let guard = self.guard.unwrap_or_else(|| self.allocate());
            self.guard = Some(guard);
            self.pin(&[guard]);
            self.guarded = true;
            self.assumptions.push(guard);
            self.clause.extend_from_slice(clause);
            self.add(clause, Some(!guard));
        }
        self.assumptions.extend_from_slice(assumptions);
        self.restrict_to(assumptions, clause.unwrap_or_default());
        self.order.start_query();
        self.target_size = 0;
        self.ticks += 1 + self.assumptions.len() as u64 / 4;
    }

    fn query(
        &mut self,
        assumptions: &[Lit],
        clause: Option<&[Lit]>,
        ticks: &mut u64,
        meter: &Meter,
    ) -> Result<Outcome, Stop> {
        let start = self.ticks;
        let resumes = self.paused
            && clause == self.guarded.then_some(&self.clause[..])
            && *assumptions == self.assumptions[usize::from(self.guarded)..];
        if !resumes {
            self.start_query(assumptions, clause);
        }
        let outcome = self.search(self.ticks.saturating_add(*ticks), meter);
        self.paused = outcome == Ok(Outcome::Paused);
        *ticks = ticks.saturating_sub(self.ticks - start);
        outcome
    }

    fn search(&mut self, limit: u64, meter: &Meter) -> Result<Outcome, Stop> {
        while !self.refuted {
            if self.arena.is_full() {
                return Err(Stop::Memory);
            } else if self.ticks >= self.next_poll {
                self.next_poll = self.ticks + TICKS_PER_POLL;
                meter.poll()?;
                if self.bytes() > meter.memory_limit() {
                    return Err(Stop::Memory);
                }
            }
            if self.ticks >= limit {
                return Ok(Outcome::Paused);
            }
            if let Some(conflict) = self.propagate() {
                self.resolve_conflict(conflict);
                continue;
            }
            if self.levels.is_empty() {
                self.tidy();
            }
            while self.propagated == self.trail.len() {
                if let Some(outcome) = self.decide() {
                    return Ok(outcome);
                }
            }
        }
        Ok(Outcome::Unsat)
    }

    fn resolve_conflict(&mut self, conflict: Place) {
        let Some(&consistent) = self.levels.last() else {
            self.refuted = true;
            return;
        };
        if self.order.is_stable() && consistent > self.target_size {
            self.target_size = consistent;
            for lit in &self.trail[self.levels[0]..consistent] {
                self.targets[lit.node()] = Some(!lit.is_negated());
            }
        }
        self.learn(conflict);
        self.schedule.conflicts += 1;
        if self.should_reduce() {
            self.backtrack(0);
        } else if self.order.restarts() {
            self.target_size = 0;
            self.backtrack(self.assumptions.len());
        }
    }

    /// Opens a level, unless the query has its answer.
    fn decide(&mut self) -> Option<Outcome> {
        let lit = match self.assumptions.get(self.levels.len()) {
            Some(&assumption) => assumption,
            None => {
                let Some(var) = self.order.next(&self.values) else { return Some(Outcome::Sat) };
                let target = self.targets[var].filter(|_| self.order.is_stable());
                Lit::of(var).negated_if(!target.unwrap_or(self.phases[var]))
            }
        };
        if self.get(lit) == Value::False {
            self.find_core(lit);
            return Some(Outcome::Unsat);
        }
        self.levels.push(self.trail.len());
        if self.get(lit) != Value::True {
            self.assign(lit, NO_REASON);
        }
        None
    }
}

impl Solver for Cdcl {
    fn new_var(&mut self) -> Lit {
        self.end_query();
        let lit = self.allocate();
        if !self.cone.restricts {
            self.order.admit(lit.node());
        }
        lit
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.end_query();
        self.add(clause, None);
    }

    fn solve(&mut self, assumptions: &[Lit], ticks: &mut u64, meter: &Meter) -> Result<Outcome, Stop> {
        self.query(assumptions, None, ticks, meter)
    }

    fn value(&self, lit: Lit) -> Option<bool> {
        match self.get(lit) {
            Value::True => Some(true),
            Value::False => Some(false),
            Value::Unset | Value::Outside => None,
        }
    }

    fn in_core(&self, assumption: Lit) -> bool {
        self.analysis.in_core[assumption.0 as usize]
    }

    fn bytes(&self) -> usize {
        // A word of a clause brings its share of watches and of spare capacity.
        160 * self.origins.len() + 10 * self.arena.words()
    }

    fn solve_with(
        &mut self,
        assumptions: &[Lit],
        clause: &[Lit],
        ticks: &mut u64,
        meter: &Meter,
    ) -> Result<Outcome, Stop> {
        self.query(assumptions, Some(clause), ticks, meter)
    }

    fn define(&mut self, gate: Lit, operands: &[Lit]) {
        self.end_query();
        self.define_gate(gate.node(), operands);
    }

    fn add_fact(&mut self, clause: &[Lit]) {
        self.add_clause(clause);
        self.pin(clause);
    }
}
