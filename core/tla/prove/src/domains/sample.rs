//! Some reachable states, found with the reference evaluator. It goes on first from those that show a new value.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use ravel_tla_encode::Shape;
use ravel_tla_reference::{Error, Evaluator, Value};

use crate::Subject;

/// The most states that are generated in all, from one state, and after the last new value.
const STATES: usize = 30_000;
const SUCCESSORS: usize = 2_000;
const PATIENCE: usize = 3_000;

/// Without a constraint, a spec may have no bound. The sample then goes no deeper, and lets a sequence grow no longer than
/// this or twice what it was, so that the circuit stays small enough to find a violation.
const DEPTH: usize = 250;
const LENGTH: usize = 12;

/// For specs whose states are costly.
const SECONDS: f64 = 2.0;

/// Adds the values of states that can be reached from `start`, or else from the initial states.
pub fn sample(subject: Subject, start: Option<&[Value]>, shapes: &mut [Shape]) {
    // An error only ends the sample. If it is reachable, the engines will find it.
    let _: Result<_, Error> = explore(subject, start, shapes);
}

fn longest_sequence(value: &Value) -> usize {
    match value {
        Value::Set(elements) => elements.iter().map(longest_sequence).max().unwrap_or(0),
        Value::Function(pairs) => {
            let own = if pairs.is_sequence() { pairs.len() } else { 0 };
            pairs.iter().map(|pair| longest_sequence(&pair.1)).fold(own, usize::max)
        }
        _ => 0,
    }
}

fn explore(subject: Subject, start: Option<&[Value]>, shapes: &mut [Shape]) -> Result<(), Error> {
    let (model, mut random) = (subject.model, Rng::with_seed(1));
    let mut evaluator = Evaluator::new(model, subject.sources, subject.meter.briefly(SECONDS));
    let (mut seen, mut waiting, mut promising) = (BTreeSet::new(), Vec::new(), Vec::new());
    let (mut from, mut generated, mut last_news) = (start.map(<[Value]>::to_vec), 0, 0);
    let length = |state: &[Value]| state.iter().map(longest_sequence).max().unwrap_or(0);
    let (mut depth, mut longest) = (0, LENGTH.max(2 * start.map_or(0, length)));
    while generated < STATES && generated < 2 * last_news + PATIENCE {
        let mut successors = Vec::new();
        evaluator.states_after(from.as_deref(), &mut |state| {
            successors.push(state.to_vec());
            if successors.len() < SUCCESSORS { Continue(()) } else { Break(()) }
        })?;
        generated += 1 + successors.len();
        random.shuffle(&mut successors);
        'states: for state in successors {
            let states = model.constraints.iter().map(|it| (it, Some(&state[..]), None));
            let steps = model.action_constraints.iter().filter(|_| from.is_some());
            if from.is_none() {
                longest = longest.max(2 * length(&state));
            }
            if seen.contains(&state) || model.constraints.is_empty() && (depth == DEPTH || length(&state) > longest) {
                continue;
            }
            for (constraint, current, next) in states.chain(steps.map(|it| (it, from.as_deref(), Some(&state[..])))) {
                if !evaluator.holds(constraint.expr, current, next)? {
                    continue 'states;
                }
            }
            seen.insert(state.clone());
            if shapes.iter().zip(&state).all(|(shape, value)| shape.contains(value)) {
                waiting.push((state, depth + 1));
            } else {
                shapes.iter_mut().zip(&state).for_each(|(shape, value)| shape.add(value));
                promising.push((state, depth + 1));
                last_news = generated;
            }
        }
        let list = if promising.is_empty() || !waiting.is_empty() && random.u8(..4) == 0 {
            &mut waiting
        } else {
            &mut promising
        };
        let Some(last) = list.len().checked_sub(1) else { break };
        let next = list.swap_remove(if random.u8(..16) == 0 { random.usize(..=last) } else { last });
        (from, depth) = (Some(next.0), next.1);
    }
    Ok(())
}
