//! Stands in for the prover in a build without the feature `proofs`.

use ravel_report::{CheckRequest, Location, Verdict};

use crate::files::Overlay;
use crate::worker::Proofs;

pub fn proofs_in(_path: &str, _text: &str) -> Vec<Location> {
    Vec::new()
}

pub fn check(_host: &Overlay, _request: &CheckRequest, _line: u32, _progress: &(dyn Fn(&str) + Sync)) -> Proofs {
    let summary = String::from("error: this binary was built without the feature `proofs`");
    Proofs { verdict: Verdict::Error, log: summary.clone(), summary, parts: Vec::new() }
}
