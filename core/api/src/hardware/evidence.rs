//! What a finished check can show for its verdict. An `Err` says why there is nothing.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_hardware::PropertyKind;

use super::Check;
use super::search::{Outcome, Proof, Search};

impl Check {
    pub fn witness_circuit(&self, binary: bool) -> Result<Vec<u8>, String> {
        let search = self.search.as_ref().map_err(|_| "the design was not read")?;
        let design = &search.loaded.design;
        if search.loaded.chosen.len() < design.properties().len() {
            return Err("a witness circuit is about all the properties of a design".into());
        } else if design.properties().iter().any(|property| property.kind == PropertyKind::Justice) {
            return Err("Ravel writes no witness circuit for a justice property".into());
        }
        let invariants: Vec<_> = proofs(search)?.iter().map(|proof| proof.invariant.clone()).collect();
        let circuit = design.witness_circuit(&invariants, binary, &self.meter).map_err(|error| error.to_string())?;
        circuit.ok_or_else(|| "only an AIGER design has a witness circuit".into())
    }

    /// For the verdict `holds`, [`Check::keep_invariants`] has to have been called.
    #[cfg(feature = "certificates")]
    pub fn certificate(&self) -> Result<ravel_certificate::Certificate, String> {
        use ravel_base::path::file_name;
        use ravel_certificate::hardware::{PROPERTY, write_invariant};
        use ravel_certificate::{Certificate, Kind, Origin, Source, bytes::Writer};

        let search = self.search.as_ref().map_err(|_| "the design was not read")?;
        let (design, path) = (&search.loaded.design, &self.request.spec);
        // The folders on this machine are no part of the claim.
        let path = file_name(path).into();
        let sources = Vec::from([Source { path, origin: Origin::File, bytes: search.loaded.bytes.clone() }]);
        if let Some((at, found)) = search.counterexamples().next() {
            let evidence = design.write_witness(&found.run, at).into_bytes();
            return Ok(Certificate { kind: Kind::HardwareTrace, sources, options: Vec::new(), evidence });
        }
        let options = match search.loaded.chosen[..] {
            [] => return Err("the design has no property".into()),
            [at] if design.properties().len() > 1 => Vec::from([(PROPERTY.into(), design.properties()[at].label())]),
            _ => Vec::new(),
        };
        let mut evidence = Writer::default();
        for (&at, Proof { encoding, invariant }) in search.loaded.chosen.iter().zip(proofs(search)?) {
            write_invariant(&mut evidence, encoding, at, invariant)
                .ok_or("the invariant does not fit the design; this is a bug in Ravel, so please report it")?;
        }
        Ok(Certificate { kind: Kind::HardwareInvariant, sources, options, evidence: evidence.0 })
    }
}

/// One for each chosen property.
fn proofs(search: &Search) -> Result<Vec<&Proof>, String> {
    let properties = search.loaded.design.properties();
    let outcomes = search.outcomes().map(|(at, outcome)| (&properties[at], outcome));
    outcomes
        .map(|(property, outcome)| match outcome {
            Outcome::Holds { proof: Some(proof), .. } => Ok(&**proof),
            _ => Err(format!("no invariant was found for {}", property.name)),
        })
        .collect()
}
