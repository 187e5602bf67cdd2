//! Values, and the explicit search.

use std::fs;

use crate::{BOUNDED, Folder, LIVE, SAFE, STEPS, items, repeated, text};

// Limit: Integers
#[test]
fn integers_have_64_bits() {
    let next = |value: &str| Folder::machine("", "0", &format!("x' = {value}"), STEPS);
    next("9223372036854775807").run(0, "check T.tla");
    next("x + 9223372036854775807").says(2, "check T.tla", &["integer-overflow", "T.tla:6"]);
    for number in ["9223372036854775808", "1.5"] {
        assert_eq!(next(number).unknown("check", "64-bit")["diagnostics"][0]["line"], 6);
    }
}

// Limit: Elements of a listed set, function or sequence
// Limit: Elements that a quantifier or `x' \in S` steps through
#[test]
fn one_element_too_many_is_refused() {
    for (next, words) in [
        (r"x' = {i + x : i \in 1..10000001}", "at most 10000000"),
        (r"x' = [i \in 1..10000001 |-> x]", "too large to list"),
        (r"x' \in 0..4294967296", "at most 4294967296"),
    ] {
        assert_eq!(Folder::machine("", "0", next, STEPS).unknown("check", words)["diagnostics"][0]["line"], 6);
    }
}

// Limit: One variable's value in a trace
// Limit: The message of an `Assert`
#[test]
fn a_long_value_or_message_is_cut_short() {
    let report = Folder::machine("Ok == x = {}", "{}", "x' = 1..200000", SAFE).json(1, "check T.tla");
    let value = text(&report["trace"]["states"][1]["x"]["#unserializable"]);
    assert_eq!(value.strip_suffix("...").map(str::len), Some(1 << 20));
    let report = Folder::with(&format!("ASSUME Assert(FALSE, \"{}\")", "a".repeat(5000)), "").json(1, "check T.tla");
    assert_eq!(text(&report["violation"]["message"]), "a".repeat(4096));
}

// Limit: Calls under way in a trace
// Limit: A simple recursion in the native binary
#[test]
fn a_recursion_goes_deep_and_then_no_further() {
    let count = "RECURSIVE Count(_)\nCount(n) == IF n = 0 THEN 0 ELSE 1 + Count(n - 1)\nOk == x = 0";
    let calls = |depth| Folder::machine(count, "0", &format!("x' = Count({depth} + x)"), SAFE);
    calls(10_000).says(1, &format!("check T.tla {BOUNDED}"), &["x = 10000"]);
    calls(100_001).unknown("check", "the recursion of `Count` goes deeper than");
}

// Limit: Expressions after inlining
#[test]
fn operators_that_double_are_not_inlined_without_end() {
    let link = "A#(F(_)) == IF x > 5 THEN A%(LAMBDA k : F(k)) ELSE A%(LAMBDA k : F(k) + 0)";
    let definitions = format!("A0(F(_)) == F(x)\n{}", repeated(24, link, "\n"));
    Folder::machine(&definitions, "0", "x' = A24(LAMBDA k : k)", STEPS).unknown("check", "expands to more code");
}

// Limit: Permutations in a `SYMMETRY` group
#[test]
fn a_large_group_that_is_no_product_is_refused() {
    // These two generate the even permutations of nine values.
    let turn = |count| format!("({} @@ c{count} :> c0)", repeated(count, "c% :> c#", " @@ "));
    let definitions = format!("CONSTANTS {}\nEven == {{{}, {}}}", repeated(9, "c%", ", "), turn(2), turn(8));
    let config = format!("{STEPS} SYMMETRY Even CONSTANTS {}", repeated(9, "c% = c%", " "));
    Folder::machine(&definitions, "0", "x' = x", &config).unknown("check", "over 16384 permutations");
}

// Limit: Permutations in a `SYMMETRY` group
#[test]
fn a_group_at_the_limit_is_used_and_so_is_any_union_of_permutations() {
    // Seven cycles of four generate 4^7 permutations. Nine values and three have over two million.
    let cycles = repeated(7, "(a# :> b# @@ b# :> c# @@ c# :> d# @@ d# :> a#)", ", ");
    let union = format!(r"Permutations({{a1, a2, {}}}) \cup Permutations({{c1, c2, c3}})", repeated(7, "b#", ", "));
    let config = format!("{STEPS} SYMMETRY Group CONSTANTS {}", repeated(7, "a# = a# b# = b# c# = c# d# = d#", " "));
    for group in [format!("{{{cycles}}}"), union] {
        let definitions = format!("CONSTANTS {}\nGroup == {group}", repeated(7, "a#, b#, c#, d#", ", "));
        let report = Folder::machine(&definitions, "a1", "x' = b1", &config).json(0, &format!("check T.tla {BOUNDED}"));
        assert_eq!(report["stats"]["distinct"], 1);
    }
}

