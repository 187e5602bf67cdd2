//! Policies of a guard.

use crate::{Folder, STEPS, repeated};

// Limit: Parts of `Next`, with its definitions unfolded down to the actions
#[test]
fn next_is_unfolded_up_to_a_size_and_a_depth() {
    // The disjunction, `A0` and its body are parts too.
    let wide = |parts: usize| {
        Folder::machine("A0 == x' = x", "0", &format!(r"A0 \/ {}", repeated(parts - 3, "x' = #", r" \/ ")), STEPS)
    };
    let deep = |levels: usize| {
        let definitions = format!("A0 == x' = x\n{}", repeated(levels - 1, "A# == A%", "\n"));
        Folder::machine(&definitions, "0", &format!("A{}", levels - 1), STEPS)
    };
    for (most, more) in [(wide(10_000), wide(10_001)), (deep(200), deep(201))] {
        most.says(0, "guard T.tla --describe", &["A0"]);
        more.says(2, "guard T.tla --describe", &["unfolds to more than"]);
    }
}
