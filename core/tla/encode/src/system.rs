//! A model as one transition system, with one literal for all that can go wrong.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Sources};
use ravel_circuit::{Latch, Lit, System};
use ravel_tla_resolve::Model;

use crate::bits::FreeState;
use crate::builder::Encoded;
use crate::duties::{Duty, Move};
use crate::evaluate::Encoder;
use crate::shape::Shape;
use crate::trouble::Causes;

/// What is assumed of a model to make it finite. To step outside is a broken duty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// One for each variable.
    pub shapes: Vec<Shape>,
    /// How deep a recursion that depends on the state is followed.
    pub recursion: u32,
}

/// The system waits until `start` is kept. From then on it takes `step` if that is kept, and otherwise stays where it is.
pub struct Encoding {
    /// Its latches are the bits of `free`, in order, and then `started`. Each has a constant reset.
    ///
    /// The constraints read only latches, and cut off no run: they are true until a duty has been broken.
    pub system: System,
    /// Some duty is broken.
    pub bad: Lit,
    /// Until it is true, the other latches stand for no state.
    pub started: Lit,
    pub free: FreeState,
    pub start: Move,
    pub step: Move,
    /// Those of the state itself.
    pub duties: Vec<Duty>,
    pub causes: Causes,
    _lease: Option<Lease>,
}

pub fn encode(model: &Model, sources: &Sources, bounds: &Bounds, meter: &Arc<Meter>) -> Encoded<Encoding> {
    let mut encoder = Encoder::new(model, sources, meter.clone(), bounds.recursion);
    let free = encoder.free_state(&bounds.shapes)?;
    let started = encoder.aig().leaf();
    let (start, step) = (encoder.step(None, &bounds.shapes)?, encoder.step(Some(&free.state), &bounds.shapes)?);
    let (duties, may_be_explored) = (encoder.state_duties(&free.state)?, encoder.may_be_explored(&free.state)?);

    let (mut latches, mut is_fixed) = (Vec::with_capacity(free.bits.len() + 1), true);
    for (current, atom) in &free.bits {
        let (first, later) = (encoder.atom(&start.to, atom)?, encoder.atom(&step.to, atom)?);
        let aig = encoder.aig();
        let later = aig.mux(step.kept, later, *current);
        is_fixed &= first.node() == 0;
        latches.push(Latch {
            current: *current,
            next: aig.mux(started, later, first),
            reset: Some(Lit::FALSE.negated_if(first == Lit::TRUE)),
        });
    }
    let aig = encoder.aig();
    latches.push(Latch { current: started, next: aig.or(started, start.kept), reset: Some(Lit::FALSE) });

    let at_start = aig.any(start.duties.iter().map(|duty| duty.broken));
    let later = aig.any(duties.iter().chain(&step.duties).map(|duty| duty.broken));
    let bad = aig.mux(started, later, at_start);
    // With a single initial state that fits, the resets are that state.
    let always = is_fixed && start.kept == Lit::TRUE && at_start == Lit::FALSE;
    let facts = free
        .well_formed
        .iter()
        .chain([&may_be_explored])
        .map(|&fact| if always { fact } else { aig.or(!started, fact) });
    let constraints = facts.filter(|&fact| fact != Lit::TRUE).collect();

    let out = &mut encoder.out;
    let system =
        System { aig: core::mem::take(&mut out.aig), inputs: core::mem::take(&mut out.inputs), latches, constraints };
    let (causes, _lease) = (core::mem::take(&mut out.causes), out.lease.take());
    Ok(Encoding { system, bad, started, free, start, step, duties, causes, _lease })
}
