//! Whole checks, through the API that the shells use.

mod configuration;
#[path = "../support/generating.rs"]
mod generating;
mod language;
mod limits;
mod manual;
mod symmetry;
mod temporal;
mod verdicts;

use std::sync::Arc;

use ravel_api::MemoryHost;
use ravel_api::report::{CheckRequest, Report, Verdict};

const EXTENDS: &str = "EXTENDS Integers, Sequences, FiniteSets, TLC";

fn check_with(body: &str, config: &str, adjust: impl FnOnce(&mut CheckRequest)) -> Report {
    let extends = if body.starts_with("EXTENDS") { "" } else { EXTENDS };
    let spec = format!("---- MODULE T ---- {extends}\n{body}\n====");
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = ("T.tla".into(), Some(1));
    adjust(&mut request);
    generating::check_both_ways(request, &Arc::new(MemoryHost::new(&[("T.tla", &spec), ("T.cfg", config)])))
}

fn check(body: &str, config: &str) -> Report {
    check_with(body, config, |_| {})
}

#[track_caller]
fn expect(verdict: Verdict, body: &str, config: &str) -> Report {
    let report = check(body, config);
    assert_eq!(report.verdict, verdict, "{report:#?}");
    report
}

fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
}

/// Each state of the trace, as its variables' values.
fn states(report: &Report) -> Vec<String> {
    report.trace.iter().flat_map(|trace| &trace.states).map(|state| state.meta.text.join(" ")).collect()
}
