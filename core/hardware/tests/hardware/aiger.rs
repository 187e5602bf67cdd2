use fastrand::Rng;
use ravel_circuit::{Aig, Invariant, Lit};
use ravel_hardware::{Place, Precision, PropertyKind, Replay};

use crate::search::search;
use crate::{design, encode, fault, meter, replay, trace, values};

/// Counts in two bits while `go` is set, and is bad at 3. Its gates are out of order and its numbering has gaps.
pub const COUNTER: &str = "aag 20 1 2 0 8 1\n2\n4 21\n6 31\n40\n40 4 6\n20 13 15\n12 4 3\n14 5 2\n30 27 29\n\
    26 6 25\n28 7 24\n24 2 4\ni0 go\nl0 count[0]\nl1 count[1] alias[1]\nb0 is full\nc\nanything\n";
/// A latch that takes its input, and must be true again and again, while fairness wants it false.
pub const BLINKER: &str = "aag 2 1 1 0 0 0 0 1 1\n2\n4 2\n1\n4\n5\nj0 blinks\n";

#[test]
fn a_trace_has_words_and_stops_at_the_bad_step() {
    let counter = design(COUNTER);
    assert_eq!(counter.properties()[0].name, "is full");
    let trace = trace(&counter, "1\nb0\n00\n1\nx\n1\n1\n1\n1\n.\n");
    assert_eq!(values(&trace, "count"), [0, 1, 1, 2, 3]);
    assert_eq!(values(&trace, "go"), [1, 0, 1, 1, 1]);
    assert_eq!(replay(&counter, "1\nb0\n00\n1\n1\n1\n.").unwrap_err(), "the bad property b0 is true in no step");
    assert_eq!(replay(&counter, "1\nb0\n11\n1\n.").unwrap_err(), "latch 0 does not start at its reset value");
    assert!(replay(&counter, "1\nb0\n00\n1\n1\n1\n1\n").unwrap_err().starts_with("line 8: the file ends"));
}

#[test]
fn outputs_are_properties_only_if_there_are_no_others() {
    let kinds = |text| design(text).properties().iter().map(|property| property.kind).collect::<Vec<_>>();
    assert_eq!(kinds("aag 0 0 0 2 0\n0\n1"), [PropertyKind::Bad; 2]);
    assert_eq!(kinds("aag 0 0 0 2 0 1\n0\n1\n0"), [PropertyKind::Bad]);
    assert_eq!(kinds("aag 0 0 0 1 0 0 0 1\n0\n1\n0"), [PropertyKind::Justice]);
}

#[test]
fn constraints_hold_up_to_the_bad_step_and_no_further() {
    let design = design("aag 2 2 0 0 0 1 1\n2\n4\n2\n4");
    assert!(replay(&design, "1\nb0\n\n11\n00\n.").is_ok());
    assert_eq!(replay(&design, "1\nb0\n\n01\n10\n.").unwrap_err(), "constraint 0 is false in step 1");
}

#[test]
fn a_lasso_closes_and_is_just_and_fair() {
    let blinker = design(BLINKER);
    assert_eq!(replay(&blinker, "1\nj0\n0\n1\n0\n1\n."), Ok(Replay { steps: 3, loop_start: Some(1) }));
    assert!(replay(&blinker, "1\nj0\n0\n1\n.").unwrap_err().contains("has not occurred before"));
    assert!(replay(&blinker, "1\nj0\n0\n0\n.").unwrap_err().contains("never true"));
    assert!(replay(&blinker, "1\nj0\n0\n1\n1\n.").unwrap_err().contains("never true"));
    assert!(replay(&blinker, "1\nj0\n0\n.").is_err());
}

