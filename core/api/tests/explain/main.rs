//! The invariants that `Prove` prints. Each is checked twice: as a certificate, and by `Induct`.

mod kinds;
mod names;
mod quantifiers;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Inductive, Report, Verdict};
use ravel_api::{Induct, MemoryHost, Prove};

fn host(body: &str, config: &str) -> Arc<MemoryHost> {
    let extends = if body.starts_with("EXTENDS") { "" } else { "EXTENDS Integers, Sequences, FiniteSets, TLC" };
    let config = format!("INIT Init NEXT Next INVARIANT Safe CHECK_DEADLOCK FALSE {config}");
    Arc::new(MemoryHost::new(&[("T.tla", &format!("---- MODULE T ---- {extends}\n{body}\n====")), ("T.cfg", &config)]))
}

fn request(invariant: Option<&str>) -> CheckRequest {
    let mut request = CheckRequest::default();
    (request.spec, request.workers, request.invariant) = ("T.tla".into(), Some(1), invariant.map(String::from));
    request
}

fn prove(body: &str, config: &str) -> Report {
    Prove::new(request(None), host(body, config)).finish().report
}

#[track_caller]
fn assert_inductive(body: &str, config: &str, invariant: &str) {
    let report = Induct::new(request(Some(invariant)), host(body, config)).finish();
    assert_eq!(report.inductive, Inductive::Yes, "{body}\n{invariant}\n{report:#?}");
}

/// The invariant with which `Safe` is proved.
#[track_caller]
fn invariant(body: &str, config: &str) -> String {
    let report = prove(body, config);
    assert_eq!(report.verdict, Verdict::Holds, "{report:#?}");
    let text = report.proof.and_then(|proof| proof.invariant).expect("a proof has an invariant");
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
    assert_inductive(body, config, &text);
    text
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(flat.contains(part), "{part} is not in\n{text}"));
}
