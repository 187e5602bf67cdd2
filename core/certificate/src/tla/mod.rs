//! Certificates for TLA+. States are checked with the reference evaluator alone, and an invariant on circuits.

mod claim;
mod closure;
mod components;
mod evidence;
mod induction;
mod invariant;
mod likeness;
mod ranks;
mod rows;
mod states;
mod subject;
mod tableau;
mod team;
mod trace;
mod values;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Stop};

pub use self::evidence::{Evidence, complete};
pub use self::induction::Induction;
pub use self::invariant::invariant_evidence;
use self::subject::Subject;
pub use self::subject::options;
use crate::{Certificate, Kind, Proved, Refusal};

pub(crate) fn verify(certificate: &Certificate, meter: &Arc<Meter>, workers: usize) -> Result<Proved, Refusal> {
    let subject = Subject::load(certificate, meter)?;
    let mut proved = subject.sealed(|| match certificate.kind {
        Kind::TlaStates => states::verify(&subject, &certificate.evidence, workers),
        Kind::TlaInvariant => invariant::verify(&subject, certificate),
        _ => trace::verify(&subject, &certificate.evidence),
    })?;
    // An override can redefine the very property, and `--against` compares only files.
    if certificate.options.iter().any(|(name, _)| name == "constant") {
        proved.claim[0].insert_str(0, "With overrides that are in none of its files: ");
    }
    proved.claim.extend(claim::scope(&subject, certificate));
    Ok(proved)
}

/// The paths at which a file would change the meaning of the sources, such as a project's own `Sequences.tla`.
pub fn absent(certificate: &Certificate, meter: &Arc<Meter>) -> Result<Vec<String>, Refusal> {
    Ok(Subject::load(certificate, meter)?.absent)
}

/// Memory that grows bit by bit, and counts against the limit until this is dropped.
pub(crate) struct Account {
    meter: Arc<Meter>,
    uncounted: usize,
    leases: Vec<Lease>,
}

impl Account {
    fn new(meter: &Arc<Meter>) -> Self {
        Account { meter: meter.clone(), uncounted: 0, leases: Vec::new() }
    }

    fn add(&mut self, bytes: usize) -> Result<(), Stop> {
        self.uncounted = self.uncounted.saturating_add(bytes);
        if self.uncounted >= 1 << 16 {
            self.leases.push(self.meter.lease(core::mem::take(&mut self.uncounted))?);
        }
        Ok(())
    }
}
