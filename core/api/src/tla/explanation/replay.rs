//! Finds the action of each step of a given trace, for as long as there is one.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_tla_compile::State;
use ravel_tla_reference::{Error, ErrorKind, Label};

use super::given::Given;
use crate::tla::confirm::Judge;
use crate::tla::trace::Behavior;

impl Judge<'_> {
    /// The start of the trace that is a behaviour. If that is not all, also the index of the state that does not
    /// follow, which is one past the last for a loop that does not close.
    pub(super) fn replay(&mut self, given: &Given) -> Result<(Behavior, Option<usize>), Error> {
        let mut behavior = Behavior { states: Vec::new(), labels: Vec::new(), loop_start: None, closing: None };
        let back = given.loop_start.map(|start| &given.states[start]);
        for (at, (state, action)) in given.states.iter().chain(back).zip(&given.actions).enumerate() {
            self.evaluator.context.level = at as u64;
            let Some(label) = self.step_to(behavior.states.last(), state, action)? else {
                return Ok((behavior, Some(at)));
            };
            if at == given.states.len() {
                (behavior.loop_start, behavior.closing) = (given.loop_start, Some(label));
            } else {
                behavior.states.push(state.clone());
                behavior.labels.push(label);
            }
        }
        Ok((behavior, None))
    }

    /// The action called `action` if it takes this step, or else the first that does.
    fn step_to(&mut self, from: Option<&State>, to: &State, action: &str) -> Result<Option<Label>, Error> {
        if let Some(behavior) = self.model.behavior.as_ref().filter(|_| from == Some(to)) {
            return Ok(Some(Label { name: "Stuttering".into(), arguments: Vec::new(), span: behavior.next.span }));
        }
        let mut found = None;
        let visit = &mut |made: State, label: Label| {
            let meant = made == *to && (action.is_empty() || label.to_string() == action);
            if meant || made == *to && found.is_none() {
                found = Some(label);
            }
            if meant { Break(()) } else { Continue(()) }
        };
        // Testing a given state can fail where making the states does not.
        let result = match (self.evaluator.ways_to(from.map(|from| &from[..]), to, visit), from) {
            (result @ (Ok(()) | Err(Error { kind: ErrorKind::Stopped(_), .. })), _) => result,
            (_, Some(from)) => self.evaluator.successors(from, visit),
            (_, None) => self.evaluator.initial(visit),
        };
        if found.is_some() { Ok(found) } else { result.map(|()| None) }
    }
}
