//! An AIGER design is a system already. Its inputs and latches keep their order, and equal gates are merged.

use alloc::sync::Arc;
use alloc::vec;

use ravel_base::Meter;
use ravel_circuit::{Latch, Lit, Property};

use super::builder::{Builder, Built};
use super::{Encoding, Precision};
use crate::aiger::Aiger;

pub fn aiger(design: &Aiger, meter: &Arc<Meter>) -> Built<Encoding> {
    let (mut builder, mut images) = (Builder::new(meter), vec![Lit::FALSE]);
    for leaf in 0..design.inputs + design.latches.len() {
        builder.spend(1)?;
        images.push(if leaf < design.inputs { builder.input() } else { builder.latch() });
    }
    for [a, b] in &design.gates {
        builder.spend(1)?;
        images.push(builder.system.aig.and(a.through(&images), b.through(&images)));
    }
    let image = |lit: &Lit| lit.through(&images);
    for (latch, original) in builder.system.latches.iter_mut().zip(&design.latches) {
        *latch = Latch { next: image(&original.item.next), reset: original.item.reset.as_ref().map(image), ..*latch };
    }
    builder.system.constraints = design.constraints.iter().map(image).collect();
    let mut properties = vec![];
    properties.extend(design.bad.iter().map(|bad| Property::Bad(image(&bad.item))));
    for justice in &design.justice {
        builder.held += design.fairness.len() * size_of::<Lit>();
        builder.spend(design.fairness.len())?;
        properties.push(Property::Justice(justice.item.iter().chain(&design.fairness).map(image).collect()));
    }
    builder.finish(properties, Precision::Exact, None)
}
