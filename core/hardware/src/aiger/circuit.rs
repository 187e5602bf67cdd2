//! Witness circuits (Yu, Biere and Heljanko, "Progress in Certifying Hardware Model Checking Results"): the design
//! itself, with one property that implies all of its own and is inductive.

use alloc::format;
use alloc::vec::Vec;

use ravel_circuit::{Aig, Invariant, Lit, Node, Property, System};

use crate::Encoding;

pub fn witness_circuit(encoding: Encoding, invariants: &[Invariant], binary: bool) -> Option<Vec<u8>> {
    let (mut system, mut bad) = (encoding.system, Lit::FALSE);
    for property in &encoding.properties {
        if let Property::Bad(lit) = property {
            bad = system.aig.or(bad, *lit);
        }
    }
    for invariant in invariants {
        let holds = copy(invariant, &mut system.aig)?;
        bad = system.aig.or(bad, !holds);
    }
    Some(write(&system, bad, binary))
}

fn copy(invariant: &Invariant, aig: &mut Aig) -> Option<Lit> {
    let (mut leaves, mut images) = (invariant.leaves.iter().copied(), Vec::new());
    for node in invariant.aig.nodes() {
        images.push(match *node {
            Node::False => Lit::FALSE,
            Node::Leaf => leaves.next().filter(|leaf| aig.nodes().get(leaf.node()) == Some(&Node::Leaf))?,
            Node::And(a, b) => aig.and(a.through(&images), b.through(&images)),
        });
    }
    (invariant.holds.node() < images.len()).then(|| invariant.holds.through(&images))
}

/// The encoding of an AIGER design has its inputs first and its latches next, so its literals are the file's.
fn write(system: &System, bad: Lit, binary: bool) -> Vec<u8> {
    let (inputs, latches, variables) = (system.inputs.len(), system.latches.len(), system.aig.nodes().len() - 1);
    let (tag, gates) = (if binary { "aig" } else { "aag" }, variables - inputs - latches);
    let mut text = format!("{tag} {variables} {inputs} {latches} 0 {gates} 1 {}\n", system.constraints.len());
    if !binary {
        text.extend(system.inputs.iter().map(|input| format!("{}\n", input.0)));
    }
    for latch in &system.latches {
        if !binary {
            text += &format!("{} ", latch.current.0);
        }
        text += &format!("{} {}\n", latch.next.0, latch.reset.unwrap_or(latch.current).0);
    }
    text.extend([&bad].into_iter().chain(&system.constraints).map(|lit| format!("{}\n", lit.0)));
    let mut bytes = text.into_bytes();
    for (gate, node) in system.aig.nodes().iter().enumerate() {
        let Node::And(a, b) = *node else { continue };
        let (gate, high, low) = (Lit::of(gate).0, a.max(b).0, a.min(b).0);
        if !binary {
            bytes.extend(format!("{gate} {high} {low}\n").bytes());
            continue;
        }
        for mut difference in [gate - high, high - low] {
            while difference >= 0x80 {
                bytes.push(difference as u8 | 0x80);
                difference >>= 7;
            }
            bytes.push(difference as u8);
        }
    }
    bytes
}
