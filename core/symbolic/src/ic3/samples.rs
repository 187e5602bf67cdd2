//! States that random runs have reached.
//!
//! Where processes take turns, most of what is true for a few steps is false after more. A lemma that excludes a sample
//! is of that kind, so generalisation stops short of it. And an obligation that has a sample is a witness.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, System, Witness};

use crate::engine::graph_bytes;
use crate::words::{Runs, spread, word};

/// The most moments that are kept, each with 64 states.
const MOMENTS: usize = 1024;

/// The lengths of the runs, in turn. Most steps with random inputs change nothing.
const LENGTHS: [usize; 4] = [64, 256, 1024, 4096];
const MOMENTS_PER_RUN: usize = 32;

#[derive(Default)]
pub struct Samples {
    /// Absent if there are to be none.
    system: Option<Box<System>>,
    /// For each latch, its word at each moment.
    words: Vec<Vec<u64>>,
    /// For each moment, the lanes that count, and the seed of the runs with their steps so far.
    alive: Vec<u64>,
    origins: Vec<(u64, usize)>,
    runs: Option<Runs>,
    seed: u64,
    pub ticks: u64,
}

impl Samples {
    pub fn of(system: &System) -> Samples {
        Samples {
            system: Some(Box::new(system.clone())),
            words: vec![Vec::new(); system.latches.len()],
            ..Samples::default()
        }
    }

    pub fn bytes(&self) -> usize {
        self.system.as_ref().map_or(0, |system| graph_bytes(&system.aig))
            + 8 * (self.words.len() + 3) * self.alive.len()
    }

    /// Goes on until it has had this many ticks in all, and gives those that it has taken now.
    pub fn gather(&mut self, ticks: u64, meter: &Meter) -> Result<u64, Stop> {
        let (Some(system), before) = (&self.system, self.ticks) else { return Ok(0) };
        while self.ticks < ticks && self.alive.len() < MOMENTS {
            let length = LENGTHS[self.seed as usize % LENGTHS.len()];
            let runs = self.runs.get_or_insert_with(|| Runs::new(system, self.seed));
            self.ticks += runs.step(system) as u64;
            if runs.steps.is_multiple_of(length / MOMENTS_PER_RUN) {
                meter.poll()?;
                self.words
                    .iter_mut()
                    .zip(&system.latches)
                    .for_each(|(all, it)| all.push(word(&runs.values, it.current)));
                self.alive.push(runs.alive);
                self.origins.push((self.seed, runs.steps));
            }
            if runs.steps == length {
                (self.runs, self.seed) = (None, self.seed + 1);
            }
        }
        Ok(self.ticks - before)
    }

    /// The moment and the lane of a sample in the cube.
    fn find(&self, cube: &[Lit]) -> Option<(usize, u32)> {
        self.alive.iter().enumerate().find_map(|(moment, &alive)| {
            let narrow = |lanes: u64, lit: &Lit| {
                Some(lanes & (self.words[lit.node() - 1][moment] ^ spread(lit.is_negated())))
                    .filter(|&lanes| lanes != 0)
            };
            let lanes = cube.iter().try_fold(alive, narrow).filter(|&lanes| lanes != 0)?;
            Some((moment, lanes.trailing_zeros()))
        })
    }

    pub fn meet(&self, cube: &[Lit]) -> bool {
        self.find(cube).is_some()
    }

    /// Adds literals of `whole` to a part of it, the earlier ones first, until it has no sample that `whole` has not.
    pub fn avoid(&self, part: &mut Vec<Lit>, whole: impl FnOnce() -> Vec<Lit>) {
        let Some(mut sample) = self.find(part) else { return };
        let whole = whole();
        let is_false = |lit: Lit, (moment, lane): (usize, u32)| {
            (self.words[lit.node() - 1][moment] >> lane & 1 == 1) == lit.is_negated()
        };
        while let Some(&lit) = whole.iter().find(|&&lit| is_false(lit, sample)) {
            part.push(lit);
            let Some(next) = self.find(part) else { break };
            sample = next;
        }
        part.sort_unstable();
    }

    /// The steps that lead to a sample in the cube.
    pub fn run_into(&self, cube: &[Lit]) -> Option<Witness> {
        let (system, (moment, lane)) = (self.system.as_ref()?, self.find(cube)?);
        let (seed, steps) = self.origins[moment];
        let (mut runs, mut witness) = (Runs::new(system, seed), Witness::default());
        let value = |runs: &Runs, lit| word(&runs.values, lit) >> lane & 1 == 1;
        witness.initial = system.latches.iter().map(|latch| value(&runs, latch.current)).collect();
        for _ in 1..steps {
            runs.step(system);
            witness.inputs.push(system.inputs.iter().map(|&input| value(&runs, input)).collect());
        }
        Some(witness)
    }
}
