//! Honest certificates are accepted, and no forgery of a false claim is.

use std::sync::Arc;

use fastrand::Rng;
use ravel_api::report::{CheckRequest, Verdict};
use ravel_api::{Certified, Certify, MemoryHost};
use ravel_base::{Meter, Stop};
use ravel_certificate::bytes::{Reader, Writer};
use ravel_certificate::{Certificate, Kind, Proved, Refusal, verify};

use crate::circuits::Circuit;
use crate::turns::ticking;
use crate::{CACHE, DIGIT, File, RING, edited, request};

/// Its latch is 1 in the first step only, so it is not 1 again and again.
const ONCE: File = ("once.aag", "aag 1 0 1 0 0 0 0 1\n2 0 1\n1\n2\n");

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, None)
}

fn certify_with(file: File, adjust: impl FnOnce(&mut CheckRequest)) -> Certificate {
    let Certified { report, file } = Certify::new(request(file.0, adjust), Arc::new(MemoryHost::new(&[file]))).finish();
    Certificate::read(&file.unwrap_or_else(|| panic!("{report:#?}")), &meter()).unwrap()
}

fn certify(file: File) -> Certificate {
    certify_with(file, |_| {})
}

fn judge(certificate: &Certificate) -> Result<Proved, Refusal> {
    verify(certificate, &meter(), 1)
}

#[track_caller]
fn assert_unproved(certificate: &Certificate, part: &str) {
    let outcome = judge(certificate);
    assert!(matches!(&outcome, Err(Refusal::Unproved(reason)) if reason.contains(part)), "{outcome:?}");
}

fn about(design: &str, certificate: &Certificate) -> Certificate {
    let mut swapped = certificate.clone();
    swapped.sources[0].bytes = design.into();
    swapped
}

fn with_numbers(certificate: &Certificate, numbers: &[u64]) -> Certificate {
    let mut writer = Writer::default();
    numbers.iter().for_each(|&number| writer.number(number));
    Certificate { evidence: writer.0, ..certificate.clone() }
}

fn tampered(certificate: &Certificate, random: &mut Rng) -> Certificate {
    // A witness is ASCII, so each of its characters reads as one number too.
    let mut reader = Reader::new(&certificate.evidence);
    let mut numbers: Vec<u64> = std::iter::from_fn(|| reader.number().ok()).collect();
    let at = random.usize(..numbers.len());
    match random.u8(..5) {
        0 | 1 => numbers[at] ^= 1,
        // As a gate's operand, the literal 1 drops a clause from a conjunction.
        2 => numbers[at] = 1,
        3 => numbers[at] = random.u64(..) >> random.u32(..64),
        _ => numbers.truncate(at),
    }
    with_numbers(certificate, &numbers)
}

#[test]
fn a_certificate_says_what_it_proves() {
    let claim = |certificate| judge(&certificate).unwrap().claim.join(" ");
    assert_eq!(
        claim(certify(RING)),
        "No run of ring.aag reaches any of the bad states b0 (two_tokens), b1 (no_token)."
    );
    assert_eq!(
        claim(certify_with(RING, |request| request.property = Some("no_token".into()))),
        "No run of ring.aag reaches the bad state b1 (no_token). Nothing is claimed about the design's other properties."
    );
    assert_eq!(claim(certify(DIGIT)), "A run of digit.btor2 reaches the bad state b0 (not_a_digit).");
    assert_eq!(claim(certify(ONCE)), "No endless run of once.aag violates the justice property j0.");
    assert!(judge(&certify(CACHE)).unwrap().trusted.iter().any(|part| part.contains("arrays")));
}

#[test]
fn no_forgery_of_a_false_claim_is_accepted() {
    let (mut forgeries, mut spoiled) = ([0, 0], [0, 0]);
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let circuit = Circuit::random(random);
        let (honest, safe) = (certify(("c.aag", &circuit.text())), circuit.is_safe());
        let verdict = if safe { Verdict::Holds } else { Verdict::Violated };
        assert_eq!(judge(&honest).map(|proved| proved.verdict), Ok(verdict), "seed {seed}");
        spoiled[usize::from(safe)] += usize::from(judge(&tampered(&honest, random)).is_err());
        for _ in 0..20 {
            let other = circuit.mutated(random);
            if other.is_safe() != safe {
                let swapped = about(&other.text(), &honest);
                assert!(judge(&swapped).is_err(), "seed {seed}");
                assert!((0..20).all(|_| judge(&tampered(&swapped, random)).is_err()), "seed {seed}");
                forgeries[usize::from(safe)] += 1;
            }
        }
    }
    assert!(forgeries.iter().chain(&spoiled).all(|&count| count > 30), "{forgeries:?} {spoiled:?}");
}

