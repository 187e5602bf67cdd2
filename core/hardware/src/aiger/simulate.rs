//! Replays a run on an AIGER design, gate by gate.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use num_bigint::BigUint;
use ravel_base::Meter;
use ravel_circuit::{Lit, Witness};

use super::Aiger;
use crate::trace::{Memory, Recorder};
use crate::{Property, PropertyKind, Replay, ReplayError, Role, Sort, Value};

pub fn replay(
    aiger: &Aiger,
    run: &Witness,
    property: &Property,
    meter: &Arc<Meter>,
    mut recorder: Option<&mut Recorder>,
) -> Result<Replay, ReplayError> {
    if run.initial.len() != aiger.latches.len() || run.inputs.iter().any(|inputs| inputs.len() != aiger.inputs) {
        return Err(ReplayError::Refused("the run does not have one value for each latch and input".into()));
    }
    let (mut words, mut memory) = (Vec::new(), Memory::new(meter));
    if let Some(recorder) = &mut recorder {
        // A binary file has any number of inputs for free, and each becomes a name and a list of bits.
        memory.add(aiger.inputs * 128)?;
        for (name, role, bits) in signals(aiger) {
            recorder.declare(name, role, Sort::bits(bits.len()))?;
            words.push(bits);
        }
    }
    let recurring: Vec<Lit> = match property.kind {
        PropertyKind::Bad => Vec::new(),
        PropertyKind::Justice => [&aiger.justice[property.index].item[..], &aiger.fairness].concat(),
    };
    let mut last_true = vec![None; recurring.len()];
    let (mut state, mut history) = (run.initial.clone(), Vec::new());
    for (step, inputs) in run.inputs.iter().enumerate() {
        meter.poll()?;
        let mut values = [&[false], &inputs[..], &state[..]].concat();
        for &[a, b] in &aiger.gates {
            values.push(value(&values, a) && value(&values, b));
        }
        let is_true = |lit| value(&values, lit);
        let mut latches = aiger.latches.iter().map(|latch| latch.item);
        if step == 0
            && let Some(latch) = latches.position(|it| it.reset.is_some_and(|to| is_true(to) != is_true(it.current)))
        {
            return Err(ReplayError::Refused(format!("latch {latch} does not start at its reset value")));
        }
        if let Some(constraint) = aiger.constraints.iter().position(|&lit| !is_true(lit)) {
            return Err(ReplayError::constraint(constraint, step));
        }
        if let Some(recorder) = &mut recorder {
            for (signal, bits) in words.iter().enumerate() {
                let mut word = BigUint::ZERO;
                bits.iter().zip(0..).for_each(|(&bit, place)| word.set_bit(place, is_true(bit)));
                recorder.record(signal, step, Value::Bits(word))?;
            }
        }
        if property.kind == PropertyKind::Justice {
            recurring.iter().zip(&mut last_true).filter(|(lit, _)| is_true(**lit)).for_each(|it| *it.1 = Some(step));
            memory.add(state.len())?;
            history.push(state);
        } else if is_true(aiger.bad[property.index].item) {
            return Ok(Replay { steps: step + 1, loop_start: None });
        }
        state = aiger.latches.iter().map(|latch| is_true(latch.item.next)).collect();
    }
    match property.kind {
        PropertyKind::Bad => Err(ReplayError::never_bad(&property.label())),
        PropertyKind::Justice => Replay::lasso(history.len(), history.iter().position(|old| *old == state), &last_true),
    }
}

fn value(values: &[bool], lit: Lit) -> bool {
    values[lit.node()] != lit.is_negated()
}

/// Each signal, with its least significant bit first.
fn signals(aiger: &Aiger) -> Vec<(String, Role, Vec<Lit>)> {
    let inputs = (0..aiger.inputs).map(|input| (aiger.input_names.get(&input), Lit::of(1 + input)));
    let latches = aiger.latches.iter().map(|latch| (latch.name.as_ref(), latch.item.current));
    let outputs = aiger.outputs.iter().map(|output| (output.name.as_ref(), output.item));
    let mut signals = words(Role::Input, 'i', inputs.collect());
    signals.extend(words(Role::State, 'l', latches.collect()));
    signals.extend(words(Role::Output, 'o', outputs.collect()));
    signals
}

/// Joins `count[0]` to `count[n]` into the word `count`, if each of them occurs once.
fn words(role: Role, letter: char, bits: Vec<(Option<&String>, Lit)>) -> Vec<(String, Role, Vec<Lit>)> {
    let mut groups: BTreeMap<&str, Vec<(usize, Lit)>> = BTreeMap::new();
    for &(name, lit) in &bits {
        if let Some((word, place)) = name.and_then(|name| bit_of_word(name)) {
            groups.entry(word).or_default().push((place, lit));
        }
    }
    groups.retain(|_, group| {
        group.sort_unstable();
        group.iter().enumerate().all(|(expected, bit)| bit.0 == expected)
    });
    let signal = |(position, &(name, lit)): (usize, &(Option<&String>, Lit))| {
        let Some(name) = name else { return Some((format!("{letter}{position}"), role, vec![lit])) };
        match bit_of_word(name).and_then(|(word, place)| Some((word, place, groups.get(word)?))) {
            Some((word, 0, group)) => Some((word.into(), role, group.iter().map(|bit| bit.1).collect())),
            Some(_) => None,
            None => Some((name.clone(), role, vec![lit])),
        }
    };
    bits.iter().enumerate().filter_map(signal).collect()
}

/// Yosys lists all names of a bit, with spaces between them. The first one counts.
fn bit_of_word(name: &str) -> Option<(&str, usize)> {
    let first = name.split_once("] ").map(|names| names.0).or(name.strip_suffix(']'))?;
    let (word, place) = first.rsplit_once('[')?;
    Some((word, place.parse().ok()?)).filter(|_| !word.is_empty())
}
