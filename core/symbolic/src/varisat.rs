//! varisat as a [`Solver`].
//!
//! It has no budget of its own. A tick is a byte of the proof that it writes, and a write that fails stops it. It is
//! then unusable, so it is built again from the clauses. What it had learnt is lost, so a question that has been paused
//! saves up its ticks until it can make an attempt that is twice as long.

#![allow(unsafe_code)]

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr;
use std::io;

use ::varisat::{ExtendFormula, ProofFormat};
use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

use crate::engine::spend;
use crate::sat::{Outcome, Solver};

/// Building the solver again costs more than a short attempt would.
const SHORTEST_ATTEMPT: u64 = 200_000;

#[derive(Default)]
struct Allowance {
    ticks: Cell<u64>,
    /// Null outside `solve`.
    meter: Cell<*const Meter>,
}

struct Proof(Rc<Allowance>);

impl io::Write for Proof {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: only `attempt` sets the pointer, from a reference that it holds until it has cleared it again.
        if let Some(meter) = unsafe { self.0.meter.get().as_ref() } {
            self.0.ticks.set(self.0.ticks.get().saturating_sub(bytes.len() as u64));
            if self.0.ticks.get() == 0 || meter.poll().is_err() {
                return Err(io::ErrorKind::Other.into());
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Varisat {
    /// Absent at first and after an interruption.
    solver: Option<::varisat::Solver<'static>>,
    allowance: Rc<Allowance>,
    /// The highest variable.
    variables: usize,
    clauses: Vec<Vec<::varisat::Lit>>,
    literals: usize,
    /// How many of the clauses the solver has.
    loaded: usize,
    /// The ticks that have been saved up, and how many the next attempt needs.
    saved: u64,
    needed: u64,
    model: Vec<Option<bool>>,
    core: Vec<Lit>,
}

// SAFETY: varisat's solver lacks `Send` for its proof writer and its proof processors. It has no processor here, and the
// writer's `Rc` is shared only with this value, so both move together. The pointer in it is null between calls.
unsafe impl Send for Varisat {}

fn theirs(lit: &Lit) -> ::varisat::Lit {
    ::varisat::Lit::from_index(lit.node(), !lit.is_negated())
}

impl Varisat {
    /// Gives the outcome, and the ticks that are left.
    fn attempt(&mut self, assumptions: &[Lit], ticks: u64, meter: &Meter) -> (Outcome, u64) {
        let mut solver = self.solver.take().unwrap_or_else(|| {
            let mut solver = ::varisat::Solver::new();
            // Only its own format can speak of assumptions.
            solver.write_proof(Proof(self.allowance.clone()), ProofFormat::Varisat);
            solver.add_clause(&[theirs(&Lit::TRUE)]);
            self.loaded = 0;
            solver
        });
        self.clauses[self.loaded..].iter().for_each(|clause| solver.add_clause(clause));
        self.loaded = self.clauses.len();
        solver.assume(&assumptions.iter().map(theirs).collect::<Vec<_>>());

        self.allowance.ticks.set(ticks);
        self.allowance.meter.set(meter);
        let result = solver.solve();
        self.allowance.meter.set(ptr::null());

        let outcome = match result {
            Err(_) => return (Outcome::Paused, 0),
            Ok(true) => {
                self.model.clear();
                self.model.resize(self.variables + 1, None);
                solver.model().into_iter().flatten().for_each(|lit| self.model[lit.index()] = Some(lit.is_positive()));
                Outcome::Sat
            }
            Ok(false) => {
                let ours = |lit: &::varisat::Lit| Lit::of(lit.index()).negated_if(lit.is_negative());
                self.core = solver.failed_core().map_or(assumptions.to_vec(), |core| core.iter().map(ours).collect());
                self.core.sort_unstable();
                Outcome::Unsat
            }
        };
        self.solver = Some(solver);
        (outcome, self.allowance.ticks.get())
    }

    /// varisat 0.2.2 may leave a needed assumption out of a core: the marks that it puts on settled variables outlive one
    /// analysis, and end a later one early. So a core counts only if it is unsatisfiable by itself. Takes and gives ticks.
    fn confirm_core(&mut self, assumptions: &[Lit], ticks: u64, meter: &Meter) -> u64 {
        let mut core: Vec<Lit> = assumptions.iter().copied().filter(|&lit| self.in_core(lit)).collect();
        let mut left = ticks;
        if core.len() < assumptions.len() {
            let outcome;
            (outcome, left) = self.attempt(&core, ticks, meter);
            if outcome != Outcome::Unsat {
                core = assumptions.to_vec();
            }
        }
        core.sort_unstable();
        self.core = core;
        left
    }
}

impl Solver for Varisat {
    fn new_var(&mut self) -> Lit {
        self.variables += 1;
        Lit::of(self.variables)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.literals += clause.len();
        self.clauses.push(clause.iter().map(theirs).collect());
    }

    fn solve(&mut self, assumptions: &[Lit], ticks: &mut u64, meter: &Meter) -> Result<Outcome, Stop> {
        let available = self.saved.saturating_add(*ticks);
        if available < self.needed {
            (self.saved, *ticks) = (available, 0);
            return meter.poll().map(|()| Outcome::Paused);
        }
        let length = available.max(SHORTEST_ATTEMPT);
        let (outcome, mut left) = self.attempt(assumptions, length, meter);
        if outcome == Outcome::Unsat {
            left = self.confirm_core(assumptions, left, meter);
        }
        (self.saved, self.needed) = (0, 0);
        if outcome == Outcome::Paused {
            (self.needed, *ticks) = (length.saturating_mul(2), 0);
            meter.poll()?;
        }
        *ticks = ticks.saturating_sub(length - left);
        // Propagation leaves no trace in the proof.
        spend(ticks, 1 + self.variables / 4);
        Ok(outcome)
    }

    fn value(&self, lit: Lit) -> Option<bool> {
        self.model.get(lit.node()).copied().flatten().map(|value| value != lit.is_negated())
    }

    fn in_core(&self, assumption: Lit) -> bool {
        self.core.binary_search(&assumption).is_ok()
    }

    fn bytes(&self) -> usize {
        // varisat does not say. This allows for as many learnt clauses as given ones.
        let parts = [(self.variables, 160), (self.clauses.len(), 112), (self.literals, 12)];
        parts.into_iter().fold(0, |sum, (count, bytes)| sum.saturating_add(count.saturating_mul(bytes)))
    }
}
