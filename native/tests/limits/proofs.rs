//! `prove`, `induct` and `proof check`. The last needs the z3 that `./dev` installs.

use serde_json::Value;

use crate::{Folder, SAFE, items, repeated, text};

// Limit: Bits in a state
#[test]
fn a_state_may_have_too_many_bits() {
    let body = r"VARIABLES x, y, z
Ok == x \subseteq 1..70000 /\ y \subseteq 1..70000 /\ z \subseteq 1..70000
Init == x = {} /\ y = {} /\ z = {}
Next == UNCHANGED <<x, y, z>>";
    Folder::with(body, SAFE).unknown("induct --invariant Ok", "a state with too many bits");
}

// Limit: Gates in the circuit
// Limit: Possible elements of a set that is listed, and cases of a value that is split
// Limit: Depth of a recursion that depends on the state
#[test]
fn what_cannot_be_encoded_is_named_with_its_line() {
    let down = "RECURSIVE Down(_) Down(n) == IF n = 0 THEN TRUE ELSE Down(n - 1)";
    for (definitions, values, words) in [
        (r"Ok == x = 5 => \A i \in 1..50000 : (x + i) * (x + i) # 7", "0..1000000000", "larger than the limit"),
        (r"Ok == x = 1 => \A i \in 1..100001 : i > x - 2", "0..1", "too large to list"),
        (&format!("{down} Ok == Down(x)"), "{0, 1600}", "a recursion that is too deep"),
    ] {
        let folder = Folder::with(&format!("VARIABLE x\n{definitions}\nInit == x \\in {values}\nNext == x' = x"), SAFE);
        assert_eq!(folder.unknown("prove", words)["diagnostics"][0]["line"], 4);
    }
}

// Limit: Widening a variable's domain in `prove`
// Limit: Widening the domains in `induct`
#[test]
fn widening_ends_where_a_variable_has_no_bound() {
    let counter = Folder::machine(r"Ok == x \in Nat", "0", "x' = x + 1", SAFE);
    counter.unknown("prove", "no finite domain was found for x");
    counter.unknown("induct --invariant Ok", "gives x no finite set");
}

/// The last step of a module with one theorem.
#[track_caller]
fn last_step(code: i32, body: &str, seconds: u32) -> Value {
    let line = format!("proof check T.tla --workers 1 --no-counterexamples --step-timeout {seconds}");
    let report = Folder::with(&format!("EXTENDS Integers, TLAPS\n{body}"), "").json(code, &line);
    items(&report["leaves"]).last().unwrap().clone()
}

#[track_caller]
fn proved(body: &str) {
    assert_eq!(last_step(0, body, 300)["status"], "proved");
}

#[track_caller]
fn undecided(body: &str, words: &str) {
    let step = last_step(3, body, 300);
    assert!(step["status"] == "undecided" && text(&step["reason"]).contains(words), "{}", step["reason"]);
}

/// A theorem about the last of a chain of definitions, all of which are opened.
fn chain(count: usize, link: &str, claim: &str) -> String {
    let (definitions, names) = (repeated(count, link, "\n"), repeated(count, "D#", ", "));
    format!("CONSTANT D0\n{definitions}\nTHEOREM D{count} {claim} BY DEF {names}")
}

// Limit: Depth of a formula with its definitions opened
#[test]
fn a_deep_formula_is_undecided() {
    proved(&chain(400, "D# == {D%}", "# {}"));
    undecided(&chain(501, "D# == {D%}", "# {}"), "this large or deep");
    let bound = |count| format!(r"THEOREM \A {} : a1 = a{count} => a{count} = a1 OBVIOUS", repeated(count, "a#", ", "));
    proved(&bound(64));
    undecided(&bound(65), "this large or deep");
}

// Limit: Parts of one query
// Limit: Connectives and atoms in a temporal step
#[test]
fn a_large_formula_is_undecided() {
    undecided(&chain(19, "D# == D% + D%", "= 0"), "a formula that is this large");
    let choices = repeated(25_000, "<>(x = %)", r" \/ ");
    undecided(&format!("VARIABLE x\nTHEOREM [](x = 0) => {choices} BY PTL"), "its automaton would be too large");
}

// Limit: Definitions that TAKE, WITNESS or HAVE open to reach the goal's form
#[test]
fn take_opens_a_hundred_definitions() {
    let behind = |count: usize| {
        let definitions = repeated(count - 1, "D# == D%", "\n");
        format!("D0 == \\A a : a = a\n{definitions}\nTHEOREM D{}\n<1> TAKE a\n<1> QED OBVIOUS", count - 1)
    };
    proved(&behind(100));
    let folder = Folder::with(&behind(101), "");
    folder.says(1, "proof check T.tla --step-timeout 1", &["TAKE needs a goal of the form"]);
}

// Limit: Instances of a theorem about operators, such as `NatInduction`
#[test]
fn a_theorem_about_operators_is_tried_on_six() {
    // The operators that a proof defines come before the one that is needed.
    let after = |count| {
        let start =
            "CONSTANT P(_)\nLEMMA Step == ASSUME NEW Q(_), Q(0) PROVE Q(1) OMITTED\nTHEOREM ASSUME P(0) PROVE P(1)";
        format!("{start}\n{}\n<1> QED BY Step", repeated(count, "<1> DEFINE E#(a) == a = #", "\n"))
    };
    assert_eq!(last_step(3, &after(5), 300)["status"], "proved");
    assert_eq!(last_step(3, &after(6), 1)["status"], "undecided");
}
