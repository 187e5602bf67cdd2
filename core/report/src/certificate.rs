//! What checking a certificate takes and gives.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{VERSION, Verdict};

/// How to check a certificate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyRequest {
    /// The files that the certificate has to be about: the spec or design, and then any that is not in its folder.
    pub against: Vec<String>,
    /// How many threads work. The default is all that there are.
    pub workers: Option<u32>,
    /// Give up after this many seconds.
    pub timeout: Option<f64>,
    /// Give up when the evidence takes this many bytes.
    pub memory: Option<u64>,
}

/// What has come of checking a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// The certificate proves its claim, be that `holds` or `violated`.
    Accepted,
    /// It does not, or it is about other files.
    Refused,
    /// It is no certificate that this release can read.
    Unreadable,
    /// A limit was reached.
    Unknown,
}

impl Standing {
    /// The exit code of `ravel cert-check`.
    pub fn exit_code(self) -> u8 {
        match self {
            Standing::Accepted => 0,
            Standing::Refused => 1,
            Standing::Unreadable => 2,
            Standing::Unknown => 3,
        }
    }
}

/// The answer about a certificate. It has a verdict, a claim, evidence and a trusted base only if that is accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verification {
    /// Always [`VERSION`].
    pub version: u32,
    /// Whether it is accepted.
    pub standing: Standing,
    /// Why it is not accepted.
    pub reason: Option<String>,
    /// `holds` or `violated`.
    pub verdict: Option<Verdict>,
    /// Whole sentences. The first is the claim proper, and the others say what it covers.
    pub claim: Vec<String>,
    /// What was checked, in words.
    pub evidence: Option<String>,
    /// The files that the claim is about.
    pub sources: Vec<CertifiedSource>,
    /// The code that had to be right.
    pub trusted: Vec<String>,
    /// The time taken.
    pub seconds: f64,
}

impl Verification {
    /// An answer that says nothing about a claim.
    pub fn without_claim(standing: Standing, reason: impl Into<String>) -> Self {
        Self {
            version: VERSION,
            standing,
            reason: Some(reason.into()),
            verdict: None,
            claim: Vec::new(),
            evidence: None,
            sources: Vec::new(),
            trusted: Vec::new(),
            seconds: 0.0,
        }
    }
}

/// A file that a certificate holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CertifiedSource {
    /// Its path in the certificate.
    pub path: String,
    /// Of the file's bytes, in hexadecimal.
    pub sha256: String,
    /// Whether it is a module of Ravel's library.
    pub built_in: bool,
    /// With `against`, the file at hand that has the same bytes.
    pub same_as: Option<String>,
}
