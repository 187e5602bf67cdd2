//! Stepping by hand and evaluating expressions, through the API that the shells use.

mod animation;
mod evaluate;
mod limits;
mod position;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use ravel_api::report::{CheckRequest, Evaluation, Move, Position, Report, Trace};
use ravel_api::{Check, MemoryHost};

type State = BTreeMap<String, String>;

#[derive(Clone)]
struct Project {
    request: CheckRequest,
    host: MemoryHost,
}

impl Project {
    /// Module T, without a configuration.
    fn bare(body: &str) -> Project {
        let mut request = CheckRequest::default();
        (request.spec, request.workers) = ("T.tla".into(), Some(1));
        Project { request, host: MemoryHost::default() }.module("T", body)
    }

    fn new(body: &str, config: &str) -> Project {
        let mut project = Project::bare(&format!("EXTENDS Integers, Sequences, TLC\n{body}"));
        project.host.files.insert("T.cfg".into(), config.into());
        project
    }

    fn module(mut self, name: &str, body: &str) -> Project {
        self.host.files.insert(format!("{name}.tla"), format!("---- MODULE {name} ---- {body}\n====").into());
        self
    }

    fn check(&self) -> Report {
        Check::new(self.request.clone(), Arc::new(self.host.clone())).finish()
    }

    fn position(&self, path: &[Move]) -> Position {
        ravel_api::position(&self.request, path, Arc::new(self.host.clone()))
    }

    fn evaluate(&self, expressions: &[&str], states: &[State]) -> Vec<Vec<Evaluation>> {
        ravel_api::evaluate(&self.request, &owned(expressions), states, Arc::new(self.host.clone()))
    }

    /// The text of each result, or the code of its error.
    fn table(&self, expressions: &[&str], states: &[State]) -> Vec<Vec<String>> {
        self.evaluate(expressions, states).iter().map(|row| row.iter().map(outcome).collect()).collect()
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

fn outcome(evaluation: &Evaluation) -> String {
    assert_eq!(evaluation.text.is_some(), evaluation.value.is_some());
    match (&evaluation.text, &evaluation.error) {
        (Some(text), None) => text.clone(),
        (None, Some(error)) => error.code.clone(),
        _ => panic!("{evaluation:?}"),
    }
}

fn state(values: &[(&str, &str)]) -> State {
    values.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// A step of a spec whose only variable is `x`.
fn to(action: &str, x: &str) -> Move {
    Move { action: action.into(), state: state(&[("x", x)]) }
}

fn states_of(trace: &Trace) -> Vec<State> {
    let plain = |text: &[String]| trace.vars.iter().cloned().zip(text.iter().cloned()).collect();
    trace.states.iter().map(|it| it.meta.variables.clone().unwrap_or_else(|| plain(&it.meta.text))).collect()
}

fn path_of(trace: &Trace) -> Vec<Move> {
    states_of(trace).into_iter().map(|state| Move { state, ..Move::default() }).collect()
}

fn codes(position: &Position) -> Vec<&str> {
    position.diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
}

/// Each choice, as its action and its values.
fn choices(position: &Position) -> Vec<String> {
    let values = |step: &Move| step.state.values().cloned().collect::<Vec<_>>().join(" ");
    position.choices.iter().map(|choice| format!("{} {}", choice.step.action, values(&choice.step))).collect()
}
