//! Makes a system smaller before the engines see it, and carries their answers back.
//!
//! Signals are merged only if they are equal in every step, whatever its inputs, that follows steps in which the
//! constraints were true. So the smaller system has the same runs, and the constraints may be simplified like the rest.

mod constants;
mod resets;
mod sweep;

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_circuit::{Aig, Invariant, Latch, Lit, Node, System, Witness};

use crate::engine::graph_bytes;
use crate::portfolio::Guidance;
pub use sweep::{Scope, Sweep, Sweeper};

pub struct Reduction {
    /// Its resets are constant or absent. Its nodes are the latches, then the inputs, then the gates.
    pub system: System,
    pub bad: Lit,
    /// For node 0 and each leaf, the given system's literal that it equals after the first step.
    origins: Vec<Lit>,
    /// The equalities that merging has relied on.
    facts: Conjunction,
    has_reset_functions: bool,
}

impl Reduction {
    /// Does what takes linear time: removes reset functions, constant latches, and whatever cannot matter.
    pub fn new(given: &System, bad: Lit) -> Reduction {
        let has_reset_functions = given.latches.iter().any(|latch| resets::function(latch).is_some());
        let (system, bad, origins) = resets::remove_functions(given, bad);
        let mut reduction = Reduction { system, bad, origins, facts: Conjunction::new(), has_reset_functions };
        reduction.rebuild(&unmerged(&reduction.system));
        reduction.merge(&constants::find(&reduction.system), true);
        reduction
    }

    pub fn bytes(&self) -> usize {
        graph_bytes(&self.system.aig).saturating_add(graph_bytes(&self.facts.invariant.aig))
    }

    /// Replaces each node by its entry in `equals`, which is itself or a literal of an earlier node. If `sequential`,
    /// the equalities are inductive together. If not, they are true in any state.
    pub fn merge(&mut self, equals: &[Lit], sequential: bool) {
        let merged = || equals.iter().enumerate().map(|(at, &to)| [Lit::of(at), to]).filter(|[lit, to]| lit != to);
        if merged().next().is_none() {
            return;
        }
        if sequential {
            let images = self.facts.copy(&self.system.aig, merged().flatten(), |node| self.origins[node]);
            for [lit, to] in merged() {
                self.facts.add_equality(lit.through(&images), to.through(&images));
            }
        }
        self.rebuild(equals);
        // Gates that have folded away leave their operands behind.
        self.rebuild(&unmerged(&self.system));
    }

    /// Copies the cone of influence of the bad literal and the constraints.
    fn rebuild(&mut self, equals: &[Lit]) {
        let old = &self.system;
        let nodes = old.aig.nodes();
        let mut nexts = vec![Lit::FALSE; nodes.len()];
        old.latches.iter().for_each(|latch| nexts[latch.current.node()] = latch.next);
        let mut needed = vec![false; nodes.len()];
        let mut stack: Vec<Lit> = old.constraints.iter().copied().chain([self.bad]).collect();
        while let Some(lit) = stack.pop() {
            let at = lit.node();
            match nodes[at] {
                _ if core::mem::replace(&mut needed[at], true) => {}
                _ if equals[at].node() != at => stack.push(equals[at]),
                Node::And(a, b) => stack.extend([a, b]),
                _ => stack.push(nexts[at]),
            }
        }

        let (mut aig, mut origins) = (Aig::default(), vec![Lit::FALSE]);
        let mut images = vec![Lit::FALSE; nodes.len()];
        for at in (1..nodes.len()).filter(|&at| needed[at]) {
            images[at] = match nodes[at] {
                _ if equals[at].node() != at => equals[at].through(&images),
                Node::And(a, b) => aig.and(a.through(&images), b.through(&images)),
                _ => {
                    origins.push(self.origins[at]);
                    aig.leaf()
                }
            };
        }
        let kept = |leaf: Lit| needed[leaf.node()] && equals[leaf.node()] == leaf;
        let image = |lit: Lit| lit.through(&images);
        let inputs = old.inputs.iter().copied().filter(|&input| kept(input)).map(image).collect();
        let latches = old.latches.iter().filter(|latch| kept(latch.current));
        let latches = latches.map(|latch| Latch { current: image(latch.current), next: image(latch.next), ..*latch });
        let mut constraints: Vec<Lit> = old.constraints.iter().copied().map(image).collect();
        constraints.retain(|&lit| lit != Lit::TRUE);
        self.system = System { aig, inputs, latches: latches.collect(), constraints };
        self.bad = image(self.bad);
        self.origins = origins;
    }

