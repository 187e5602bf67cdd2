//! Consecutive steps of a system as one formula. The graph folds constants and shares equal gates across steps.

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Stop;
use ravel_circuit::{Lit, Node, System, Witness};

use crate::engine::{graph_bytes, spend};
use crate::formula::Formula;
use crate::sat::Solver;

/// Well short of what a literal can number.
const MOST_NODES: usize = 1 << 29;

/// The formula's literals for one step.
pub struct Frame {
    pub latches: Vec<Lit>,
    pub inputs: Vec<Lit>,
    pub bad: Lit,
}

pub struct Unrolling<S> {
    system: System,
    bad: Lit,
    pub formula: Formula<S>,
    pub frames: Vec<Frame>,
    /// The state after the last frame.
    next: Vec<Lit>,
}

impl<S: Solver> Unrolling<S> {
    pub fn from_reset(system: &System, bad: Lit) -> Self {
        Self::new(system, bad, true)
    }

    pub fn from_anywhere(system: &System, bad: Lit) -> Self {
        Self::new(system, bad, false)
    }

    fn new(system: &System, bad: Lit, resets: bool) -> Self {
        let mut formula = Formula::<S>::default();
        let starts = system.latches.iter().map(|latch| latch.reset.filter(|_| resets));
        let next = starts.map(|start| start.unwrap_or_else(|| formula.aig.leaf())).collect();
        Unrolling { system: system.clone(), bad, formula, frames: Vec::new(), next }
    }

    pub fn bytes(&self) -> usize {
        let frame = size_of::<Frame>() + size_of::<Lit>() * (self.system.latches.len() + self.system.inputs.len());
        let frames = self.frames.len().saturating_mul(frame);
        graph_bytes(&self.system.aig).saturating_add(frames).saturating_add(self.formula.bytes())
    }

    /// Adds a step in which the constraints are true.
    pub fn extend(&mut self, ticks: &mut u64) -> Result<(), Stop> {
        let (system, aig) = (&self.system, &mut self.formula.aig);
        let nodes = system.aig.nodes();
        if aig.nodes().len() + nodes.len() > MOST_NODES {
            return Err(Stop::Memory);
        }
        let inputs: Vec<Lit> = system.inputs.iter().map(|_| aig.leaf()).collect();
        let mut images = vec![Lit::FALSE; nodes.len()];
        let leaves = system.latches.iter().map(|latch| &latch.current).chain(&system.inputs);
        for (leaf, image) in leaves.zip(self.next.iter().chain(&inputs)) {
            images[leaf.node()] = image.negated_if(leaf.is_negated());
        }
        for (at, node) in nodes.iter().enumerate() {
            if let Node::And(a, b) = *node {
                images[at] = aig.and(a.through(&images), b.through(&images));
            }
        }
        spend(ticks, 32 + nodes.len());
        for constraint in &system.constraints {
            self.formula.require(&[constraint.through(&images)], ticks);
        }
        let next = system.latches.iter().map(|latch| latch.next.through(&images)).collect();
        let latches = core::mem::replace(&mut self.next, next);
        self.frames.push(Frame { latches, inputs, bad: self.bad.through(&images) });
        Ok(())
    }

    /// The run in the last model.
    pub fn witness(&self) -> Witness {
        let values = |lits: &[Lit]| lits.iter().map(|&lit| self.formula.chosen(lit)).collect::<Vec<bool>>();
        let inputs = self.frames.iter().map(|frame| values(&frame.inputs)).collect();
        Witness { initial: values(&self.frames[0].latches), inputs, loop_start: None }
    }
}
