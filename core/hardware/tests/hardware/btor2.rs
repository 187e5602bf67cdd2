use std::sync::Arc;

use ravel_base::{MemoryHost, Meter, Stop};
use ravel_hardware::{EncodeError, Place, Precision, Replay};

use crate::{design, encode, fault, meter, replay, trace, values};

/// Writes its input to the cell that a counter names, and is bad when it reads back a 3.
pub const LOG: &str = "; a comment\n1 sort bitvec 1\n2 sort bitvec 2\n3 sort array 2 2\n4 input 2 data ; another\n\
    5 zero 2\n6 state 2\n7 init 2 6 5\n8 inc 2 6\n9 next 2 6 8\n10 state 3 log\n11 write 3 10 6 4\n12 next 3 10 11\n\
    13 read 2 10 5 first\n14 redor 1 -13\n15 bad -14 three\n16 output 6 count\n17 justice 1 14\n18 fair 14\n";

#[test]
fn a_trace_has_the_names_of_the_design() {
    let log = design(LOG);
    assert_eq!(log.properties().iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["three", "j0"]);
    let trace = trace(&log, "sat\nb0\n#0\n1 [00] 01 log#0\n@0\n0 11 data@0\n@1\n.\n");
    assert_eq!(trace.signals.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["data", "count", "log", "first"]);
    assert_eq!(values(&trace, "first"), [1, 3]);
    let expected = "$version Ravel $end\n$timescale 1ns $end\n$scope module design $end\n$var wire 2 A data $end\n\
        $var reg 2 B count $end\n$var reg 2 C log(0) $end\n$var reg 2 D log(others) $end\n$var wire 2 E first $end\n\
        $upscope $end\n$enddefinitions $end\n#0\n$dumpvars\nb11 A\nb00 B\nb01 C\nb00 D\nb01 E\n$end\n\
        #1\nb00 A\nb01 B\nb11 C\nb11 E\n#2\n";
    assert_eq!(trace.vcd(), expected);
}

#[test]
fn a_name_stays_a_name() {
    let design = design("1 sort bitvec 1\n2 input 1 $end\u{1b}[2J\n3 input 1 x\n4 input 1 x\n5 bad -2");
    let trace = trace(&design, "sat\nb0\n@0\n.");
    assert_eq!(trace.signals.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["$end\u{FFFD}[2J", "x", "x~2"]);
    assert!(trace.vcd().contains("$var wire 1 A _end_[2J $end\n"));
}

#[test]
fn a_lasso_repeats_its_arrays_too() {
    let log = design(LOG);
    assert_eq!(replay(&log, "sat\nj0\n@0\n@1\n@2\n@3\n."), Ok(Replay { steps: 4, loop_start: Some(0) }));
    assert!(replay(&log, "sat\nj0\n@0\n@1\n0 01\n@2\n@3\n.").unwrap_err().contains("has not occurred before"));
}

#[test]
fn a_witness_chooses_only_what_is_free() {
    let design = design("1 sort bitvec 1\n2 state 1\n3 zero 1\n4 init 1 2 3\n5 bad 2");
    assert!(replay(&design, "sat\nb0\n#0\n0 0\n@0\n#1\n0 1\n@1\n.").is_ok());
    assert_eq!(replay(&design, "sat\nb0\n#0\n0 1\n@0\n.").unwrap_err(), "state 0 has another value in step 0");
    for (witness, line) in [("sat\nb1\n.", 2), ("sat\nb0\n@1\n.", 3), ("sat\nb0\n#0\n0 11\n.", 4), ("sat\nb0\n@0\n", 4)]
    {
        assert_eq!(design.read_witness(witness.as_bytes()).unwrap_err().place, Place::Line(line));
    }
}

// Limit: Width of a bit-vector, an array's cell or its index
// Limit: Arrays of arrays
#[test]
fn faults_are_named_with_their_line() {
    let start = "1 sort bitvec 1\n2 sort bitvec 4\n3 sort array 2 1\n4 state 1\n5 state 2\n6 input 3\n";
    let table = [
        ("7 add 2 5", "malformed-line"),
        ("7 not 2 5 a b", "malformed-line"),
        ("7 sort bitvec 0", "malformed-line"),
        ("7 justice 99999999999 4", "malformed-line"),
        ("7 plus 2 5 5", "unknown-operator"),
        ("7 not 2 7", "undefined-node"),
        ("6 not 2 5", "redefined-node"),
        ("7 add 2 4 5", "sort-mismatch"),
        ("7 eq 2 5 5", "sort-mismatch"),
        ("7 add 3 6 6", "sort-mismatch"),
        ("7 read 1 -6 5", "sort-mismatch"),
        ("7 read 1 6 4", "sort-mismatch"),
        ("7 slice 1 5 4 4", "sort-mismatch"),
        ("7 zero 3", "sort-mismatch"),
        ("7 const 2 101", "sort-mismatch"),
        ("7 constd 2 16", "sort-mismatch"),
        ("7 next 2 5 4", "sort-mismatch"),
        ("7 next 3 6 6", "sort-mismatch"),
        ("7 bad 5", "sort-mismatch"),
        ("7 sort array 2 3", "nested-array"),
        ("7 sort bitvec 4000000000", "design-too-large"),
    ];
    for (line, code) in table {
        assert_eq!(fault(format!("{start}{line}")), (code, Place::Line(7)), "{line}");
    }
    assert_eq!(fault(format!("{start}7 init 1 4 -4")), ("cyclic-definition", Place::Line(4)));
    assert_eq!(fault("; nothing\n"), ("truncated-file", Place::Line(2)));
}

// Limit: Gates that a design is encoded in
#[test]
fn the_limits_hold_for_what_matters_only() {
    let product = "1 sort bitvec 1\n2 sort bitvec 100000\n3 input 2\n4 mul 2 3 3\n";
    let too_wide = design(format!("{product}5 redor 1 4\n6 bad 5"));
    assert_eq!(too_wide.encode(Precision::Exact, &meter()).err(), Some(EncodeError::TooLarge));
    let unused = design(format!("{product}5 redor 1 3\n6 bad -5"));
    assert_eq!(encode(&unused, Precision::Exact).system.inputs.len(), 100_000);
    assert!(trace(&unused, "sat\nb0\n@0\n.").vcd().contains(&"0".repeat(100_000)));
    let limited = |seconds, memory| Meter::new(Arc::new(MemoryHost::default()), seconds, memory);
    for (meter, stop) in [(limited(None, Some(1 << 20)), Stop::Memory), (limited(Some(-1.0), None), Stop::Time)] {
        assert_eq!(unused.encode(Precision::Exact, &meter).err(), Some(EncodeError::Stopped(stop)));
    }
}
