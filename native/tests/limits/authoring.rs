//! Types, and Rust from a spec.

use crate::{Folder, STEPS, nested, repeated, text};

fn type_of(value: &str) -> String {
    let folder = Folder::with(&format!("VARIABLE x\nInit == x \\in {{{value}}}\nNext == x' = x"), STEPS);
    text(&folder.json(0, "typecheck T.tla")["variables"][0]["type"]).into()
}

// Limit: A type
#[test]
fn a_type_that_is_too_deep_is_not_known() {
    assert_eq!(type_of(&nested("{", "1", "}", 18)), nested("Set(", "Int", ")", 18));
    assert!(type_of(&nested("{", "1", "}", 21)).contains("Any"));
}

// Limit: Items of a tuple, and shapes in a union of records
#[test]
fn a_long_tuple_is_a_sequence_and_a_large_union_a_function() {
    let pairs = repeated(12, r#"1, "s""#, ", ");
    assert!(type_of(&format!("<<{pairs}>>")).starts_with("<<Int, Str, Int"));
    assert_eq!(type_of(&format!("<<{pairs}, 1>>")), "Seq(Int | Str)");
    assert_eq!(type_of(&repeated(64, "[f# |-> 1]", ", ")).matches(": Int]").count(), 64);
    assert_eq!(type_of(&repeated(65, "[f# |-> 1]", ", ")), "Str -> Int");
}

// Limit: Steps of inference
#[test]
fn inference_gives_up_on_a_spec_that_needs_too_many_steps() {
    let link = format!("F#(a) == <<F%({{a}}), F%(<<a>>), F%([r |-> a]), {}1>>", "1 + ".repeat(100));
    let folder = Folder::machine(&format!("F0(a) == a\n{}", repeated(60, &link, "\n")), "F60(1)", "x' = x", STEPS);
    folder.says(3, "typecheck T.tla", &["too large for type inference"]);
}

// Limit: Expressions translated, repeats included
#[test]
fn an_action_that_doubles_is_not_translated() {
    let folder = Folder::machine(r"Twice(A) == A \/ A", "0", &nested("Twice(", "x' = 1", ")", 20), STEPS);
    folder.says(2, "codegen T.tla", &["untranslatable", "unfolds to so much code", "T.tla:6"]);
}
