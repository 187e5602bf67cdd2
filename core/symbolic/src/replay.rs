//! Checks a witness by simulation.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Lit, Property, System, Witness};

use crate::words::{advance, allowed, evaluate, set, spread, word};

/// Whether the witness is a run of the system that violates the property.
pub fn violates(system: &System, property: &Property, witness: &Witness) -> bool {
    let fits = witness.initial.len() == system.latches.len()
        && witness.inputs.iter().all(|inputs| inputs.len() == system.inputs.len());
    if !fits || witness.inputs.is_empty() {
        return false;
    }
    let mut values = vec![0; system.aig.nodes().len()];
    for (latch, &value) in system.latches.iter().zip(&witness.initial) {
        set(&mut values, latch.current, spread(value));
    }
    let state = |values: &[u64]| system.latches.iter().map(|latch| word(values, latch.current)).collect::<Vec<_>>();
    let mut unmet = match property {
        Property::Bad(_) => Vec::new(),
        Property::Justice(lits) => lits.clone(),
    };
    let mut loop_state = None;
    for (step, inputs) in witness.inputs.iter().enumerate() {
        if step > 0 {
            advance(system, &mut values);
        }
        for (&input, &value) in system.inputs.iter().zip(inputs) {
            set(&mut values, input, spread(value));
        }
        evaluate(&system.aig, &mut values);
        let mut resets = system.latches.iter().filter_map(|latch| Some((latch.current, latch.reset?)));
        let misses_a_reset = step == 0 && resets.any(|(latch, reset)| word(&values, latch) != word(&values, reset));
        if misses_a_reset || allowed(system, &values) == 0 {
            return false;
        }
        if witness.loop_start == Some(step) {
            loop_state = Some(state(&values));
        }
        if loop_state.is_some() {
            unmet.retain(|&lit| word(&values, lit) == 0);
        }
    }
    match property {
        Property::Bad(bad) => word(&values, *bad) != 0 && witness.loop_start.is_none(),
        Property::Justice(_) => {
            advance(system, &mut values);
            unmet.is_empty() && loop_state == Some(state(&values))
        }
    }
}

/// Drops the steps after the first bad one.
pub fn cut_at_bad(system: &System, bad: Lit, witness: &mut Witness) {
    let mut values = vec![0; system.aig.nodes().len()];
    system
        .latches
        .iter()
        .zip(&witness.initial)
        .for_each(|(latch, &value)| set(&mut values, latch.current, spread(value)));
    let is_bad = |inputs: &Vec<bool>| {
        system.inputs.iter().zip(inputs).for_each(|(&input, &value)| set(&mut values, input, spread(value)));
        evaluate(&system.aig, &mut values);
        let is_bad = word(&values, bad) != 0;
        advance(system, &mut values);
        is_bad
    };
    if let Some(step) = witness.inputs.iter().position(is_bad) {
        witness.inputs.truncate(step + 1);
    }
}