// Limit: Inputs, latches and gates in AIGER; lines in BTOR2
#[test]
fn faults_are_named_with_their_place() {
    let table: [(&[u8], &str, Place); 15] = [
        (b"aag 1 1 0 0", "malformed-line", Place::Line(1)),
        (b"aag 1 2 0 0 0\n2\n4\n", "inconsistent-header", Place::Line(1)),
        (b"aig 1000000000 0 0 0 1000000000\n", "truncated-file", Place::Line(1)),
        (b"aig 1000000000 1000000000 0 0 0\n", "design-too-large", Place::Line(1)),
        (b"aag 0 0 0 0 0 0 0 1\n99999999999\n", "truncated-file", Place::Line(3)),
        (b"aag 2 2 0 0 0\n2\n", "truncated-file", Place::Line(3)),
        (b"aag 2 2 0 0 0\n2\n2\n", "redefined-node", Place::Line(3)),
        (b"aag 1 1 0 0 0\n3\n", "malformed-line", Place::Line(2)),
        (b"aag 3 1 0 1 1\n2\n6\n6 2 4\n", "undefined-node", Place::Line(4)),
        (b"aag 3 0 0 0 3\n2 4 1\n4 6 1\n6 5 1\n", "cyclic-definition", Place::Line(3)),
        (b"aag 3 0 2 0 1\n2 2 6\n4 4 6\n6 4 1\n", "cyclic-definition", Place::Line(3)),
        (b"aag 1 1 0 0 0\n2\ni1 x\n", "undefined-node", Place::Line(3)),
        (b"aig 2 1 0 0 1\n\x02", "truncated-file", Place::Byte(15)),
        (b"aig 2 1 0 0 1\n\x00\x00", "cyclic-definition", Place::Byte(14)),
        (b"aig 2 1 0 0 1\n\x02\x03", "undefined-node", Place::Byte(15)),
    ];
    for (text, code, place) in table {
        assert_eq!(fault(text), (code, place), "{}", String::from_utf8_lossy(text));
    }
}

/// One input, three latches with resets of every form, a constraint, and eight gates in any order.
fn random_circuit(random: &mut Rng) -> String {
    let mut text = String::from("aag 12 1 3 0 8 1 1\n2\n");
    for latch in [4, 6, 8] {
        text += &format!("{latch} {} {}\n", random.u8(..26), random.u8(..=latch));
    }
    text += &format!("{}\n{}\n", random.u8(4..26), random.u8(5..13) * 2 + 1);
    let gate = |gate: u8| format!("{} {} {}\n", 2 * gate, random.u8(2..2 * gate), random.u8(2..2 * gate));
    let mut gates: Vec<String> = (5..13).map(gate).collect();
    random.shuffle(&mut gates);
    text + &gates.concat()
}

#[test]
fn encodings_and_written_circuits_have_the_runs_that_the_simulator_finds() {
    let (mut random, mut counts) = (Rng::with_seed(3), [0, 0]);
    for _ in 0..200 {
        let text = random_circuit(&mut random);
        let design = design(&text);
        let witness =
            |bits: u8| format!("1\nb0\n{:03b}\n{}\n{}\n{}\n.", bits >> 3, bits >> 2 & 1, bits >> 1 & 1, bits & 1);
        let shortest = (0..64).filter_map(|bits| replay(&design, &witness(bits)).ok()).map(|found| found.steps).min();
        counts[usize::from(shortest.is_some())] += 1;
        let copies = [false, true].map(|binary| design.witness_circuit(&[], binary, &meter()).unwrap().unwrap());
        for bytes in [text.as_bytes(), &copies[0], &copies[1]] {
            let encoding = encode(&crate::design(bytes), Precision::Exact);
            let found = (1..=3).find_map(|steps| search(&encoding, steps));
            let replayed = found.map(|found| design.replay(&encoding.run(&found), 0, &meter()).unwrap().steps);
            assert_eq!(replayed, shortest, "{text}");
        }
    }
    assert!(counts[0] > 20 && counts[1] > 20, "{counts:?}");
}

#[test]
fn a_witness_circuit_is_bad_outside_the_invariant() {
    // The second latch follows the first, which stays false.
    let design = design("aag 2 0 2 0 0 1\n2 2\n4 2\n4\n");
    let mut aig = Aig::default();
    let holds = !aig.leaf();
    let mut invariant = Invariant { aig, leaves: vec![Lit(2)], holds };
    let write =
        |invariant: &Invariant, binary| design.witness_circuit(std::slice::from_ref(invariant), binary, &meter());
    assert_eq!(write(&invariant, false).unwrap().unwrap(), b"aag 3 0 2 0 1 1 0\n2 2 0\n4 2 0\n7\n6 5 3\n");
    assert_eq!(write(&invariant, true).unwrap().unwrap(), b"aig 3 0 2 0 1 1 0\n2 0\n2 0\n7\n\x01\x02");
    invariant.leaves[0] = Lit(40);
    assert_eq!(write(&invariant, false), Ok(None));
}

#[test]
fn a_long_chain_of_gates_needs_no_stack() {
    let gates = 100_000;
    let chain: String = (0..gates).rev().map(|gate| format!("{} {} 2\n", 2 * gate + 4, 2 * gate + 2)).collect();
    let design = design(format!("aag {} 1 0 1 {gates}\n2\n{}\n{chain}", gates + 1, 2 * gates + 2));
    assert!(replay(&design, "1\nb0\n\n1\n.").is_ok());
}
