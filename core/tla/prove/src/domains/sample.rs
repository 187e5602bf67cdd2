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

/// For specs whose states are costly.
const SECONDS: f64 = 2.0;

/// Adds the values of states that can be reached from `start`, or else from the initial states.
pub fn sample(subject: Subject, start: Option<&[Value]>, shapes: &mut [Shape]) {
    // An error only ends the sample. If it is reachable, the engines will find it.
    let _: Result<_, Error> = explore(subject, start, shapes);
}

fn explore(subject: Subject, start: Option<&[Value]>, shapes: &mut [Shape]) -> Result<(), Error> {
    let (model, mut random) = (subject.model, Rng::with_seed(1));
    let mut evaluator = Evaluator::new(model, subject.sources, subject.meter.briefly(SECONDS));
    let (mut seen, mut waiting, mut promising) = (BTreeSet::new(), Vec::new(), Vec::new());
    let (mut from, mut generated, mut last_news) = (start.map(<[Value]>::to_vec), 0, 0);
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
            if seen.contains(&state) {
                continue;
            }
            for (constraint, current, next) in states.chain(steps.map(|it| (it, from.as_deref(), Some(&state[..])))) {
                if !evaluator.holds(constraint.expr, current, next)? {
                    continue 'states;
                }
            }
            seen.insert(state.clone());
            if shapes.iter().zip(&state).all(|(shape, value)| shape.contains(value)) {
                waiting.push(state);
            } else {
                shapes.iter_mut().zip(&state).for_each(|(shape, value)| shape.add(value));
                promising.push(state);
                last_news = generated;
            }
        }
        let list = if promising.is_empty() || !waiting.is_empty() && random.u8(..4) == 0 {
            &mut waiting
        } else {
            &mut promising
        };
        let Some(last) = list.len().checked_sub(1) else { break };
        from = Some(list.swap_remove(if random.u8(..16) == 0 { random.usize(..=last) } else { last }));
    }
    Ok(())
}
