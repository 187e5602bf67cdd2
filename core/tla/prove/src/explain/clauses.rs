//! An engine's invariant as the cubes that it excludes once the system has started.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Aig, Invariant, Lit, Node};
use ravel_tla_encode::{Encoded, Encoding, Failure};

/// The most cubes into which one conjunct is multiplied out.
const MOST_CUBES: usize = 4096;

/// Ascending. The node of a literal is the place of its bit in the state.
pub type Cube = Vec<Lit>;

/// The literals of which this one is the conjunction.
fn conjuncts(aig: &Aig, lit: Lit) -> BTreeSet<Lit> {
    let (mut waiting, mut seen, mut found) = (vec![lit], BTreeSet::new(), BTreeSet::new());
    while let Some(lit) = waiting.pop() {
        match aig.nodes()[lit.node()] {
            _ if lit == Lit::TRUE || !seen.insert(lit) => {}
            Node::And(a, b) if !lit.is_negated() => waiting.extend([a, b]),
            _ => drop(found.insert(lit)),
        }
    }
    found
}

pub fn cubes(encoding: &Encoding, invariant: &Invariant) -> Encoded<BTreeSet<Cube>> {
    let too_large = || Failure::TooLarge(None, "an invariant that is no list of lemmas about the state");
    let places: BTreeMap<_, _> = encoding.free.bits.iter().enumerate().map(|(at, bit)| (bit.0.node(), at)).collect();
    let (aig, mut bits) = (&invariant.aig, BTreeMap::new());
    let leaves = (0..aig.nodes().len()).filter(|&at| aig.nodes()[at] == Node::Leaf);
    bits.extend(leaves.zip(&invariant.leaves));

    // Each entry is part of a cube, and the literals of the graph that are yet to be taken into it.
    let mut found = BTreeSet::new();
    for conjunct in conjuncts(aig, invariant.holds) {
        let (mut waiting, mut count) = (vec![(Cube::new(), vec![!conjunct])], 0);
        while let Some((mut cube, mut rest)) = waiting.pop() {
            let Some(lit) = rest.pop() else {
                cube.sort_unstable();
                cube.dedup();
                found.extend(cube.windows(2).all(|pair| pair[0] != !pair[1]).then_some(cube));
                continue;
            };
            match aig.nodes()[lit.node()] {
                Node::False if lit == Lit::FALSE => continue,
                Node::False => {}
                Node::And(a, b) if lit.is_negated() => {
                    count += 1;
                    waiting.push((cube.clone(), [&rest[..], &[!a]].concat()));
                    rest.push(!b);
                }
                Node::And(a, b) => rest.extend([a, b]),
                Node::Leaf => match bits.get(&lit.node()).ok_or_else(too_large)?.negated_if(lit.is_negated()) {
                    latch if latch == encoding.started => {}
                    latch if latch == !encoding.started => continue,
                    latch => {
                        let place = places.get(&latch.node()).ok_or_else(too_large)?;
                        cube.push(Lit::of(*place).negated_if(latch.is_negated()));
                    }
                },
            }
            if count > MOST_CUBES {
                return Err(too_large());
            }
            waiting.push((cube, rest));
        }
    }
    Ok(found)
}
