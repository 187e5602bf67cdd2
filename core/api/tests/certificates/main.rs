//! Certificates for TLA+ and for nets: what is true is accepted, and what is false is refused.

#![cfg(feature = "certificates")]

mod claims;
mod forgeries;
mod invariants;
mod nets;
mod random;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Standing, Verification, VerifyRequest};
use ravel_api::{Certified, Certify, MemoryHost};
use ravel_base::Meter;
use ravel_certificate::Certificate;

fn module(body: &str) -> String {
    let extends = if body.starts_with("EXTENDS") { "" } else { "EXTENDS Naturals, TLC" };
    format!("---- MODULE T ---- {extends}\n{body}\n====")
}

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, Some(1 << 28))
}

/// The first file is the spec.
fn certify_files(files: &[(&str, &str)], adjust: impl FnOnce(&mut CheckRequest)) -> Certified {
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = (files[0].0.into(), Some(1));
    adjust(&mut request);
    Certify::new(request, Arc::new(MemoryHost::new(files))).finish()
}

fn certify(body: &str, config: &str) -> Certified {
    certify_files(&[("T.tla", &module(body)), ("T.cfg", config)], |_| {})
}

#[track_caller]
fn open(certified: &Certified) -> Certificate {
    let file = certified.file.as_ref().unwrap_or_else(|| panic!("{:#?}", certified.report));
    Certificate::read(file, &meter()).unwrap()
}

fn verify_file(file: &[u8]) -> Verification {
    let mut request = VerifyRequest::default();
    (request.workers, request.memory) = (Some(2), Some(1 << 28));
    ravel_api::verify(file, &request, Arc::new(MemoryHost::default()))
}

fn verify(certificate: &Certificate) -> Verification {
    verify_file(&certificate.write().unwrap())
}

#[track_caller]
fn accepted(certificate: &Certificate) -> Verification {
    let verification = verify(certificate);
    assert_eq!(verification.standing, Standing::Accepted, "{verification:#?}");
    verification
}

#[track_caller]
fn refused(certificate: &Certificate, words: &str) {
    let verification = verify(certificate);
    assert_eq!((verification.standing, verification.verdict), (Standing::Refused, None), "{verification:#?}");
    assert!(verification.reason.as_ref().unwrap().contains(words), "{verification:#?}");
}

/// The same evidence, for another text of one source.
fn swapped(certificate: &Certificate, path: &str, text: &str) -> Certificate {
    let mut forged = certificate.clone();
    forged.sources.iter_mut().find(|source| source.path == path).unwrap().bytes = text.into();
    forged
}