    /// A run of the given system from one of the reduced system. What cannot matter is false.
    pub fn witness(&self, given: &System, reduced: &Witness) -> Witness {
        let mut values = vec![false; given.aig.nodes().len()];
        for (latch, &value) in self.system.latches.iter().zip(&reduced.initial) {
            values[self.origins[latch.current.node()].node()] = value;
        }
        values[0] = false;
        let mut witness = Witness::default();
        for inputs in &reduced.inputs {
            for (input, &value) in self.system.inputs.iter().zip(inputs) {
                values[self.origins[input.node()].node()] = value;
            }
            if witness.inputs.is_empty() {
                resets::apply(given, &mut values);
                witness.initial = given.latches.iter().map(|latch| values[latch.current.node()]).collect();
            }
            witness.inputs.push(given.inputs.iter().map(|input| values[input.node()]).collect());
        }
        witness
    }

    /// The same for the latches that are left.
    pub fn guidance(&self, given: &System, guidance: &Guidance) -> Guidance {
        let origins: Vec<Lit> = self.system.latches.iter().map(|latch| self.origins[latch.current.node()]).collect();
        let kept: HashMap<Lit, usize> = origins.iter().copied().zip(0..).collect();
        let places: Vec<Option<usize>> = given.latches.iter().map(|latch| kept.get(&latch.current).copied()).collect();
        let restricted = |permutation: &Vec<Option<usize>>| {
            let mut images = vec![None; origins.len()];
            for (place, image) in places.iter().zip(permutation) {
                place.iter().for_each(|&place| images[place] = image.and_then(|image| places[image]));
            }
            images
        };
        Guidance { permutations: guidance.permutations.iter().map(restricted).collect() }
    }

    /// An invariant of the given system from one of the reduced system.
    pub fn invariant(&self, given: &System, reduced: &Invariant) -> Invariant {
        let mut all = self.facts.clone();
        let mut origins = vec![Lit::FALSE; reduced.aig.nodes().len()];
        let leaves = origins.iter_mut().zip(reduced.aig.nodes()).filter(|(_, node)| **node == Node::Leaf);
        leaves.zip(&reduced.leaves).for_each(|((origin, _), leaf)| *origin = leaf.through(&self.origins));
        let images = all.copy(&reduced.aig, [reduced.holds], |node| origins[node]);
        all.add(reduced.holds.through(&images));

        if self.has_reset_functions {
            // So far it speaks of the steps after the first. The first step is the one that meets the resets.
            let later = core::mem::replace(&mut all.invariant.holds, Lit::TRUE);
            let resets = || given.latches.iter().filter_map(|latch| Some([latch.current, latch.reset?]));
            let images = all.copy(&given.aig, resets().flatten(), Lit::of);
            resets().for_each(|[latch, reset]| all.add_equality(latch.through(&images), reset.through(&images)));
            all.invariant.holds = all.invariant.aig.or(all.invariant.holds, later);
        }
        all.invariant
    }
}

/// Each node as equal only to itself.
fn unmerged(system: &System) -> Vec<Lit> {
    (0..system.aig.nodes().len()).map(Lit::of).collect()
}

/// An invariant of the given system, as it is being put together.
#[derive(Clone)]
struct Conjunction {
    invariant: Invariant,
    /// The invariant's leaf for each node of the given system that has one.
    leaves: HashMap<usize, Lit>,
}

impl Conjunction {
    fn new() -> Conjunction {
        let invariant = Invariant { holds: Lit::TRUE, ..Invariant::default() };
        Conjunction { invariant, leaves: HashMap::from_iter([(0, Lit::FALSE)]) }
    }

    fn add(&mut self, lit: Lit) {
        self.invariant.holds = self.invariant.aig.and(self.invariant.holds, lit);
    }

    fn add_equality(&mut self, a: Lit, b: Lit) {
        let differ = self.invariant.aig.xor(a, b);
        self.add(!differ);
    }

    /// Copies the cones of `roots`, and gives the image of each node in them. `origin` says which literal of the given
    /// system a leaf stands for.
    fn copy(&mut self, from: &Aig, roots: impl IntoIterator<Item = Lit>, origin: impl Fn(usize) -> Lit) -> Vec<Lit> {
        let nodes = from.nodes();
        let mut needed = vec![false; nodes.len()];
        roots.into_iter().for_each(|root| needed[root.node()] = true);
        for at in (0..nodes.len()).rev() {
            if let (true, Node::And(a, b)) = (needed[at], nodes[at]) {
                (needed[a.node()], needed[b.node()]) = (true, true);
            }
        }
        let Invariant { aig, leaves, .. } = &mut self.invariant;
        let mut images = vec![Lit::FALSE; nodes.len()];
        for at in (1..nodes.len()).filter(|&at| needed[at]) {
            images[at] = if let Node::And(a, b) = nodes[at] {
                aig.and(a.through(&images), b.through(&images))
            } else {
                let origin = origin(at);
                let leaf = self.leaves.entry(origin.node()).or_insert_with(|| {
                    leaves.push(Lit::of(origin.node()));
                    aig.leaf()
                });
                leaf.negated_if(origin.is_negated())
            };
        }
        images
    }
}
