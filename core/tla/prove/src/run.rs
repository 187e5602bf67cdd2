//! A witness of the bit-level system, read as states of the spec.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::Witness;
use ravel_tla_encode::{Cause, Duty, Encoding, Obligation};
use ravel_tla_reference::Value;
use ravel_tla_resolve::ExprId;

/// A run that ends in a broken duty. Until the reference evaluator has replayed it, it is only a suspicion.
#[derive(Clone, Debug)]
pub struct Run {
    /// The states that are explored, from an initial one on. There is none if the duty is that of an initial state's way.
    pub states: Vec<Vec<Value>>,
    /// If the duty is that of a step, the state that it leads to, unless it has none.
    pub arrival: Option<Vec<Value>>,
    pub obligation: Obligation,
    /// For a failed evaluation.
    pub culprit: Option<(ExprId, Cause)>,
}

impl Run {
    /// Nothing if the witness breaks no duty.
    pub(crate) fn decode(encoding: &Encoding, witness: &Witness) -> Option<Run> {
        let (system, mut states, mut places) = (&encoding.system, Vec::new(), BTreeMap::new());
        let mut leaves = vec![false; system.aig.nodes().len()];
        system.latches.iter().zip(&witness.initial).for_each(|(latch, &value)| leaves[latch.current.node()] = value);
        for inputs in &witness.inputs {
            system.inputs.iter().zip(inputs).for_each(|(input, &value)| leaves[input.node()] = value);
            let values = system.aig.evaluate(|leaf| leaf.value(&leaves));
            let has_started = encoding.started.value(&values);
            if has_started {
                // Neither waiting nor a loop is part of the story.
                let state = encoding.free.state.values(&values)?;
                let place = *places.entry(state.clone()).or_insert(states.len());
                states.drain(place..).skip(1).for_each(|looped| _ = places.remove(&looped));
                states.push(state);
            }
            let (step, own) =
                if has_started { (&encoding.step, &encoding.duties[..]) } else { (&encoding.start, &[][..]) };
            let broken =
                |duties: &[Duty]| duties.iter().find(|duty| duty.broken.value(&values)).map(|duty| duty.obligation);
            let of_step = broken(own).is_none();
            if let Some(obligation) = broken(own).or(broken(&step.duties)) {
                let arrival = (of_step && step.taken.value(&values)).then(|| step.to.values(&values)).flatten();
                let culprit = match obligation {
                    Obligation::Evaluation(trouble) => encoding.causes.culprit(trouble, &values),
                    _ => None,
                };
                return Some(Run { states, arrival, obligation, culprit });
            }
            system.latches.iter().for_each(|latch| leaves[latch.current.node()] = latch.next.value(&values));
        }
        None
    }

    /// The steps from its first state to its last.
    pub fn steps(&self) -> usize {
        (self.states.len() + usize::from(self.arrival.is_some())).saturating_sub(1)
    }
}
