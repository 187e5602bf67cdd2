//! The expected orders are TLC's.

use crate::support::*;

#[test]
fn identifiers_come_before_literals() {
    let loaded = spec(r#"F == <<"pear", "plum", "fig", [kiwi |-> "lime"]>>  fig == "kiwi""#, "");
    assert_eq!(loaded.model().spec.strings, ["kiwi", "fig", "pear", "plum", "lime"]);
}

#[test]
fn the_configuration_comes_first() {
    let loaded = spec(
        r#"CONSTANT C, D  F == [one |-> "two", m1 |-> "three"]"#,
        r#"CONSTANT D = {m2, "three", m1} C = {m0, m1}"#,
    );
    assert_eq!(loaded.model().spec.strings, ["three", "m1", "one", "two"]);
    assert_eq!(loaded.model().spec.model_values, ["m2", "m1", "m0"]);
}

#[test]
fn modules_are_parsed_from_the_root_and_analysed_towards_it() {
    let body = r#"EXTENDS P, Q  F == [t |-> "T1"]  I == INSTANCE U
        @@@ P EXTENDS R  G == [p |-> "P1"]
        @@@ Q H == [q |-> "Q1"]
        @@@ R K == [r |-> "R1"]
        @@@ U L == [u |-> "U1"]"#;
    assert_eq!(spec(body, "").model().spec.strings, ["t", "p", "q", "r", "u", "R1", "P1", "Q1", "U1", "T1"]);
}

#[test]
fn the_standard_modules_have_identifiers_too() {
    let loaded = spec(r#"EXTENDS Naturals  F == {"c", "n", "b", "a"}"#, "");
    assert_eq!(loaded.model().spec.strings, ["a", "b", "n", "c"]);
}

#[test]
fn the_sets_of_a_binder_come_before_its_body() {
    let loaded = spec(r#"F == {"body" : e \in {"set"}}  ASSUME (CHOOSE s \in {"body", "set"} : TRUE) = "set""#, "");
    loaded.assumptions_hold();
}
