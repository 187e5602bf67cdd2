//! The three obligations of an inductive invariant.

use alloc::borrow::Cow;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_circuit::{Aig, Invariant, Lit, Node, Property, System, liveness_to_safety};
use ravel_hardware::Encoding;

use crate::Refusal;
use crate::prover::follows;

/// What a node takes in a graph, with its entry in the table and its images.
pub const NODE_BYTES: usize = 64;

/// The system that a property's invariant is about, and the literal that it has to exclude.
pub fn as_safety(encoding: &Encoding, property: usize) -> (Cow<'_, System>, Lit) {
    match &encoding.properties[property] {
        Property::Bad(bad) => (Cow::Borrowed(&encoding.system), *bad),
        Property::Justice(justice) => {
            let (system, bad) = liveness_to_safety(&encoding.system, justice);
            (Cow::Owned(system), bad)
        }
    }
}

/// Shows that no run of `system` makes `bad` true. `name` is the property's, for a refusal.
pub fn discharge(
    system: &System,
    bad: Lit,
    invariant: &Invariant,
    name: &str,
    meter: &Arc<Meter>,
) -> Result<(), Refusal> {
    let _lease =
        meter.lease((system.aig.nodes().len() + invariant.aig.nodes().len()).saturating_mul(2 * NODE_BYTES))?;
    let mut aig = system.aig.clone();

    // The step that follows: each latch has the value of its next-state function, and each input is new.
    let mut successors = vec![None; aig.nodes().len()];
    for latch in &system.latches {
        successors[latch.current.node()] = Some(latch.next);
    }
    let later = copy(&system.aig, &mut aig, |aig, node| successors[node].unwrap_or_else(|| aig.leaf()));
    let holds = instance(invariant, &mut aig, |leaf| leaf);
    let holds_later = instance(invariant, &mut aig, |leaf| leaf.through(&later));

    let resets = system.latches.iter().filter_map(|latch| Some(!aig.xor(latch.current, latch.reset?))).collect();
    let step = system.constraints.iter().map(|constraint| constraint.through(&later)).chain([holds]).collect();
    let obligations: [(Vec<Lit>, Lit, &str); 3] = [
        (resets, holds, "is false in an initial state"),
        (vec![holds], !bad, "allows a bad state"),
        (step, holds_later, "is not kept by every step"),
    ];
    for (mut premises, conclusion, failure) in obligations {
        premises.extend(&system.constraints);
        if !follows(&aig, &premises, conclusion, meter)? {
            return Err(Refusal::Unproved(format!("the invariant for {name} {failure}")));
        }
    }
    Ok(())
}

/// The invariant in `target`, where `place` says what stands for each input and latch of the system.
fn instance(invariant: &Invariant, target: &mut Aig, place: impl Fn(Lit) -> Lit) -> Lit {
    let mut leaves = invariant.leaves.iter();
    let images = copy(&invariant.aig, target, |aig, _| leaves.next().map_or_else(|| aig.leaf(), |&leaf| place(leaf)));
    invariant.holds.through(&images)
}

/// Gives the image of each node. `leaf` is asked for those of the leaves, in order.
fn copy(source: &Aig, target: &mut Aig, mut leaf: impl FnMut(&mut Aig, usize) -> Lit) -> Vec<Lit> {
    let mut images = Vec::with_capacity(source.nodes().len());
    for (at, &node) in source.nodes().iter().enumerate() {
        images.push(match node {
            Node::False => Lit::FALSE,
            Node::Leaf => leaf(target, at),
            Node::And(a, b) => target.and(a.through(&images), b.through(&images)),
        });
    }
    images
}
