//! The worker's side of a check of proofs.

use std::collections::BTreeMap;

pub use ravel_proof_command::proofs_in;
use ravel_proof_command::{Options, Request, check_with, report};
use ravel_report::CheckRequest;

use crate::checks::PLAIN;
use crate::files::Overlay;
use crate::worker::{Part, Proofs};

/// Checks the theorem or the step on `line`, or all if that is 0.
pub fn check(host: &Overlay, request: &CheckRequest, line: u32, progress: &(dyn Fn(&str) + Sync)) -> Proofs {
    let options = Options { workers: request.workers, timeout: request.timeout, ..Options::default() };
    let request = Request {
        spec: request.spec.clone(),
        library: request.library.clone(),
        lines: (line > 0).then_some(line..=line),
        counterexamples: true,
        ..Request::default()
    };
    let report = check_with(host, &request, &options, progress);
    let part = |line, status: &str, diagnostics| (line, Part { line, status: status.into(), diagnostics });
    let mut parts = BTreeMap::from([part(line, "not checked", Vec::new())]);
    parts.extend(report.theorems.iter().map(|it| part(it.statement.location.line, it.status.word(), Vec::new())));
    for leaf in report.open_leaves() {
        let owner = if !leaf.imported && parts.contains_key(&leaf.theorem_line) { leaf.theorem_line } else { line };
        parts.entry(owner).and_modify(|part| part.diagnostics.extend(leaf.diagnostic()));
    }
    parts.entry(line).and_modify(|part| part.diagnostics.extend(report.diagnostics.iter().cloned()));
    Proofs {
        verdict: report.verdict,
        summary: report::summary(&report, PLAIN),
        log: report::text(&report, PLAIN),
        parts: parts.into_values().collect(),
    }
}