// Limit: Ground actions and conjuncts of invariants under `--reduce`
#[test]
fn conjuncts_and_actions_count_together_under_reduce() {
    for (conjuncts, applied) in [(4095, true), (4096, false)] {
        let invariant = format!("Ok == {}", repeated(conjuncts, "x /= 1 + #", r" /\ "));
        let report =
            Folder::machine(&invariant, "0", "x' = 1 - x", SAFE).json(0, &format!("check T.tla {BOUNDED} --reduce"));
        assert_eq!(report["reduction"]["applied"], applied);
    }
}

// Limit: Parts of a temporal formula, once it is unfolded
#[test]
fn a_temporal_formula_may_be_too_deep_or_too_large() {
    let through = |count, link| {
        let definitions = format!("P0 == <>(x = 0)\n{}\nP == P{count}", repeated(count, link, "\n"));
        Folder::machine(&definitions, "0", "x' = x", LIVE)
    };
    // Eighteen doublings make 786,000 parts.
    for (most, link) in [(124, "P# == <>[]P%"), (18, r"P# == P% \/ P%")] {
        through(most, link).run(0, &format!("check T.tla {BOUNDED}"));
        through(most + 1, link).unknown("check", "is too large");
    }
    for link in ["P# == [](x = #) <=> P%", r"P# == P% \/ ~P%", r"P# == P% \/ P%"] {
        through(60, link).unknown("check", "is too large");
    }
}

// Limit: Elements of a range, `SUBSET S` or the like that a temporal formula quantifies over
#[test]
fn a_temporal_quantifier_is_unfolded_up_to_its_limit() {
    let over = |top| Folder::machine(&format!(r"P == \A i \in 1..{top} : <>(x # i)"), "0", "x' = x", LIVE);
    over(4096).run(0, &format!("check T.tla {BOUNDED}"));
    over(4097).unknown("check", "over 4096 elements");
}

/// Whether a check with generated code warns that there was none. Only the last conjunct of the invariant is false.
fn lacks_code(conjuncts: usize) -> bool {
    let invariant = format!(r"Ok == {} /\ x < 2", repeated(conjuncts, "x * # + x > -1", r" /\ "));
    let line = format!("check T.tla {BOUNDED} --force-codegen");
    let report = Folder::machine(&invariant, "0", "x' = x + 1", SAFE).json(1, &line);
    assert_eq!(items(&report["trace"]["states"]).len(), 3);
    items(&report["diagnostics"]).iter().any(|it| it["code"] == "no-codegen")
}

// Limit: Instructions of generated code
#[test]
fn a_long_conjunction_gets_code_and_a_vast_one_does_without() {
    assert_eq!([lacks_code(600), lacks_code(60_000)], [!cfg!(feature = "codegen"), true]);
}

// Limit: A graph from `ravel graph`
// Limit: States that `ravel tlc -dump` writes after a violation
#[test]
fn a_large_graph_is_not_written() {
    let endless = Folder::machine("Ok == x < 3", "0", "x' = x + 1", SAFE);
    endless.says(3, "graph T.tla", &["limit of 10000 states"]);
    endless.says(12, "tlc T -workers 1 -dump states", &["states.dump is not written", "limit of 100000 states"]);
    endless.says(3, "graph T.tla --max-states 10001", &["limit of 10001 states"]);
}

// Limit: A graph from `ravel graph`
#[test]
fn a_graph_has_a_million_edges_or_a_hundred_for_each_state() {
    let dense = Folder::machine("", "0", r"x' \in 0..1000", STEPS);
    dense.says(3, "graph T.tla --max-states 2000", &["over 1000000 edges"]);
    dense.says(3, "graph T.tla --max-states 10001", &["over 1000100 edges"]);
}

// Limit: States that `ravel tlc -dump` writes after a violation
#[test]
fn a_dump_has_as_many_states_as_the_check_saw() {
    let folder = Folder::machine("", "0", r"x = 0 /\ x' \in 1..100000", STEPS);
    folder.run(11, "tlc T -workers 1 -dump states");
    let dump = fs::read_to_string(folder.0.path().join("states.dump")).unwrap();
    assert_eq!(dump.matches("State ").count(), 100_001);
}
