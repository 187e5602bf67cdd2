//! Reset functions. A latch that has one is read through a choice: its function in the first step, and itself later.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Aig, Latch, Lit, Node, System};

/// The latch's reset, unless that is constant or absent.
pub fn function(latch: &Latch) -> Option<Lit> {
    latch.reset.filter(|reset| reset.node() != 0)
}

/// Each node with its reset, if it has one. A node comes after those that it reads in the first step.
fn in_order(system: &System) -> impl Iterator<Item = (usize, Option<Lit>)> {
    let nodes = system.aig.nodes();
    let mut resets = vec![None; nodes.len()];
    system.latches.iter().for_each(|latch| resets[latch.current.node()] = latch.reset);
    let mut entered = vec![false; nodes.len()];
    let (mut order, mut stack) = (Vec::with_capacity(nodes.len()), Vec::new());
    for root in 0..nodes.len() {
        stack.push((root, false));
        while let Some((at, leaving)) = stack.pop() {
            if leaving {
                order.push(at);
            } else if !core::mem::replace(&mut entered[at], true) {
                stack.push((at, true));
                match nodes[at] {
                    Node::And(a, b) => stack.extend([(a.node(), false), (b.node(), false)]),
                    _ => stack.extend(resets[at].map(|reset| (reset.node(), false))),
                }
            }
        }
    }
    order.into_iter().map(move |at| (at, resets[at]))
}

/// Completes the values of the first step from those of the inputs and the latches that start free.
pub fn apply(system: &System, values: &mut [bool]) {
    let value = |values: &[bool], lit: Lit| values[lit.node()] != lit.is_negated();
    for (at, reset) in in_order(system) {
        match (system.aig.nodes()[at], reset) {
            (Node::And(a, b), _) => values[at] = value(values, a) && value(values, b),
            (_, Some(reset)) => values[at] = value(values, reset),
            _ => {}
        }
    }
}

/// A system without reset functions, its bad literal, and the origin of each leaf as in a `Reduction`.
pub fn remove_functions(given: &System, bad: Lit) -> (System, Lit, Vec<Lit>) {
    let mut aig = Aig::default();
    let first = aig.leaf();
    let mut origins = vec![Lit::FALSE; 2];
    origins.extend(given.latches.iter().map(|latch| latch.current).chain(given.inputs.iter().copied()));
    let mut images = vec![Lit::FALSE; given.aig.nodes().len()];
    origins[2..].iter().for_each(|leaf| images[leaf.node()] = aig.leaf());
    let currents: Vec<Lit> = given.latches.iter().map(|latch| latch.current.through(&images)).collect();

    for (at, reset) in in_order(given) {
        match (given.aig.nodes()[at], reset) {
            (Node::And(a, b), _) => images[at] = aig.and(a.through(&images), b.through(&images)),
            (_, Some(reset)) if reset.node() != 0 => images[at] = aig.mux(first, reset.through(&images), images[at]),
            _ => {}
        }
    }
    let image = |lit: &Lit| lit.through(&images);
    let mut latches = vec![Latch { current: first, next: Lit::FALSE, reset: Some(Lit::TRUE) }];
    latches.extend(given.latches.iter().zip(currents).map(|(latch, current)| {
        let reset = if function(latch).is_some() { Some(Lit::FALSE) } else { latch.reset };
        Latch { current, next: image(&latch.next), reset }
    }));
    let (inputs, constraints) = (given.inputs.iter().map(image), given.constraints.iter().map(image));
    (System { aig, inputs: inputs.collect(), latches, constraints: constraints.collect() }, image(&bad), origins)
}
