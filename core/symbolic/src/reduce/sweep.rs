//! Finds equal signals. Simulation proposes classes, and SAT proves each member equal to the first of its class, or gives
//! values that split the class. Across steps the proof is by induction, with all of the equalities as the hypothesis
//! (van Eijk, "Sequential equivalence checking based on structural similarities", 2000).

use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use hashbrown::HashMap;
use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, Node, System};

use super::unmerged;
use crate::engine::spend;
use crate::formula::Formula;
use crate::sat::{Outcome, Solver};
use crate::words::{Runs, advance, allowed, cost, evaluate, spread, word};

const SIMULATED_RUNS: u64 = 4;
const SIMULATED_STEPS: usize = 64;
/// A pair that takes longer than this, and one tick for each node, is given up.
const QUERY_TICKS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Latches that are equal in every run.
    Latches,
    /// Gates that are equal in any state.
    Gates,
    /// Latches and gates that are equal in every run.
    Signals,
}

/// What is being proved, in one pass over the nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Anywhere,
    AtReset,
    AfterAStep,
}

/// A sweep with any solver.
pub trait Sweeper: Send {
    /// Takes the same reduced system in each call. In the end it gives the equalities as `Reduction::merge` takes them.
    fn run(&mut self, system: &System, ticks: u64, meter: &Meter) -> Result<Option<Vec<Lit>>, Stop>;

    fn bytes(&self) -> usize;
}

pub struct Sweep<S> {
    scope: Scope,
    /// The ticks that are left before it gives up.
    budget: u64,
    random: Rng,
    /// For each node, the first of its class. Empty until the first step has been simulated.
    equals: Vec<Lit>,
    claim: Claim,
    formula: Formula<S>,
    /// The images of the nodes in the step of the hypothesis.
    before: Vec<Lit>,
    /// The images of the leaves in the step that is being checked.
    leaves: Vec<Lit>,
    /// The images in that step of the nodes that the pass is done with, merged as proved. Empty before a pass.
    images: Vec<Lit>,
    /// Whether this pass has split a class.
    split: bool,
}

impl<S: Solver> Sweep<S> {
    pub fn new(scope: Scope, budget: u64) -> Self {
        Sweep {
            scope,
            budget,
            random: Rng::with_seed(1),
            equals: Vec::new(),
            claim: if scope == Scope::Gates { Claim::Anywhere } else { Claim::AtReset },
            formula: Formula::by_cones(),
            before: Vec::new(),
            leaves: Vec::new(),
            images: Vec::new(),
            split: false,
        }
    }

    /// Separates the nodes that differ in one of the lanes, and says whether any did.
    fn refine(&mut self, system: &System, values: &[u64], lanes: u64) -> bool {
        spend(&mut self.budget, cost(system));
        if self.equals.is_empty() {
            let candidates = if self.scope == Scope::Latches { 1 + system.latches.len() } else { values.len() };
            self.equals = unmerged(system);
            (0..candidates).for_each(|at| self.equals[at] = Lit::FALSE.negated_if(values[at] & 1 == 1));
        }
        let mut firsts = HashMap::new();
        for (at, equal) in self.equals.iter_mut().enumerate() {
            let difference = (values[at] ^ word(values, *equal)) & lanes;
            if difference != 0 {
                let negated = equal.is_negated();
                let first = firsts.entry((equal.node(), difference)).or_insert(Lit::of(at).negated_if(negated));
                *equal = first.negated_if(negated);
            }
        }
        !firsts.is_empty()
    }

    fn propose(&mut self, system: &System) {
        let enough = self.budget - self.budget / 4;
        for seed in 0..SIMULATED_RUNS {
            let mut runs = Runs::new(system, seed);
            while runs.steps < SIMULATED_STEPS && runs.alive != 0 && (self.budget > enough || self.equals.is_empty()) {
                let mut lanes = runs.alive;
                if self.scope == Scope::Gates {
                    runs.values[1..=system.latches.len() + system.inputs.len()].fill_with(|| self.random.u64(..));
                    evaluate(&system.aig, &mut runs.values);
                    (runs.steps, lanes) = (runs.steps + 4, !0);
                    spend(&mut self.budget, cost(system));
                } else {
                    spend(&mut self.budget, runs.step(system));
                }
                self.refine(system, &runs.values, lanes);
            }
        }
    }

    fn start_pass(&mut self, system: &System) {
        self.formula = Formula::by_cones();
        if self.claim == Claim::AfterAStep {
            self.assume(system);
        }
        self.leaves = vec![Lit::FALSE];
        for latch in &system.latches {
            let known = match self.claim {
                Claim::Anywhere => None,
                Claim::AtReset => latch.reset,
                Claim::AfterAStep => Some(latch.next.through(&self.before)),
            };
            self.leaves.push(known.unwrap_or_else(|| self.formula.aig.leaf()));
        }
        self.leaves.extend(system.inputs.iter().map(|_| self.formula.aig.leaf()));
        self.images = vec![Lit::FALSE];
        self.split = false;
    }

    /// Builds a step in which the equalities and the constraints are true.
    fn assume(&mut self, system: &System) {
        let before = &mut self.before;
        before.clear();
        for (at, (&node, &equal)) in system.aig.nodes().iter().zip(&self.equals).enumerate() {
            let own = match node {
                Node::And(a, b) => self.formula.aig.and(a.through(before), b.through(before)),
                Node::Leaf if equal.node() == at => self.formula.aig.leaf(),
                Node::Leaf => equal.through(before),
                Node::False => Lit::FALSE,
            };
            let image = if equal.node() == at { own } else { equal.through(before) };
            if own != image {
                self.formula.require(&[own, !image], &mut self.budget);
                self.formula.require(&[!own, image], &mut self.budget);
            }
            before.push(image);
        }
        for constraint in &system.constraints {
            self.formula.require(&[constraint.through(before)], &mut self.budget);
        }
        spend(&mut self.budget, before.len() / 2);
    }

