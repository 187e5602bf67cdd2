//! What an error says, and where.

use ravel_tla_reference::Outcome;

use crate::support::Loaded;

/// The text that the diagnostic points at, its message, its hint and its notes, one a line.
fn explained(body: &str) -> String {
    let loaded = Loaded::new(&format!("VARIABLES x, y\n{body}"), "INIT Init NEXT Next");
    let Outcome::Failed(error) = loaded.explore().outcome else { panic!("no error in {body}") };
    let (found, text) = (error.diagnostic, |span| loaded.sources.text(span));
    let mut lines = vec![text(found.span.unwrap()).into(), found.message, found.hint.unwrap()];
    lines.extend(found.notes.iter().map(|note| format!("{}: {}", text(note.span), note.message)));
    lines.join("\n")
}

fn step(x: &str, action: &str) -> String {
    explained(&format!("Init == x = {x} /\\ y = 0\nNext == {action}"))
}

#[test]
fn a_forgotten_variable_is_blamed_on_its_action() {
    assert_eq!(
        step("0", "LET Count == IF x = 0 THEN x' = 1 ELSE UNCHANGED <<x, y>> IN Count"),
        "Count
action `Count` does not say what `y'` is
add `UNCHANGED y`, or give `y'` a value
x' = 1: when it takes this branch
Count: in `Count`, used here"
    );
}

#[test]
fn assigning_one_entry_suggests_except() {
    assert_eq!(
        step("<<[on |-> FALSE]>>", "\\E i \\in {1} : x'[i].on = ~x[i].on"),
        "x'[i].on = ~x[i].on
`x'[i].on = ...` leaves the rest of `x'` open
write `x' = [x EXCEPT ![i].on = ~x[i].on]`"
    );
}

#[test]
fn an_assignment_the_wrong_way_round_is_turned() {
    assert!(step("0", "x + 1 = x'").ends_with("write `x' = x + 1`"));
}

#[test]
fn a_comparison_shows_both_values() {
    assert_eq!(
        step("1", "x = \"idle\""),
        "x = \"idle\"
`x` is the integer 1 here and cannot be compared with the string \"idle\"
use a model value, or an integer such as 0, in place of \"idle\""
    );
    assert!(
        step("<<0, {1}>>", "x = <<0, {TRUE}>>").contains("because that compares the integer 1 with the boolean TRUE")
    );
}

#[test]
fn an_index_is_shown_with_the_domain() {
    assert_eq!(
        step("<<7, 8>>", "x[y] = 7"),
        "x[y]
index 0 is outside `x`, whose domain is 1..2
sequences start at 1; change the index, or test `y \\in DOMAIN x` first"
    );
    assert!(step("[size |-> 1]", "x.sise = 1").contains("`x` has no field `sise`; its fields are {\"size\"}"));
}

#[test]
fn a_colon_in_a_record_suggests_an_arrow() {
    assert!(step("[size : 0]", "FALSE").contains("for one record write `[size |-> 0, ...]`"));
}

#[test]
fn an_infinite_choice_suggests_a_range() {
    assert!(
        step("0", "x' \\in Nat")
            .starts_with("Nat\nNat is infinite and cannot be enumerated\nuse a range such as `0..5`")
    );
}

#[test]
fn an_unbounded_choose_suggests_a_model_value() {
    let found = explained("None == CHOOSE v : v \\notin Nat\nInit == x = None\nNext == FALSE");
    assert!(found.contains("add `CONSTANT None = None` to the configuration"), "{found}");
}

#[test]
fn an_error_in_a_library_operator_is_shown_in_the_users_text() {
    assert!(step("{}", "y' = 1 + x").starts_with("x\n`x` is the set {} here, where an integer is needed\n"));
    assert!(step("<<>>", "y' = Head(x)").starts_with("Head(x)\n`x` is empty, so it has no head\n"));
}

#[test]
fn the_chain_of_operators_is_innermost_first_and_without_repeats() {
    let found = explained(
        "RECURSIVE Down(_)
Share(n) == 6 \\div n
Down(n) == IF n = 0 THEN Share(n) ELSE Down(n - 1)
Init == x = Down(30)
Next == FALSE",
    );
    assert_eq!(
        found,
        "6 \\div n
6 \\div 0 has no value
make sure that `n` is not 0
Share(n): in `Share`, used here
Down(n - 1): in `Down`, used here 30 times over
Down(30): in `Down`, used here"
    );
}

#[test]
fn a_long_value_is_cut_short() {
    let found = step("1..5000", "x + 1 = 2");
    assert!(found.contains("the set {1, 2, 3") && found.len() < 400, "{found}");
}
