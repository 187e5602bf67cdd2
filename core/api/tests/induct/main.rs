//! Induction: the table, its counterexamples, and the answer.

#![cfg(feature = "certificates")]

mod bounds;
mod errors;
mod random;
mod table;
#[path = "../support/ticking.rs"]
mod ticking;

use std::sync::Arc;

use ravel_api::report::{Cell, CheckRequest, Counterexample, InductionReport, Inductive};
use ravel_api::{Induct, MemoryHost};

fn host(body: &str, config: &str) -> MemoryHost {
    let module = format!("---- MODULE T ---- EXTENDS Integers, Sequences, FiniteSets, TLC\n{body}\n====");
    let start = if config.starts_with("SPECIFICATION") { "" } else { "INIT Init NEXT Next " };
    MemoryHost::new(&[("T.tla", &module), ("T.cfg", &format!("{start}{config}"))])
}

fn request(invariant: &str) -> CheckRequest {
    let mut request = CheckRequest::default();
    (request.spec, request.invariant) = ("T.tla".into(), Some(invariant.into()));
    request
}

fn induct(body: &str, config: &str, invariant: &str) -> InductionReport {
    Induct::new(request(invariant), Arc::new(host(body, config))).finish()
}

#[track_caller]
fn expect(answer: Inductive, body: &str, config: &str, invariant: &str) -> InductionReport {
    let report = induct(body, config, invariant);
    assert_eq!(report.inductive, answer, "{report:#?}");
    report
}

fn mark(cell: &Cell) -> char {
    match cell {
        Cell { counterexample: Some(_), .. } => 'x',
        Cell { met: true, .. } => '.',
        _ => '?',
    }
}

/// Each row and then each goal, with its cells.
fn marks(report: &InductionReport) -> Vec<String> {
    let rows =
        report.conjuncts.iter().map(|row| format!("{} {}", row.text, String::from_iter(row.cells.iter().map(mark))));
    rows.chain(report.goals.iter().map(|goal| format!("{} {}", goal.name, mark(&goal.cell)))).collect()
}

fn columns(report: &InductionReport) -> Vec<&str> {
    report.actions.iter().map(|action| &*action.name).collect()
}

fn states(counterexample: &Counterexample) -> Vec<String> {
    counterexample.trace.states.iter().map(|state| state.meta.text.join("; ")).collect()
}
