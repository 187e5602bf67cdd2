//! What `ravel explain` leaves out.

use std::iter::successors;

use serde_json::Value;

use crate::{Folder, SAFE, STEPS, items, repeated, text};

fn broken(invariant: &str, start: &str, next: &str) -> Value {
    Folder::machine(&format!("Ok == {invariant}"), start, next, SAFE).json(1, "explain T.tla")
}

// Limit: Reasons
#[test]
fn reasons_end_at_a_number_a_depth_and_a_count_of_parts() {
    let told = |found: Value| (items(&found["causes"]).len(), found["cut"] == true);
    let wide = |count| told(broken(&repeated(count, "x > #", r" \/ "), "0", "x' = x"));
    assert_eq!([wide(300), wide(301)], [(300, false), (300, true)]);

    // `Ok` and the comparison are levels too.
    let deep = |count, claim| told(broken(&format!("{}({claim})", "~".repeat(count)), "0", "x' = x"));
    assert_eq!([deep(62, "x > 0"), deep(63, "x = 0")], [(1, false), (1, true)]);

    // Each `A` takes some 60 parts and is too deep for a reason. The last disjunct is told if there are parts left.
    let after = |count| {
        let (many, hollow) = (repeated(count, "A", r" \/ "), "~".repeat(64));
        let definitions = format!("Many(A) == {many}\nOk == Many({hollow}(x > 0)) \\/ x > 5");
        told(Folder::machine(&definitions, "0", "x' = x", SAFE).json(1, "explain T.tla"))
    };
    assert_eq!([after(3200), after(3400)], [(2, true), (1, true)]);
}

// Limit: False conjuncts of one conjunction
#[test]
fn twelve_false_conjuncts_are_told() {
    for (count, cut) in [(12, false), (13, true)] {
        let found = broken(&repeated(count, "x > #", r" /\ "), "0", "x' = x");
        assert!(items(&found["causes"]).len() == 12 && found["cut"] == cut, "{found}");
    }
}

// Limit: Actions of one definition
#[test]
fn six_actions_of_a_kind_are_told() {
    for (count, cut) in [(6, false), (7, true)] {
        let next = format!(r"\E n \in 1..{count} : Take(n)");
        let found = Folder::machine(r"Take(n) == x = n /\ x' = 0", "0", &next, STEPS).json(1, "explain T.tla");
        assert!(items(&found["causes"]).len() == 6 && found["cut"] == cut, "{found}");
    }
}

// Limit: Calls and bindings around an error
#[test]
fn the_innermost_calls_around_an_error_are_told() {
    let definitions = format!("F0(n) == 1 \\div n\n{}", repeated(13, "F#(n) == F%(n)", "\n"));
    let found = Folder::machine(&definitions, "0", "x' = F13(x)", STEPS).json(2, "explain T.tla");
    let chain = successors(found["causes"].get(0), |reason| reason["because"].get(0));
    let told: Vec<_> = chain.map(|reason| text(&reason["text"])).collect();
    assert!(told[0] == "in `F11(0)`" && told[11] == "in `F0(0)`" && found["cut"] == true, "{told:?}");
}

// Limit: Entries under Last changes
// Limit: Values under one reason, and changes to one variable in one step
#[test]
fn of_many_entries_the_first_are_told() {
    let sum = format!("{} = 0", repeated(17, "x[#]", " + "));
    let found = broken(&sum, r"[i \in 1..17 |-> 0]", r"x' = [i \in 1..17 |-> 1]");
    assert!(items(&found["last_changes"]).len() == 16 && found["cut"] == true, "{found}");
    assert_eq!(items(&found["causes"][0]["values"]).len(), 8);
    assert_eq!(items(&found["steps"][1]["changes"])[7..], ["x[8] goes from 0 to 1", "more"]);
}

// Limit: Cases of a quantifier that has no witness
#[test]
fn four_cases_are_told() {
    let found = broken(r"\E i \in 1..5 : x = i", "0", "x' = x");
    let told: Vec<_> = items(&found["causes"][0]["because"]).iter().map(|reason| text(&reason["text"])).collect();
    assert_eq!(told[3..], ["for `i = 4`", "and its body is false for the other values too"]);
}

// Limit: A value, and an expression
#[test]
fn a_long_value_or_expression_is_cut_short() {
    let cause = &broken(&format!("x = {{{}}}", repeated(600, "#", ", ")), "1..1000", "x' = x")["causes"][0];
    let kept = |quote| text(quote).strip_suffix(" ...").map(str::len);
    assert_eq!([kept(&cause["values"][0]["value"]), kept(&cause["claim"]["expression"])], [Some(500), Some(2000)]);
}
