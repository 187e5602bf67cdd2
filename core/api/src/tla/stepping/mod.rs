//! Going through a spec by hand, on the reference evaluator. Nothing is printed, written or run.

mod evaluate;
mod guard;
mod position;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Meter, Phase, Stop};
use ravel_report::CheckRequest;
use ravel_tla_compile::State;
use ravel_tla_reference::{Error, ErrorKind, Value, ValueReader};
use ravel_tla_resolve::Spec;

pub use self::evaluate::evaluate;
pub use self::position::position;
use super::answer::Answer;
use super::confirm::Judge;

impl Judge<'_> {
    /// Draws depend only on the seed and the place in the path, so that a step that was offered can be taken.
    fn stand_at(&mut self, level: usize) {
        let context = &mut self.evaluator.context;
        context.level = level as u64;
        context.reseed(self.request.seed ^ context.level);
    }
}

/// Reads the states of a trace in turn. Most variables keep their value, which is then read only once.
struct StateReader<'a> {
    spec: &'a Spec,
    values: ValueReader<'a>,
    last: Vec<Option<(&'a str, Value)>>,
}

impl<'a> StateReader<'a> {
    fn new(spec: &'a Spec) -> Self {
        StateReader { spec, values: ValueReader::new(spec), last: alloc::vec![None; spec.variables.len()] }
    }

    /// Names that are not variables are ignored. An error says what is wrong with the state.
    fn read(&mut self, texts: &'a BTreeMap<String, String>) -> Result<State, String> {
        let mut state = Vec::with_capacity(self.last.len());
        for (variable, last) in self.spec.variables.iter().zip(&mut self.last) {
            let name = &variable.name;
            let text = texts.get(name).ok_or_else(|| format!("it has no value for `{name}`"))?;
            let value = match last.take() {
                Some((known, value)) if known == text => value,
                _ => self.values.read(text).map_err(|error| format!("its `{name}` cannot be read ({error})"))?,
            };
            *last = Some((text, value.clone()));
            state.push(value);
        }
        Ok(state)
    }
}

/// The evaluator looks at the clock only after some thousands of steps, and reading a state is none of those.
fn poll(meter: &Meter, request: &CheckRequest) -> Result<(), Error> {
    meter.poll().map_err(|stop| {
        let message = match stop {
            Stop::Cancelled => "the evaluation was cancelled".into(),
            _ => Answer::stopped(stop, request).reason.unwrap_or_default(),
        };
        let diagnostic = Diagnostic::error(Phase::Evaluation, "stopped", None, message).into();
        Error { kind: ErrorKind::Stopped(stop), diagnostic }
    })
}
