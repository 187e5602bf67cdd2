//! Designs, checked and certified through the API that the shells use.

#![cfg(feature = "certificates")]

mod certificates;
mod circuits;
mod turns;
mod verdicts;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Report};
use ravel_api::{Check, MemoryHost};

/// A file's name and its text.
type File<'a> = (&'a str, &'a str);

const RING: File = ("ring.aag", include_str!("../../../../examples/hardware/ring.aag"));
const DIGIT: File = ("digit.btor2", include_str!("../../../../examples/hardware/digit.btor2"));
const CACHE: File = ("cache.btor2", include_str!("../../../../examples/hardware/cache.btor2"));

fn request(path: &str, adjust: impl FnOnce(&mut CheckRequest)) -> CheckRequest {
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = (path.into(), Some(1));
    adjust(&mut request);
    request
}

fn check_with(file: File, adjust: impl FnOnce(&mut CheckRequest)) -> Report {
    Check::new(request(file.0, adjust), Arc::new(MemoryHost::new(&[file]))).finish()
}

fn check(file: File) -> Report {
    check_with(file, |_| {})
}

fn codes(report: &Report) -> Vec<&str> {
    report.diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
}

/// The text with one part replaced, which has to be there.
#[track_caller]
fn edited(file: File, old: &str, new: &str) -> String {
    assert!(file.1.contains(old), "{old}");
    file.1.replace(old, new)
}
