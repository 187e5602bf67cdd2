//! The questions that IC3 puts to its solvers, and what it reads from their answers.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

use super::frames::{SOLVER_LIFE, negated};
use super::search::Search;
use crate::cnf::Loaded;
use crate::sat::{Outcome, Solver};

/// How often each latch has been in a lemma of late.
pub struct Activity {
    scores: Vec<f32>,
    increment: f32,
}

impl Activity {
    pub fn new(latches: usize) -> Activity {
        Activity { scores: vec![0.0; 1 + latches], increment: 1.0 }
    }

    pub fn bump(&mut self, cube: &[Lit]) {
        self.increment /= 0.99;
        if self.increment > 1e30 {
            self.scores.iter_mut().for_each(|score| *score *= 1e-30);
            self.increment *= 1e-30;
        }
        cube.iter().for_each(|lit| self.scores[lit.node()] += self.increment);
    }

    /// The literals, the most active first.
    pub fn ranked(&self, cube: &[Lit]) -> Vec<Lit> {
        let mut lits = cube.to_vec();
        lits.sort_unstable_by_key(|&lit| {
            Reverse(u64::from(self.scores[lit.node()].to_bits()) << 32 | u64::from(lit.0))
        });
        lits
    }
}

/// With these inputs, each state of the cube meets the constraints and the target that it was found for.
pub struct Step {
    pub cube: Vec<Lit>,
    /// The inputs that are true.
    pub inputs: Vec<Lit>,
}

impl<S: Solver> Search<S> {
    /// Can these literals all be true in a state of the frame, outside the cube if there is one?
    pub fn ask(
        &mut self,
        frame: usize,
        target: &[Lit],
        outside: Option<&[Lit]>,
        budget: u64,
        meter: &Meter,
    ) -> Result<Outcome, Stop> {
        let loaded = self.frames.solver(frame, &self.model);
        loaded.load(&self.model.cnf, target);
        let mut left = budget;
        let outcome = match outside {
            Some(cube) => loaded.solver.solve_with(target, &negated(cube), &mut left, meter),
            None => loaded.solver.solve(target, &mut left, meter),
        };
        self.spent += 1 + (budget - left) + core::mem::take(&mut self.frames.ticks);
        outcome
    }

    /// What puts the next state in the cube. The active literals come first, so that cores favour them.
    pub fn entering(&self, cube: &[Lit]) -> Vec<Lit> {
        let mut lits = self.activity.ranked(cube);
        lits.iter_mut().for_each(|lit| *lit = self.model.next(*lit));
        lits
    }

    /// Is there a step into the cube from a state of the frame outside it?
    pub fn can_enter(&mut self, frame: usize, cube: &[Lit], budget: u64, meter: &Meter) -> Result<Outcome, Stop> {
        self.ask(frame, &self.entering(cube), Some(cube), budget, meter)
    }

    /// After `Unsat`: the part of the cube that cannot be entered either, and still has no initial state.
    pub fn core(&mut self, frame: usize, cube: &[Lit]) -> Vec<Lit> {
        let solver = &self.frames.solver(frame, &self.model).solver;
        let mut core: Vec<Lit> = cube.iter().copied().filter(|&lit| solver.in_core(self.model.next(lit))).collect();
        if self.model.has_initial_state(&core) {
            core.extend(self.activity.ranked(cube).into_iter().find(|&lit| self.model.is_initially_false(lit)));
            core.sort_unstable();
        }
        self.samples.avoid(&mut core, || self.activity.ranked(cube));
        core
    }

    /// After `Sat`: the state, as a bit for each variable.
    pub fn state(&mut self, frame: usize) -> Box<[u64]> {
        let solver = &self.frames.solver(frame, &self.model).solver;
        let mut bits = vec![0; self.model.latches() / 64 + 1];
        for var in self.model.latch_vars() {
            let value = solver.value(Lit::of(var)).unwrap_or_else(|| self.model.is_initially_false(!Lit::of(var)));
            bits[var / 64] |= u64::from(value) << (var % 64);
        }
        bits.into()
    }

    /// After `Sat`: widens the state to a cube (Chockler and others, "Incremental formal verification of hardware").
    /// The constraints belong to what the cube must imply, or it would take in states that break them. If they are
    /// facts, no run gets to those states before it is bad, so they are assumed.
    pub fn lift(&mut self, frame: usize, target: &[Lit], meter: &Meter) -> Result<Step, Stop> {
        let solver = &self.frames.solver(frame, &self.model).solver;
        let chosen = |var: usize| solver.value(Lit::of(var)).map(|value| Lit::of(var).negated_if(!value));
        let mut inputs: Vec<Lit> = self.model.input_vars().filter_map(chosen).collect();
        let mut cube: Vec<Lit> = self.model.latch_vars().filter_map(chosen).collect();
        let constraints = &self.model.constraints[..];
        let (facts, duties) = if self.has_facts { (constraints, &[][..]) } else { (&[][..], constraints) };
        let missed = negated(&[target, duties].concat());

        if self.lifts.is_multiple_of(SOLVER_LIFE) {
            self.lifter = Loaded::new(&self.model.cnf);
            self.lifter.load(&self.model.cnf, facts);
            facts.iter().for_each(|&fact| self.lifter.solver.add_fact(&[fact]));
        }
        self.lifts += 1;
        self.lifter.load(&self.model.cnf, &missed);
        cube = self.activity.ranked(&cube);
        // Where one of several latches is true, those that are false say less, and leave more to be dropped.
        if self.has_facts {
            cube.sort_by_key(|lit| !lit.is_negated());
        }
        for _ in 0..2 {
            let (assumptions, mut left) = ([&inputs[..], &cube].concat(), u64::MAX);
            let outcome = self.lifter.solver.solve_with(&assumptions, &missed, &mut left, meter)?;
            self.spent += u64::MAX - left;
            debug_assert_eq!(outcome, Outcome::Unsat);
            if outcome == Outcome::Unsat {
                cube.retain(|&lit| self.lifter.solver.in_core(lit));
            }
            // A core leans on the first assumptions, so the opposite order shows which of those are needless.
            cube.reverse();
        }
        cube.sort_unstable();
        inputs.retain(|lit| !lit.is_negated());
        Ok(Step { cube, inputs })
    }
}
