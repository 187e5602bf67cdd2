//! `prove`, `induct` and `proof check`. The last needs the z3 that `./dev` installs.

use serde_json::Value;

use crate::{BOUNDED, Folder, SAFE, items, nested, repeated, text};

// Limit: Bits in a state
#[test]
fn a_state_may_have_too_many_bits() {
    let body = r"VARIABLES x, y, z
Ok == x \subseteq 1..70000 /\ y \subseteq 1..70000 /\ z \subseteq 1..70000
Init == x = {} /\ y = {} /\ z = {}
Next == UNCHANGED <<x, y, z>>";
    Folder::with(body, SAFE).unknown("induct --invariant Ok", "a state with too many bits");
}

/// `x` keeps the value that it starts with.
fn still(definitions: &str, values: &str) -> Folder {
    Folder::with(&format!("VARIABLE x\n{definitions}\nInit == x \\in {values}\nNext == x' = x"), SAFE)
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
        (r#"Ok == ToString(x) # """#, "0..100000", "too many cases"),
        (&format!("{down} Ok == Down(x)"), "{0, 1600}", "a recursion that is too deep"),
    ] {
        assert_eq!(still(definitions, values).unknown("prove", words)["diagnostics"][0]["line"], 4);
    }
}

// Limit: Possible elements of a set that is listed, and cases of a value that is split
#[test]
fn a_hundred_thousand_elements_or_cases_are_encoded() {
    still(r"Ok == x = 1 => \A i \in 1..100000 : i > x - 2", "0..1").run(0, &format!("prove T.tla {BOUNDED}"));
    still(r#"Ok == ToString(x) # """#, "1..100000").run(0, &format!("prove T.tla {BOUNDED}"));
}

// Limit: Parts of one value, counting a shared part at each use
#[test]
fn a_value_may_be_too_deep_or_have_too_many_parts() {
    let deep = |depth| format!("Ok == Len({}) = 1", nested("<<", "x", ">>", depth));
    // An item and its index are a part each, so one row has 2,002.
    let rows = |count| {
        format!("Ok == LET a == <<{}>> IN Len(<<{}>>) > 0", repeated(1000, "x", ", "), repeated(count, "a", ", "))
    };
    for (most, more) in [(deep(48), deep(49)), (rows(1998), rows(1999))] {
        still(&most, "0..1").run(0, &format!("prove T.tla {BOUNDED}"));
        still(&more, "0..1").unknown("prove", "too many parts, or one that is nested too deeply");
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

/// `x` changes only for one `k` in a billion. No sample of the states shows that, so each change takes a widening.
fn rarely(start: &str, change: &str, invariant: &str) -> Folder {
    let body = format!(
        r"VARIABLES k, x
Init == k = 0 /\ x = {start}
Next == k' \in 0..1000000000 /\ x' = IF k' = 987654321 THEN {change} ELSE x
Ok == k \in 0..1000000000 /\ {invariant}"
    );
    Folder::with(&body, SAFE)
}

// Limit: Widening a variable's domain in `prove`
#[test]
fn prove_widens_up_to_a_count_a_size_and_a_length_of_run() {
    let widenings =
        |folder: Folder| folder.unknown("prove", "no finite domain was found for x")["proof"]["widenings"].clone();
    assert_eq!(widenings(rarely("<<>>", "Append(x, 0)", "x = x")), 40);

    let gaining = |bits| rarely("{}", &format!(r"IF x = {{}} THEN 1..{bits} ELSE x \cup {{0}}"), "x = x");
    assert_eq!(gaining(1000).json(0, &format!("prove T.tla {BOUNDED}"))["proof"]["widenings"], 2);
    assert_eq!(widenings(gaining(1001)), 1);

    // `x` starts to count in the step after `c` has stopped.
    let late = |last| {
        let next = format!(r"IF c < {last} THEN c' = c + 1 /\ x' = x ELSE c' = c /\ x' = x + 1");
        let start = "VARIABLES c, x\nInit == c = 0 /\\ x = 0";
        Folder::with(&format!("{start}\nNext == {next}\nOk == c \\in 0..{last} /\\ x >= 0"), SAFE)
    };
    assert_eq!([widenings(late(599)), widenings(late(600))], [1, 0]);
}

// Limit: Widening the domains in `induct`
#[test]
fn induct_widens_eight_times() {
    let up_to = |length| {
        rarely("<<>>", &format!("IF Len(x) < {length} THEN Append(x, 0) ELSE x"), &format!("Len(x) <= {length}"))
    };
    up_to(8).run(0, &format!("induct T.tla --invariant Ok {BOUNDED}"));
    up_to(9).unknown("induct --invariant Ok", "gives x no finite set");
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
    // The inequality and `D0` take three levels.
    proved(&chain(497, "D# == {D%}", "# {}"));
    undecided(&chain(498, "D# == {D%}", "# {}"), "this large or deep");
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

// Limit: Instances of a theorem about operators, such as `NatInduction`
#[test]
fn a_theorem_about_two_operators_has_24_instances() {
    // Five operators make 25 pairs. The last two are `P` with `E1`, which is true of 1, and `P` with itself.
    let needing = |number| {
        let lemma = format!("LEMMA Step == ASSUME NEW Q(_), NEW R(_), Q(0), R({number}) PROVE Q(2) OMITTED");
        let steps = repeated(4, "<1> DEFINE E#(a) == a = #", "\n");
        format!("CONSTANT P(_)\n{lemma}\nTHEOREM ASSUME P(0), P(9) PROVE P(2)\n{steps}\n<1> QED BY Step")
    };
    assert_eq!(last_step(3, &needing(1), 300)["status"], "proved");
    assert_eq!(last_step(3, &needing(9), 1)["status"], "undecided");
}
