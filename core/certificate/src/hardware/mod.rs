//! Certificates for designs: an inductive invariant for each property, or a witness of a violation.
//!
//! The claim of invariants is about every property in order, or about the one whose label the option `property` has.

mod evidence;
mod induction;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_hardware::{Design, EncodeError, Encoding, Format, Precision, Property, PropertyKind, ReplayError};
use ravel_report::Verdict;
use ravel_report::numbers::counted;

use crate::bytes::{Reader, malformed};
use crate::{Certificate, Kind, Proved, Refusal, quoted};
pub use evidence::write_invariant;

/// The name of the option that narrows the claim to one property.
pub const PROPERTY: &str = "property";

const NAMES_LISTED: usize = 10;

pub(crate) fn verify(certificate: &Certificate, meter: &Arc<Meter>) -> Result<Proved, Refusal> {
    let [source] = &certificate.sources[..] else { return Err(malformed("it has sources beside its design")) };
    // The readers do not count what they keep.
    let witness = if certificate.kind == Kind::HardwareTrace { &certificate.evidence[..] } else { &[] };
    let _lease = meter.lease(room_to_read(&source.bytes).saturating_add(room_to_read(witness)))?;
    let path = quoted(&source.path);
    let design = Design::read(&source.path, &source.bytes)
        .map_err(|error| malformed(format!("its design cannot be read: {error}")))?;
    let all = design.properties().iter().enumerate();
    let mut proved = match (certificate.kind, &certificate.options[..]) {
        (Kind::HardwareTrace, []) => violation(&design, &path, &certificate.evidence, meter)?,
        (Kind::HardwareInvariant, []) => safety(&design, &path, all.collect(), &certificate.evidence, meter)?,
        (Kind::HardwareInvariant, [(name, label)]) if name == PROPERTY => {
            let chosen = all.filter(|(_, property)| property.label() == *label).collect();
            safety(&design, &path, chosen, &certificate.evidence, meter)?
        }
        _ => return Err(malformed("it has an option that this release does not know")),
    };
    let language = if design.format() == Format::Aiger { "AIGER" } else { "BTOR2" };
    proved.trusted.insert(0, format!("the {language} reader"));
    Ok(proved)
}

fn room_to_read(text: &[u8]) -> usize {
    let lines = text.iter().filter(|&&byte| byte == b'\n').count();
    lines.saturating_mul(128).saturating_add(text.len().saturating_mul(8))
}

fn violation(design: &Design, path: &str, witness: &[u8], meter: &Arc<Meter>) -> Result<Proved, Refusal> {
    let (at, run) =
        design.read_witness(witness).map_err(|error| malformed(format!("its witness cannot be read: {error}")))?;
    let replay = design.replay(&run, at, meter).map_err(|error| match error {
        ReplayError::Refused(reason) => Refusal::Unproved(format!("the witness is no counterexample: {reason}")),
        ReplayError::Stopped(stop) => stop.into(),
    })?;
    let property = &design.properties()[at];
    let (claim, shape) = match property.kind {
        PropertyKind::Bad => (format!("A run of {path} reaches the bad state {}.", title(property)), "run"),
        PropertyKind::Justice => {
            (format!("An endless run of {path} violates the justice property {}.", title(property)), "lasso")
        }
    };
    Ok(Proved {
        verdict: Verdict::Violated,
        claim: vec![claim],
        evidence: format!("a {shape} of {}", counted(replay.steps as u64, "step")),
        trusted: vec!["the plain simulator".into()],
    })
}

fn safety(
    design: &Design,
    path: &str,
    chosen: Vec<(usize, &Property)>,
    evidence: &[u8],
    meter: &Arc<Meter>,
) -> Result<Proved, Refusal> {
    if chosen.is_empty() {
        return Err(Refusal::Unproved("it is about no property of its design".into()));
    }
    let (mut reader, mut nodes, mut approximates) = (Reader::new(evidence), 0, false);
    let mut latest: Option<(Precision, Encoding)> = None;
    for &(at, property) in &chosen {
        let precision = evidence::read_precision(&mut reader)?;
        let encoding = match latest.take().filter(|latest| latest.0 == precision) {
            Some((_, encoding)) => encoding,
            None => design.encode(precision, meter).map_err(|error| match error {
                EncodeError::TooLarge => Refusal::Undecided(error.to_string()),
                EncodeError::Stopped(stop) => stop.into(),
            })?,
        };
        let (system, bad) = induction::as_safety(&encoding, at);
        let (invariant, _lease) = evidence::read_invariant(&mut reader, &system, meter)?;
        induction::discharge(&system, bad, &invariant, &title(property), meter)?;
        nodes += invariant.aig.nodes().len() - 1 - invariant.leaves.len();
        approximates |= encoding.precision != Precision::Exact;
        latest = Some((precision, encoding));
    }
    reader.end()?;

    let [bad, justice] = [PropertyKind::Bad, PropertyKind::Justice]
        .map(|kind| chosen.iter().filter(|it| it.1.kind == kind).map(|it| title(it.1)).collect::<Vec<_>>());
    let bad = listed(&bad, "bad state", "bad states").map(|them| format!("No run of {path} reaches {them}."));
    let justice = listed(&justice, "justice property", "justice properties");
    let loops = justice.is_some().then_some("the reduction of justice to safety, which the search uses too");
    let justice = justice.map(|them| format!("No endless run of {path} violates {them}."));
    let mut claim = vec![bad.into_iter().chain(justice).collect::<Vec<_>>().join(" ")];
    if chosen.len() < design.properties().len() {
        claim.push("Nothing is claimed about the design's other properties.".into());
    }
    if let count @ 1.. = design.constraints() {
        claim.push(format!("Only runs that keep the design's {} count.", counted(count as u64, "constraint")));
    }
    let encoder = "the encoder of designs as and-inverter graphs, which the search uses too";
    let arrays = approximates.then_some("its approximation of arrays, which has to keep every run");
    let rest = ["the obligations of induction, and their translation to clauses", "varisat's proof checker"];
    let invariants = counted(chosen.len() as u64, "inductive invariant");
    Ok(Proved {
        verdict: Verdict::Holds,
        claim,
        evidence: format!("{invariants} with {}", counted(nodes as u64, "gate")),
        trusted: [encoder].into_iter().chain(arrays).chain(loops).chain(rest).map(String::from).collect(),
    })
}

fn listed(titles: &[String], one: &str, many: &str) -> Option<String> {
    match titles.len() {
        0 => None,
        1 => Some(format!("the {one} {}", titles[0])),
        2..=NAMES_LISTED => Some(format!("any of the {many} {}", titles.join(", "))),
        count => Some(format!("any of its {count} {many}")),
    }
}

/// The label comes first, since a design may give any name to any property.
fn title(property: &Property) -> String {
    let label = property.label();
    if property.name == label { label } else { format!("{label} ({})", quoted(&property.name)) }
}
