//! The text must mean at the end of the spec what it is meant to.

use super::kinds::relay;
use super::{assert_says, invariant};

#[test]
fn bound_names_avoid_those_of_the_spec() {
    let taken = "n == 0 D == 0 f == 0 k == 0 element == 0\n";
    let text = invariant(&format!("{taken}{}", relay(&["<<>>", "<<1>>", "<<2, 1>>"])), "");
    assert_says(&text, &["n_ \\in 0..2"]);
}

#[test]
fn operators_that_the_spec_defines_are_not_taken_for_standard_ones() {
    let own = "EXTENDS Integers\nT == INSTANCE TLC ToString(v) == T!ToString(v) Len(s) == 7 a :> b == 0\n";
    let text = invariant(&format!("{own}{}", relay(&["<<>>", "<<1>>", "<<2, 1>>"])), "");
    assert!(!text.contains("Len(") && text.contains("DOMAIN x"), "{text}");
    let text = invariant(&format!("{own}{}", relay(&["{[z \\in {0} |-> 1]}", "{[z \\in {2} |-> 3]}"])), "");
    assert!(!text.contains(":>"), "{text}");
}

#[test]
fn a_model_value_may_have_the_name_of_a_variable() {
    let body =
        format!("CONSTANT S\nOne == CHOOSE s \\in S : TRUE\n{}", relay(&["One", "CHOOSE s \\in S : s # One", "One"]));
    assert_says(&invariant(&body, "CONSTANT S = {x, phase, other}"), &["One"]);
}

#[test]
fn strings_are_not_cut_or_taken_for_keywords() {
    let long =
        ["\"a \\\" => b, c /\\\\ d and so on for quite a while\"", "\"another text that goes on, and on, and on\""];
    assert_says(&invariant(&relay(&[long[0], long[1], "\"a third, with a ( that is not closed\""]), ""), &long);
    invariant(&relay(&["(\"IF\" :> 1 @@ \"a b\" :> 1)", "(\"IF\" :> 2 @@ \"a b\" :> 2)"]), "");
}
