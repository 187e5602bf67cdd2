//! The built-in modules, through the API and in both evaluators.

mod collections;
mod draws;
mod graphs;
mod numbers;
mod outside;
mod registers;
mod text;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Report, Verdict};
use ravel_api::{Check, Host, MemoryHost};

fn module(extends: &str, body: &str) -> String {
    format!("---- MODULE T ----\nEXTENDS {extends}\n{body}\n====")
}

fn run(host: Arc<dyn Host>, adjust: impl FnOnce(&mut CheckRequest)) -> Report {
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = ("T.tla".into(), Some(1));
    adjust(&mut request);
    Check::new(request, host).finish()
}

fn check(extends: &str, body: &str, config: &str, files: &[(&str, &str)]) -> Report {
    let spec = module(extends, body);
    run(Arc::new(MemoryHost::new(&[&[("T.tla", &*spec), ("T.cfg", config)], files].concat())), |_| {})
}

#[track_caller]
fn expect(verdict: Verdict, report: &Report) {
    assert_eq!(report.verdict, verdict, "{report:#?}");
}

/// Each line is a definition, or a formula that both evaluators find true.
#[track_caller]
fn claims_with(files: &[(&str, &str)], extends: &str, lines: &str) {
    let (definitions, claims): (Vec<_>, Vec<_>) = lines.lines().map(str::trim).partition(|line| line.contains(" == "));
    let definitions = definitions.join("\n");
    for claim in claims {
        // A violation is reported only if the reference evaluator confirms it.
        let report = check(extends, &format!("{definitions}\nASSUME ({claim}) = FALSE"), "", files);
        assert_eq!(report.verdict, Verdict::Violated, "{claim}\n{:#?}\n{:?}", report.diagnostics, report.reason);
    }
}

#[track_caller]
fn claims(extends: &str, lines: &str) {
    claims_with(&[], extends, lines);
}

/// Each line is an expression without a value, then `==>` and the code of its diagnostic.
#[track_caller]
fn failures(verdict: Verdict, files: &[(&str, &str)], extends: &str, lines: &str) {
    for (expression, code) in lines.lines().map(|line| line.split_once("==>").unwrap()) {
        let report = check(extends, &format!("ASSUME {{{expression}}} # {{}}"), "", files);
        let found = report.diagnostics.iter().any(|it| it.code == code.trim() && it.hint.is_some());
        assert!(report.verdict == verdict && found, "{expression}\n{report:#?}");
    }
}

#[test]
fn modules_load_together() {
    claims(
        "SequencesExtTheorems, FiniteSetsExtTheorems, QuorumTheorems, Graphs, BagsExt, Combinatorics, Bitwise",
        "TRUE",
    );
    claims(
        "UndirectedGraphs, DyadicRationals, VectorClocks, Json, CSV, SVG, IOUtils, GraphViz, TLCExt, Randomization",
        "TRUE",
    );
}

#[test]
fn a_projects_copy_keeps_only_what_tlc_does_not_override() {
    let copy = |name: &str, body: &str| format!("---- MODULE {name} ----\n{body}\n====");
    let (sequences, json) = (copy("SequencesExt", "SetToSeq(S) == 0\nLast(s) == 0"), copy("Json", "ToJson(v) == 0"));
    claims_with(
        &[("SequencesExt.tla", &sequences), ("Json.tla", &json)],
        "SequencesExt, Json",
        r#"SetToSeq({2, 1}) = <<1, 2>> /\ Last(<<5>>) = 0 /\ ToJson(5) = "5""#,
    );
}
