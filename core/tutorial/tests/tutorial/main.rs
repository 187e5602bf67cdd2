//! The lessons and the gallery, run through the checker.

mod gallery;
mod lessons;

use std::collections::BTreeMap;
use std::sync::Arc;

use ravel_api::{Check, MemoryHost};
use ravel_report::{CheckRequest, Report};

type Files = BTreeMap<String, String>;

fn request(spec: &str) -> CheckRequest {
    let mut request = CheckRequest::default();
    request.spec = spec.into();
    request.max_states = Some(10_000);
    request
}

fn host(files: &Files) -> Arc<MemoryHost> {
    Arc::new(MemoryHost { files: files.iter().map(|(name, text)| (name.clone(), text.clone().into())).collect() })
}

fn check(spec: &str, files: &Files) -> Report {
    Check::new(request(spec), host(files)).finish()
}

#[track_caller]
fn assert_narrow(files: &Files) {
    for (name, text) in files {
        assert_eq!(text.lines().find(|line| line.chars().count() > 80), None, "{name}");
    }
}
