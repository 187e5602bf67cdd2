//! Hardware designs.

use serde_json::json;

use crate::{BOUNDED, Folder};

fn design(lines: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("d.btor2", &format!("1 sort bitvec 1\n{lines}\n"));
    folder
}

// Limit: Width of a bit-vector, an array's cell or its index
// Limit: Inputs, latches and gates in AIGER; lines in BTOR2
// Limit: Gates that a design is encoded in
#[test]
fn one_bit_or_input_too_many_is_refused() {
    let wide = design("2 sort bitvec 1048577");
    wide.says(2, "check d.btor2", &["design-too-large", "limit of 1048576 bits"]);
    wide.write("d.aig", "aig 16777217 16777217 0 0 0\n");
    wide.says(2, "check d.aig", &["design-too-large", "the limit is 16777216"]);
    for operator in ["mul", "udiv"] {
        let lines = format!("2 sort bitvec 2049\n3 input 2\n4 input 2\n5 {operator} 2 3 4\n6 redor 1 5\n7 bad 6");
        design(&lines).says(3, &format!("check d.btor2 {BOUNDED}"), &["more than 16777216 gates"]);
    }
}

// Limit: The traces in a report on a design
#[test]
fn a_trace_has_128_mib_or_a_quarter_of_the_memory() {
    // The widest input counts as a little over 1 MiB in each step.
    let signals = |steps: u32, memory: &str| {
        let counter = "2 sort bitvec 8\n3 zero 2\n4 state 2 count\n5 init 2 4 3\n6 inc 2 4\n7 next 2 4 6";
        let bad = format!("8 constd 2 {}\n9 eq 1 4 8\n10 bad 9", steps - 1);
        let folder = design(&format!("{counter}\n{bad}\n11 sort bitvec 1048576\n12 input 11 wide"));
        folder.json(1, &format!("check d.btor2 {BOUNDED} --memory {memory}"))["trace"]["vars"].clone()
    };
    for (most, memory) in [(127, "1G"), (63, "256M")] {
        assert_eq!(signals(most, memory), json!(["wide", "count"]));
        assert_eq!(signals(most + 1, memory), json!(["count"]));
    }
}
