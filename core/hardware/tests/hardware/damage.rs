//! Files as they arrive: from other systems, cut short, or changed.

use fastrand::Rng;
use ravel_circuit::Witness;
use ravel_hardware::{Design, Precision};

use crate::aiger::{BLINKER, COUNTER};
use crate::btor2::LOG;
use crate::{design, meter};

#[test]
fn marks_line_ends_and_tabs_make_no_difference() {
    for text in [COUNTER, BLINKER, LOG] {
        let odd = format!("\u{FEFF}{}", text.trim_end().replace('\n', " \r\n").replace(' ', "\t"));
        assert_eq!(format!("{:?}", design(odd)), format!("{:?}", design(text)));
    }
}

#[test]
fn a_lone_carriage_return_ends_a_line_only_where_nothing_else_does() {
    let plain = format!("{:?}", design("1 sort bitvec 1\n2 one 1\n4 bad 2\n"));
    assert_eq!(format!("{:?}", design("1 sort bitvec 1\r2 one 1\r4 bad 2\r")), plain);
    let commented = |gap| design(format!("1 sort bitvec 1\n2 one 1\n4 bad 2\n; old{gap}5 constraint -2\n"));
    assert_eq!(format!("{:?}", commented('\r')), plain);
    assert_ne!(format!("{:?}", commented('\n')), plain);
}

/// Every prefix, and random changes of one to three bytes.
fn damaged(bytes: &[u8], random: &mut Rng) -> Vec<Vec<u8>> {
    let mut all: Vec<Vec<u8>> = (0..bytes.len()).map(|length| bytes[..length].to_vec()).collect();
    for _ in 0..3000 {
        let mut bytes = bytes.to_vec();
        for _ in 0..random.usize(1..=3) {
            let byte = if random.u8(..8) == 0 { random.u8(..) } else { *random.choice(b"0011223456789 -\n").unwrap() };
            let place = random.usize(..bytes.len());
            match random.u8(..4) {
                0 => bytes.insert(place, byte),
                1 => drop(bytes.remove(place)),
                _ => bytes[place] = byte,
            }
        }
        all.push(bytes);
    }
    all
}

#[test]
fn a_damaged_design_is_refused_or_works() {
    let (mut random, mut counts) = (Rng::with_seed(4), [0, 0]);
    let binary = design(COUNTER).witness_circuit(&[], true, &meter()).unwrap().unwrap();
    for bytes in [COUNTER.as_bytes(), BLINKER.as_bytes(), LOG.as_bytes(), &binary] {
        for bytes in damaged(bytes, &mut random) {
            let read = Design::read("design", &bytes);
            counts[usize::from(read.is_ok())] += 1;
            let Ok(design) = read.map_err(|error| assert!(!error.message.contains(char::is_control))) else { continue };
            for precision in [Precision::Exact, Precision::Over(1), Precision::Under(1)] {
                let Ok(encoding) = design.encode(precision, &meter()) else { continue };
                let mut bits = |count| (0..count).map(|_| random.bool()).collect::<Vec<_>>();
                let initial = bits(encoding.system.latches.len());
                let inputs = (0..4).map(|_| bits(encoding.system.inputs.len())).collect();
                let run = encoding.run(&Witness { initial, inputs, loop_start: None });
                for property in 0..design.properties().len() {
                    let text = design.write_witness(&run, property);
                    assert_eq!(design.read_witness(text.as_bytes()), Ok((property, run.clone())));
                    let traced = design.trace(&run, property, &meter()).map(|trace| trace.vcd());
                    assert_eq!(traced.is_ok(), design.replay(&run, property, &meter()).is_ok());
                }
            }
        }
    }
    assert!(counts[0] > 1000 && counts[1] > 500, "{counts:?}");
}

#[test]
fn a_damaged_witness_is_refused_or_replayed() {
    let mut random = Rng::with_seed(5);
    let cases = [(COUNTER, "1\nb0\n00\n1\n1\n1\n1\n.\n"), (LOG, "sat\nb0\n#0\n0 00\n1 [00] 01\n@0\n0 11\n@1\n.\n")];
    for (text, witness) in cases {
        let design = design(text);
        for bytes in damaged(witness.as_bytes(), &mut random) {
            if let Ok((property, run)) = design.read_witness(&bytes) {
                assert!(bytes.contains(&b'.'));
                let fewest = if text == COUNTER { 4 } else { 1 };
                assert!(design.replay(&run, property, &meter()).map_or(true, |found| found.steps >= fewest));
            }
        }
    }
}