    /// Settles the next node, or moves it to a smaller class.
    fn check_node(&mut self, system: &System, meter: &Meter) -> Result<(), Stop> {
        let at = self.images.len();
        let own = match system.aig.nodes()[at] {
            Node::And(a, b) => self.formula.aig.and(a.through(&self.images), b.through(&self.images)),
            _ => self.leaves[at],
        };
        spend(&mut self.budget, at % 2);
        let equal = self.equals[at];
        let image = if equal.node() == at { own } else { equal.through(&self.images) };
        match if own == image { Outcome::Unsat } else { self.can_differ(own, image, meter)? } {
            Outcome::Unsat => {
                self.images.push(image);
                return Ok(());
            }
            Outcome::Sat => self.refine_by_model(system),
            Outcome::Paused => {}
        }
        self.split = true;
        if self.equals[at] == equal {
            self.equals[at] = Lit::of(at);
        }
        Ok(())
    }

    fn can_differ(&mut self, a: Lit, b: Lit, meter: &Meter) -> Result<Outcome, Stop> {
        let [a, b] = [a, b].map(|lit| self.formula.load(lit, &mut self.budget));
        let limit = QUERY_TICKS + self.equals.len() as u64;
        let mut ticks = limit;
        let mut outcome = self.formula.solver.solve(&[a, !b], &mut ticks, meter)?;
        if outcome == Outcome::Unsat {
            outcome = self.formula.solver.solve(&[!a, b], &mut ticks, meter)?;
        }
        self.budget = self.budget.saturating_sub(8 + limit - ticks);
        Ok(outcome)
    }

    /// The model's value in lane 0. The other lanes are near it, and random where it leaves a choice.
    fn near_model(&mut self, image: Lit) -> u64 {
        let noise = match self.formula.value(image) {
            _ if image.node() == 0 => 0,
            Some(_) => 1 << self.random.u32(..64),
            None => self.random.u64(..),
        };
        spread(self.formula.chosen(image)) ^ (noise & !1)
    }

    fn refine_by_model(&mut self, system: &System) {
        let mut values = vec![0; self.equals.len()];
        let (mut lanes, mut chosen) = (!0, 1..self.leaves.len());
        spend(&mut self.budget, chosen.len() / 4);
        if self.claim == Claim::AfterAStep {
            for at in chosen.clone() {
                let equal = self.equals[at];
                values[at] = if equal.node() == at { self.near_model(self.before[at]) } else { word(&values, equal) };
            }
            evaluate(&system.aig, &mut values);
            let equalities = values.iter().zip(&self.equals).map(|(value, &equal)| !(value ^ word(&values, equal)));
            lanes = equalities.fold(allowed(system, &values), |lanes, equal| lanes & equal);
            advance(system, &mut values);
            spend(&mut self.budget, 2 * cost(system));
            chosen.start += system.latches.len();
        }
        chosen.for_each(|at| values[at] = self.near_model(self.leaves[at]));
        // What is inductive stays true from here on, so later steps may split more classes, which saves whole passes.
        for _ in 0..if self.claim == Claim::Anywhere { 1 } else { SIMULATED_STEPS } {
            evaluate(&system.aig, &mut values);
            spend(&mut self.budget, cost(system));
            if !self.refine(system, &values, lanes) {
                break;
            }
            lanes &= allowed(system, &values);
            advance(system, &mut values);
            system.inputs.iter().for_each(|input| values[input.node()] = self.random.u64(..));
        }
    }
}

impl<S: Solver> Sweeper for Sweep<S> {
    fn run(&mut self, system: &System, ticks: u64, meter: &Meter) -> Result<Option<Vec<Lit>>, Stop> {
        let nodes = system.aig.nodes().len();
        if self.equals.is_empty() && nodes as u64 > self.budget / 4 {
            return Ok(Some(unmerged(system)));
        }
        let pause = self.budget.saturating_sub(ticks);
        while self.budget > pause {
            if self.equals.is_empty() {
                self.propose(system);
            } else if self.images.is_empty() {
                if self.equals.iter().enumerate().all(|(at, equal)| equal.node() == at) {
                    return Ok(Some(unmerged(system)));
                }
                self.start_pass(system);
            } else if self.images.len() < if self.scope == Scope::Latches { 1 + system.latches.len() } else { nodes } {
                self.check_node(system, meter)?;
            } else if self.claim == Claim::AtReset || (self.claim == Claim::AfterAStep && self.split) {
                self.claim = Claim::AfterAStep;
                self.images.clear();
            } else {
                return Ok(Some(core::mem::take(&mut self.equals)));
            }
        }
        if self.budget > 0 {
            return Ok(None);
        }
        // Half an induction proves nothing, but each equality of gates stands by itself.
        let mut equals = unmerged(system);
        if self.claim == Claim::Anywhere {
            let proved = self.images.len();
            equals[..proved].copy_from_slice(&self.equals[..proved]);
        }
        Ok(Some(equals))
    }

    fn bytes(&self) -> usize {
        self.formula.bytes().saturating_add(24 * self.equals.len())
    }
}
