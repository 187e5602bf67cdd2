//! An invariant as bytes. Its leaves are positions among the inputs and the latches, so that it does not depend on how
//! the encoder numbers gates.

use alloc::sync::Arc;
use alloc::vec;

use hashbrown::HashMap;
use ravel_base::{Lease, Meter};
use ravel_circuit::{Invariant, Lit, Node, System};
use ravel_hardware::{Encoding, Precision};

use super::induction::{NODE_BYTES, as_safety};
use crate::Refusal;
use crate::bytes::{Reader, Writer, malformed};

const INPUT: usize = 0;
const LATCH: usize = 1;
const GATE: usize = 2;

/// Writes one property's part of the evidence. `None` if the invariant is of no use for a proof: it has a leaf that the
/// system lacks, or the system lacks some runs of the design.
pub fn write_invariant(writer: &mut Writer, encoding: &Encoding, property: usize, invariant: &Invariant) -> Option<()> {
    let (system, _) = as_safety(encoding, property);
    writer.count(match encoding.precision {
        Precision::Exact => 0,
        Precision::Over(cells) => cells.max(1),
        Precision::Under(_) => return None,
    });
    let inputs = system.inputs.iter().enumerate().map(|(at, &input)| (input, (INPUT, at)));
    let latches = system.latches.iter().enumerate().map(|(at, latch)| (latch.current, (LATCH, at)));
    let (positions, mut leaves): (HashMap<_, _>, _) = (inputs.chain(latches).collect(), invariant.leaves.iter());
    writer.count(invariant.aig.nodes().len() - 1);
    for &node in &invariant.aig.nodes()[1..] {
        if let Node::And(a, b) = node {
            writer.count(GATE);
            writer.number(a.0.into());
            writer.number(b.0.into());
        } else {
            let &(tag, position) = positions.get(leaves.next()?)?;
            writer.count(tag);
            writer.count(position);
        }
    }
    writer.number(invariant.holds.0.into());
    Some(())
}

/// Only those under which a proof is one for the design can be written.
pub(super) fn read_precision(reader: &mut Reader) -> Result<Precision, Refusal> {
    Ok(match reader.below(1 << 24, "the cells of an array")? {
        0 => Precision::Exact,
        cells => Precision::Over(cells),
    })
}

pub(super) fn read_invariant(
    reader: &mut Reader,
    system: &System,
    meter: &Arc<Meter>,
) -> Result<(Invariant, Lease), Refusal> {
    let nodes = reader.count()?;
    if nodes > ravel_hardware::MAX_GATES {
        return Err(malformed("an invariant has more gates than a design may have"));
    }
    let lease = meter.lease(nodes.saturating_mul(NODE_BYTES))?;
    let (mut invariant, mut images) = (Invariant::default(), vec![Lit::FALSE]);
    // A gate can name only the nodes before it, so there is no cycle.
    let lit = |reader: &mut Reader, images: &[Lit]| {
        reader.below(2 * images.len(), "a literal of an invariant").map(|lit| Lit(lit as u32).through(images))
    };
    for _ in 0..nodes {
        let leaf = match reader.below(GATE + 1, "the kind of a node")? {
            INPUT => system.inputs[reader.below(system.inputs.len(), "an input of the design")?],
            LATCH => system.latches[reader.below(system.latches.len(), "a latch of the design")?].current,
            _ => {
                let (a, b) = (lit(reader, &images)?, lit(reader, &images)?);
                images.push(invariant.aig.and(a, b));
                continue;
            }
        };
        invariant.leaves.push(leaf);
        images.push(invariant.aig.leaf());
    }
    invariant.holds = lit(reader, &images)?;
    Ok((invariant, lease))
}
