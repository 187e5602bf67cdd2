//! Simulation of 64 runs at once. Each node has a word, and each run is a *lane*: one bit of every word.

use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_circuit::{Aig, Lit, Node, System};

/// The same value in every lane.
pub fn spread(value: bool) -> u64 {
    u64::from(value).wrapping_neg()
}

pub fn word(values: &[u64], lit: Lit) -> u64 {
    values[lit.node()] ^ spread(lit.is_negated())
}

pub fn set(values: &mut [u64], leaf: Lit, word: u64) {
    values[leaf.node()] = word ^ spread(leaf.is_negated());
}

/// Computes the gates from the leaves.
pub fn evaluate(aig: &Aig, values: &mut [u64]) {
    for (at, node) in aig.nodes().iter().enumerate() {
        if let Node::And(a, b) = *node {
            values[at] = word(values, a) & word(values, b);
        }
    }
}

/// The ticks that one pass over a system takes.
pub fn cost(system: &System) -> usize {
    1 + system.aig.nodes().len() / 24 + (system.inputs.len() + system.latches.len()) / 12
}

/// The lanes in which every constraint is true.
pub fn allowed(system: &System, values: &[u64]) -> u64 {
    system.constraints.iter().fold(!0, |lanes, &lit| lanes & word(values, lit))
}

/// Gives each latch its next value.
pub fn advance(system: &System, values: &mut [u64]) {
    let next: Vec<u64> = system.latches.iter().map(|latch| word(values, latch.next)).collect();
    for (latch, next) in system.latches.iter().zip(next) {
        set(values, latch.current, next);
    }
}

/// Random runs of a system whose resets are constant or absent. They depend on the seed alone.
pub struct Runs {
    random: Rng,
    /// For each input, the lanes in which it keeps its value. A counter gets far only while its reset stays off.
    held: Vec<u64>,
    pub values: Vec<u64>,
    /// The lanes that have met the constraints in every step so far.
    pub alive: u64,
    pub steps: usize,
}

impl Runs {
    pub fn new(system: &System, seed: u64) -> Runs {
        let mut random = Rng::with_seed(seed);
        let mut values = vec![0; system.aig.nodes().len()];
        for latch in &system.latches {
            let first = latch.reset.map_or_else(|| random.u64(..), |reset| spread(reset == Lit::TRUE));
            set(&mut values, latch.current, first);
        }
        // The four quarters of the lanes hold none, a quarter, a half and three quarters of the inputs.
        let mut hold = || {
            let (a, b) = (random.u64(..), random.u64(..));
            (a & b & (0xffff << 16)) | (a & (0xffff << 32)) | ((a | b) & (0xffff << 48))
        };
        let held = system.inputs.iter().map(|_| hold()).collect();
        Runs { random, held, values, alive: !0, steps: 0 }
    }

    /// Computes the values of one more step, and gives the ticks that this took.
    pub fn step(&mut self, system: &System) -> usize {
        if self.steps > 0 {
            advance(system, &mut self.values);
        }
        // Many designs want a reset in the first step, so an input is held only from the second.
        let holding = spread(self.steps > 1);
        self.steps += 1;
        let (mut failing, mut passes) = (!0, 0);
        while failing != 0 && passes < 4 {
            let holding = holding & spread(passes == 0);
            for (input, held) in system.inputs.iter().zip(&self.held) {
                self.values[input.node()] ^= self.random.u64(..) & failing & !(held & holding);
            }
            evaluate(&system.aig, &mut self.values);
            failing = self.alive & !allowed(system, &self.values);
            passes += 1;
        }
        self.alive &= !failing;
        passes * cost(system)
    }
}
