//! k-induction: no run is bad within k steps, and nowhere do k good steps lead to a bad one.
//!
//! A shortest bad run repeats no state. Two steps are required to differ only once a model has made them equal (Eén and
//! Sörensson, "Temporal induction by incremental SAT solving", 2003).

use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Meter, Stop};
use ravel_circuit::{Invariant, Lit, Node, System};

use crate::bmc::Bmc;
use crate::engine::{Answer, Engine, graph_bytes, spend};
use crate::sat::{Outcome, Solver};
use crate::unrolling::Unrolling;
use crate::words::{evaluate, spread, word};

pub struct Induction<S> {
    base: Bmc<S>,
    steps: Unrolling<S>,
    k: usize,
    /// Whether the inductive step holds for this k.
    inductive: bool,
    /// The property itself, which is the invariant if k is 1.
    property: Option<Invariant>,
}

impl<S: Solver> Induction<S> {
    pub fn new(system: &System, bad: Lit) -> Self {
        let nodes = system.aig.nodes();
        let leaves = (0..nodes.len()).filter(|&at| nodes[at] == Node::Leaf).map(Lit::of).collect();
        Induction {
            base: Bmc::new(system, bad),
            steps: Unrolling::from_anywhere(system, bad),
            k: 0,
            inductive: false,
            property: Some(Invariant { aig: system.aig.clone(), leaves, holds: !bad }),
        }
    }

    pub fn without_invariant(self) -> Self {
        Induction { property: None, ..self }
    }

    fn try_step(&mut self, ticks: &mut u64, meter: &Meter) -> Result<(), Stop> {
        if self.steps.frames.len() == self.k {
            return self.steps.extend(ticks);
        }
        let bad = self.steps.formula.load(self.steps.frames[self.k].bad, ticks);
        match self.steps.formula.solver.solve(&[bad], ticks, meter)? {
            Outcome::Unsat => self.inductive = true,
            Outcome::Paused => *ticks = 0,
            // A proof with k = 1 that needed the two states to differ would give no invariant.
            Outcome::Sat if self.k > 1 && self.forbid_repeats(ticks) => {}
            Outcome::Sat => {
                self.steps.formula.solver.add_clause(&[!bad]);
                self.k += 1;
            }
        }
        Ok(())
    }

    /// Requires the steps that have the same state in the last model to differ, and says whether there were any.
    fn forbid_repeats(&mut self, ticks: &mut u64) -> bool {
        let Unrolling { formula, frames, .. } = &mut self.steps;
        let leaf = |(at, node): (usize, &Node)| spread(*node == Node::Leaf && formula.chosen(Lit::of(at)));
        let mut values: Vec<u64> = formula.aig.nodes().iter().enumerate().map(leaf).collect();
        evaluate(&formula.aig, &mut values);
        spend(ticks, values.len() / 8 + frames.len() * (2 + frames[0].latches.len() / 16));

        let mut last_with = HashMap::new();
        let mut repeats = false;
        for frame in frames.iter() {
            let state: Vec<bool> = frame.latches.iter().map(|&lit| word(&values, lit) != 0).collect();
            if let Some(earlier) = last_with.insert(state, frame) {
                let pairs = earlier.latches.iter().zip(&frame.latches);
                let differences: Vec<Lit> = pairs.map(|(&a, &b)| formula.aig.xor(a, b)).collect();
                formula.require(&differences, ticks);
                repeats = true;
                // The formula is left whole after any number of these, so a turn need not outlast its ticks.
                if *ticks == 0 {
                    break;
                }
            }
        }
        repeats
    }
}

impl<S: Solver> Engine for Induction<S> {
    fn name(&self) -> &'static str {
        "k-induction"
    }

    fn depth(&self) -> usize {
        self.base.depth()
    }

    fn bytes(&self) -> usize {
        let property = self.property.as_ref().map_or(0, |property| graph_bytes(&property.aig));
        self.base.bytes().saturating_add(self.steps.bytes()).saturating_add(property)
    }

    fn run(&mut self, mut ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        // The base case matters little until the step holds, since a portfolio has a BMC of its own.
        let mut for_base = ticks / 8;
        ticks -= for_base;
        while ticks > 0 && !self.inductive {
            self.try_step(&mut ticks, meter)?;
        }
        for_base += ticks;
        if let Some(violated) = self.base.deepen(self.k, &mut for_base, meter)? {
            return Ok(Some(violated));
        }
        let proved = self.inductive && self.base.depth() >= self.k;
        Ok(proved.then(|| Answer::Holds(self.property.take().filter(|_| self.k <= 1))))
    }
}
