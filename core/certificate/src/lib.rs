//! Certificates and their checkers, which depend on no search engine. `docs/certificates.md` describes the format.
//!
//! A certificate states no claim of its own. [`verify`] works out the claim from the sources and the options, and then
//! whether the evidence proves it.

#![no_std]

extern crate alloc;
extern crate std;

pub mod bytes;
mod container;
pub mod hardware;
pub mod petri;
mod prover;
pub mod tla;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_report::Verdict;

pub use container::{Certificate, FORMAT, Kind, LARGEST, Origin, Source, sha256};

/// What a certificate has been found to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved {
    /// `Holds` or `Violated`.
    pub verdict: Verdict,
    /// The claim, in whole sentences. The first is the claim proper, and the others say what it covers.
    pub claim: Vec<String>,
    /// What the evidence is, such as "a closed set of 14 states".
    pub evidence: String,
    /// The code that had to be right, one part each.
    pub trusted: Vec<String>,
}

/// Why a certificate was not accepted. Each text is a clause without a full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The bytes are no certificate that this release can read.
    Malformed(String),
    /// The evidence does not prove the claim.
    Unproved(String),
    /// A limit of the checker was reached, so the certificate may still be right.
    Undecided(String),
    Stopped(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::Stopped(stop)
    }
}

/// Checks a certificate on up to `workers` threads of the current pool. Of the meter's host it uses only the clock,
/// cancellation and the size of the stack.
pub fn verify(certificate: &Certificate, meter: &Arc<Meter>, workers: usize) -> Result<Proved, Refusal> {
    match certificate.kind {
        Kind::TlaStates | Kind::TlaTrace | Kind::TlaInvariant => tla::verify(certificate, meter, workers),
        Kind::HardwareInvariant | Kind::HardwareTrace => hardware::verify(certificate, meter),
        Kind::NetRun | Kind::NetRefutation | Kind::NetMarkings => petri::verify(certificate, meter),
    }
}

/// The author of a certificate chooses its names, which must not read as more of the claim.
fn quoted(name: &str) -> String {
    if name.chars().all(|c| c.is_ascii_alphanumeric() || "._-/[]$:".contains(c)) {
        name.into()
    } else {
        format!("{name:?}")
    }
}