#[test]
fn each_obligation_is_needed() {
    // The latch starts at 0 and then is 1, which is bad.
    let forged = about("aag 1 0 1 0 0 1\n2 1\n2\n", &certify(RING));
    // The precision, the number of nodes, the nodes, and the invariant's literal.
    assert_unproved(&with_numbers(&forged, &[0, 0, 0]), "is false in an initial state");
    assert_unproved(&with_numbers(&forged, &[0, 0, 1]), "allows a bad state");
    assert_unproved(&with_numbers(&forged, &[0, 1, 1, 0, 3]), "is not kept by every step");
}

#[test]
fn an_input_is_new_in_each_step() {
    // The latch copies the input, and it is bad if the two differ. The invariant says that they never do.
    let design = "aag 5 1 1 0 3 1 1\n2\n4 2 2\n11\n1\n6 2 5\n8 3 4\n10 7 9\n";
    let numbers = [0, 5, 0, 0, 1, 0, 2, 2, 5, 2, 3, 4, 2, 7, 9, 10];
    assert_unproved(&with_numbers(&about(design, &certify(RING)), &numbers), "is not kept by every step");
}

#[test]
fn an_index_out_of_range_is_malformed() {
    let honest = certify_with(RING, |request| request.property = Some("b0".into()));
    let cases: [&[u64]; 6] =
        [&[0, 1, 0, 1, 2], &[0, 1, 1, 3, 2], &[0, 1, 2, 2, 2, 2], &[0, 1, 3, 0, 2], &[0, 0, 2], &[0, u64::MAX]];
    for numbers in cases {
        assert!(matches!(judge(&with_numbers(&honest, numbers)), Err(Refusal::Malformed(_))), "{numbers:?}");
    }
}

#[test]
fn a_claim_cannot_be_widened_or_moved() {
    let design = "aag 1 0 1 0 0 2\n2 1\n0\n2\n";
    let honest = certify_with(("two.aag", design), |request| request.property = Some("b0".into()));
    let with = |name: &str, value: &str| Certificate { options: vec![(name.into(), value.into())], ..honest.clone() };
    assert!(judge(&with("property", "b0")).is_ok());
    assert_unproved(&with("property", "b1"), "b1");
    assert_unproved(&Certificate { evidence: Vec::new(), ..with("property", "b2") }, "no property");
    assert!(judge(&with("other", "b0")).is_err());
    assert!(judge(&Certificate { options: Vec::new(), ..honest.clone() }).is_err());
    assert!(judge(&Certificate { kind: Kind::HardwareTrace, options: Vec::new(), ..honest }).is_err());
}

#[test]
fn evidence_does_not_carry_over_to_an_edited_design() {
    assert_unproved(&about(&edited(CACHE, "20 ite 3 19", "20 ite 3 5"), &certify(CACHE)), "stale");
    assert_unproved(&about(&edited(DIGIT, "9 ugt", "9 ugte"), &certify(DIGIT)), "no counterexample");
    assert_unproved(&about(&edited(ONCE, "2 0 1", "2 3 1"), &certify(ONCE)), "j0");
}

#[test]
fn a_hard_obligation_ends_at_the_limits() {
    // The invariant is "true", so the checker has to show that a(b + 1) = ba + a.
    let design = "1 sort bitvec 1\n2 sort bitvec 16\n3 input 2\n4 input 2\n5 inc 2 4\n6 mul 2 3 5\n7 mul 2 4 3\n\
        8 add 2 7 3\n9 neq 1 6 8\n10 bad 9\n";
    let hard = with_numbers(&about(design, &certify(CACHE)), &[0, 0, 1]);
    let within = |seconds, bytes| verify(&hard, &Meter::new(ticking(""), seconds, bytes), 1);
    assert_eq!(within(Some(3.0), None), Err(Refusal::Stopped(Stop::Time)));
    assert_eq!(within(None, Some(2 << 20)), Err(Refusal::Stopped(Stop::Memory)));
}

/// These files were made by release 0.1.0. They must never be made again.
#[test]
fn old_certificates_are_still_accepted() {
    let kept: [(&[u8], _); 4] = [
        (include_bytes!("kept/ring.cert"), Verdict::Holds),
        (include_bytes!("kept/cache.cert"), Verdict::Holds),
        (include_bytes!("kept/once.cert"), Verdict::Holds),
        (include_bytes!("kept/digit.cert"), Verdict::Violated),
    ];
    for (file, verdict) in kept {
        assert_eq!(judge(&Certificate::read(file, &meter()).unwrap()).map(|proved| proved.verdict), Ok(verdict));
    }
}

#[test]
fn a_name_cannot_add_to_the_claim() {
    let mut renamed = certify(ONCE);
    renamed.sources[0].path = "a.aag is bad. No run of a.aag".into();
    let claim = &judge(&renamed).unwrap().claim[0];
    assert!(claim.starts_with(r#"No endless run of "a.aag is bad. No run of a.aag" violates"#), "{claim}");
}

#[test]
fn a_long_witness_counts_against_the_memory_limit() {
    let long = Certificate { evidence: vec![b'\n'; 1 << 16], ..certify(DIGIT) };
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, Some(1 << 20));
    assert_eq!(verify(&long, &meter, 1).err(), Some(Stop::Memory.into()));
}
