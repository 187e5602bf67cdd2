//! The states of a small model and the steps between them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{StateMeta, Trace, TraceState};

/// The states of a small model and the steps between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Graph {
    /// The names of the variables.
    pub vars: Vec<String>,
    /// In the order of their discovery.
    pub states: Vec<GraphState>,
    /// The steps.
    pub edges: Vec<GraphEdge>,
}

/// A node of a graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphState {
    /// The value of each of `vars`, in TLA+ syntax.
    pub text: Vec<String>,
    /// Whether it is an initial state.
    pub initial: bool,
}

/// A step, by the indices of its states.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphEdge {
    /// The state before.
    pub from: u32,
    /// The state after.
    pub to: u32,
    /// The action's name, with its arguments.
    pub action: String,
}

impl From<&Trace> for Graph {
    fn from(trace: &Trace) -> Graph {
        let state = |(at, state): (usize, &TraceState)| GraphState { text: state.meta.text.clone(), initial: at == 0 };
        let step = |(to, state): (u32, &TraceState)| GraphEdge { from: to - 1, to, action: state.meta.call() };
        let mut edges: Vec<_> = (0..).zip(&trace.states).skip(1).map(step).collect();
        let from = edges.len() as u32;
        let closing = |to| match &trace.closing {
            _ if to == from => "(stutters)".into(),
            Some(step) => step.call(),
            None => "(repeats)".into(),
        };
        edges.extend(trace.loop_start.map(|to| GraphEdge { from, to, action: closing(to) }));
        Graph { vars: trace.vars.clone(), states: trace.states.iter().enumerate().map(state).collect(), edges }
    }
}

impl StateMeta {
    /// The action's name, with its arguments.
    pub(crate) fn call(&self) -> String {
        if self.arguments.is_empty() {
            self.action.clone()
        } else {
            format!("{}({})", self.action, self.arguments.join(", "))
        }
    }
}
