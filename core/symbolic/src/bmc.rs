//! Bounded model checking, one step deeper at a time on one solver, so its witness is a shortest one.

use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, System};

use crate::engine::{Answer, Engine};
use crate::sat::{Outcome, Solver};
use crate::unrolling::Unrolling;

pub struct Bmc<S> {
    steps: Unrolling<S>,
    depth: usize,
}

impl<S: Solver> Bmc<S> {
    pub fn new(system: &System, bad: Lit) -> Self {
        Bmc { steps: Unrolling::from_reset(system, bad), depth: 0 }
    }

    /// Works until the ticks are spent or the depth has been reached.
    pub(crate) fn deepen(&mut self, depth: usize, ticks: &mut u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        meter.poll()?;
        while *ticks > 0 && self.depth < depth {
            if self.steps.frames.len() == self.depth {
                self.steps.extend(ticks)?;
                continue;
            }
            let formula = &mut self.steps.formula;
            let bad = formula.load(self.steps.frames[self.depth].bad, ticks);
            match formula.solver.solve(&[bad], ticks, meter)? {
                Outcome::Sat => return Ok(Some(Answer::Violated(self.steps.witness()))),
                Outcome::Unsat => {
                    formula.solver.add_clause(&[!bad]);
                    self.depth += 1;
                }
                Outcome::Paused => *ticks = 0,
            }
        }
        Ok(None)
    }
}

impl<S: Solver> Engine for Bmc<S> {
    fn name(&self) -> &'static str {
        "bmc"
    }

    fn depth(&self) -> usize {
        self.depth
    }

    fn bytes(&self) -> usize {
        self.steps.bytes()
    }

    fn run(&mut self, mut ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        self.deepen(usize::MAX, &mut ticks, meter)
    }
}
