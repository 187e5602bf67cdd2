//! Makes a lemma stronger by dropping literals from its cube.
//!
//! A state that stands in the way, a *counterexample to generalisation*, may itself be blocked first (Hassan, Bradley
//! and Somenzi, "Better generalization in IC3"). That is costly, so the effort grows with the trouble that an obligation
//! has given (Su, Yang and Ci, "Extended CTG generalization and dynamic adjustment of generalization strategies in IC3").

use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

use super::frames::Cube;
use super::search::Search;
use crate::sat::{Outcome, Solver};

/// The ticks for one attempt to drop a literal, and for all the work on one obligation's lemma.
/// Generalisation cannot pause, so it settles for what it has when they run out.
const QUERY_TICKS: u64 = 2_000_000;
const LEMMA_TICKS: u64 = 30_000_000;

#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// How many counterexamples in a row may be blocked.
    counterexamples: u32,
    /// How many cubes may be tried to block one of them: itself, and its predecessors.
    cubes: u32,
}

impl Effort {
    /// `trouble` is about how many predecessors an obligation has turned out to have.
    pub fn new(trouble: f32) -> Effort {
        match trouble as u32 {
            ..40 => Effort { counterexamples: 3, cubes: 1 },
            trouble => Effort { counterexamples: 5, cubes: 5 + (trouble - 40).isqrt().min(15) },
        }
    }
}

impl<S: Solver> Search<S> {
    /// After the frame before this one has shown that it cannot enter the cube: adds a lemma that excludes the cube,
    /// and gives the last frame that has it.
    pub fn learn(&mut self, frame: usize, cube: &[Lit], effort: Effort, meter: &Meter) -> Result<usize, Stop> {
        self.lemma_deadline = self.spent + LEMMA_TICKS;
        self.add_lemma(frame, cube, effort, meter)
    }

    fn add_lemma(&mut self, mut frame: usize, cube: &[Lit], effort: Effort, meter: &Meter) -> Result<usize, Stop> {
        let core = self.core(frame - 1, cube);
        let mut cube = self.shrink(frame, core, effort, meter)?;
        while frame < self.frames.last() && self.attempt(frame, &cube, meter)? == Outcome::Unsat {
            cube = self.core(frame, &cube);
            frame += 1;
        }
        self.activity.bump(&cube);
        self.frames.add(&cube, frame, &self.model);
        self.add_images(frame, &cube, meter)?;
        Ok(frame)
    }

    /// Whether a state of the cube is known to be reachable.
    pub fn is_reached(&self, cube: &[Lit]) -> bool {
        self.model.has_initial_state(cube) || self.samples.meet(cube)
    }

    pub fn attempt(&mut self, frame: usize, cube: &[Lit], meter: &Meter) -> Result<Outcome, Stop> {
        if self.spent >= self.lemma_deadline {
            return Ok(Outcome::Paused);
        }
        self.can_enter(frame, cube, QUERY_TICKS, meter)
    }

    fn shrink(&mut self, frame: usize, mut cube: Vec<Lit>, effort: Effort, meter: &Meter) -> Result<Vec<Lit>, Stop> {
        let mut order = self.activity.ranked(&cube);
        order.reverse();
        // A lemma that repeats one of the frame before brings the two frames closer, so its literals go last.
        if let Some(parent) = self.frames.subsuming(&Cube::new(&cube), frame - 1) {
            order.sort_by_key(|lit| parent.contains(lit));
        }
        let mut needed = Vec::new();
        for lit in order {
            let Ok(at) = cube.binary_search(&lit) else { continue };
            match self.descend(frame, [&cube[..at], &cube[at + 1..]].concat(), &needed, effort, meter)? {
                Some(smaller) => cube = smaller,
                None => needed.push(lit),
            }
        }
        Ok(cube)
    }

    /// Looks for a part of the cube that the frame before this one cannot enter.
    fn descend(
        &mut self,
        frame: usize,
        mut cube: Vec<Lit>,
        needed: &[Lit],
        effort: Effort,
        meter: &Meter,
    ) -> Result<Option<Vec<Lit>>, Stop> {
        let mut blocked = 0;
        while !self.is_reached(&cube) {
            match self.attempt(frame - 1, &cube, meter)? {
                Outcome::Unsat => return Ok(Some(self.core(frame - 1, &cube))),
                Outcome::Paused => break,
                Outcome::Sat => {}
            }
            // Unless the state that was found can be blocked, the cube has to grow over it.
            let solver = &self.frames.solver(frame - 1, &self.model).solver;
            let (shared, lost): (Vec<Lit>, Vec<Lit>) = cube.iter().partition(|&&lit| solver.value(lit) == Some(true));
            let hopeless = lost.is_empty() || lost.iter().any(|lit| needed.contains(lit));
            if hopeless {
                break;
            }
            if blocked < effort.counterexamples && frame > 1 {
                let step = self.lift(frame - 1, &self.entering(&cube), meter)?;
                if self.block_counterexample(frame - 1, step.cube, effort.cubes, meter)? {
                    blocked += 1;
                    continue;
                }
            }
            (cube, blocked) = (shared, 0);
        }
        Ok(None)
    }

    fn block_counterexample(&mut self, frame: usize, cube: Vec<Lit>, cubes: u32, meter: &Meter) -> Result<bool, Stop> {
        let mut chain = Vec::from([cube]);
        let mut left = cubes;
        while let Some(cube) = chain.pop() {
            let frame = frame - chain.len();
            if frame == 0 || self.is_reached(&cube) {
                return Ok(false);
            }
            match self.attempt(frame - 1, &cube, meter)? {
                Outcome::Unsat => _ = self.add_lemma(frame, &cube, Effort::default(), meter)?,
                Outcome::Sat if left > 1 => {
                    left -= 1;
                    let step = self.lift(frame - 1, &self.entering(&cube), meter)?;
                    chain.extend([cube, step.cube]);
                }
                Outcome::Sat | Outcome::Paused => return Ok(false),
            }
        }
        Ok(true)
    }
}
