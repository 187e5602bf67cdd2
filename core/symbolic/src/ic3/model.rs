//! The system in the variables of its CNF, and the way back from them to an answer.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Invariant, Lit, System, Witness};

use crate::cnf::Cnf;

pub struct Model {
    pub cnf: Cnf,
    pub bad: Lit,
    pub constraints: Vec<Lit>,
    /// For each latch: its literal in the system, its next value, and its first one.
    currents: Vec<Lit>,
    nexts: Vec<Lit>,
    resets: Vec<Option<bool>>,
    inputs: usize,
}

impl Model {
    pub fn new(system: &System, bad: Lit, meter: &Meter) -> Result<Model, Stop> {
        let cnf = Cnf::new(system, bad, meter)?;
        let latches = || system.latches.iter();
        debug_assert!(latches().all(|latch| latch.reset.is_none_or(|reset| reset.node() == 0)));
        Ok(Model {
            bad: cnf.lit(bad),
            constraints: system.constraints.iter().map(|&lit| cnf.lit(lit)).collect(),
            currents: latches().map(|latch| latch.current).collect(),
            nexts: latches().map(|latch| cnf.lit(latch.next)).collect(),
            resets: latches().map(|latch| latch.reset.map(|reset| reset == Lit::TRUE)).collect(),
            inputs: system.inputs.len(),
            cnf,
        })
    }

    pub fn latches(&self) -> usize {
        self.nexts.len()
    }

    pub fn latch_vars(&self) -> Range<usize> {
        1..1 + self.latches()
    }

    pub fn input_vars(&self) -> Range<usize> {
        1 + self.latches()..1 + self.latches() + self.inputs
    }

    /// What makes a literal of a latch true in the next step.
    pub fn next(&self, lit: Lit) -> Lit {
        self.nexts[lit.node() - 1].negated_if(lit.is_negated())
    }

    /// The cube of the initial states.
    pub fn initial(&self) -> impl Iterator<Item = Lit> {
        self.latch_vars().zip(&self.resets).filter_map(|(var, &reset)| Some(Lit::of(var).negated_if(!reset?)))
    }

    pub fn is_initially_false(&self, lit: Lit) -> bool {
        self.resets[lit.node() - 1] == Some(lit.is_negated())
    }

    pub fn has_initial_state(&self, cube: &[Lit]) -> bool {
        !cube.iter().any(|&lit| self.is_initially_false(lit))
    }

    /// The run from an initial state in this cube, given the inputs that are true in each step.
    pub fn witness<'a>(&self, cube: &[Lit], steps: impl Iterator<Item = &'a [Lit]>) -> Witness {
        let mut initial: Vec<bool> = self.resets.iter().map(|reset| reset.unwrap_or(false)).collect();
        cube.iter().for_each(|lit| initial[lit.node() - 1] = !lit.is_negated());
        let values = |raised: &[Lit]| {
            let mut values = vec![false; self.inputs];
            raised.iter().for_each(|lit| values[lit.node() - self.input_vars().start] = true);
            values
        };
        Witness { initial, inputs: steps.map(values).collect(), loop_start: None }
    }

    /// The states outside these cubes.
    pub fn invariant<'a>(&self, cubes: impl Iterator<Item = &'a [Lit]>) -> Invariant {
        let mut invariant = Invariant { holds: Lit::TRUE, ..Invariant::default() };
        let mut images = vec![Lit::FALSE; 1 + self.latches()];
        for cube in cubes {
            for lit in cube {
                if images[lit.node()] == Lit::FALSE {
                    images[lit.node()] = invariant.aig.leaf();
                    invariant.leaves.push(self.currents[lit.node() - 1]);
                }
            }
            let inside = invariant.aig.all(cube.iter().map(|lit| lit.through(&images)));
            invariant.holds = invariant.aig.and(invariant.holds, !inside);
        }
        invariant
    }
}
