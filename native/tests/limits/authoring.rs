//! Types, linting, and Rust from a spec.

use crate::{Folder, STEPS, nested, repeated, text};

fn type_of(value: &str) -> String {
    let folder = Folder::with(&format!("VARIABLE x\nInit == x \\in {{{value}}}\nNext == x' = x"), STEPS);
    text(&folder.json(0, "typecheck T.tla")["variables"][0]["type"]).into()
}

// Limit: A type
#[test]
fn a_type_that_is_too_deep_or_too_large_is_not_known() {
    let of = |value: &str| {
        let report = Folder::machine("", value, "x' = x", STEPS).json(0, "typecheck T.tla");
        text(&report["variables"][0]["type"]).to_owned()
    };
    // `Int` is one level, and the record is one part.
    assert_eq!(of(&nested("{", "1", "}", 19)), nested("Set(", "Int", ")", 19));
    assert_eq!(of(&nested("{", "1", "}", 20)), "Any");
    let record = |fields| of(&format!("[{}]", repeated(fields, "f# |-> 1", ", ")));
    assert_eq!(record(1999).matches(": Int").count(), 1999);
    assert_eq!(record(2000), "Any");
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

// Limit: The next-state relation that `ravel lint` unfolds
#[test]
fn an_open_variable_is_found_as_far_as_next_is_unfolded() {
    // `Next`, `A0` and its body are levels too. Fifteen doublings make 131,000 parts.
    for (link, most) in [("A# == A%", 197), (r"A# == A% \/ A%", 15)] {
        let through = |count| {
            let start = "VARIABLES x, y\nInit == x = 0 /\\ y = 0\nA0 == x' = y";
            Folder::with(&format!("{start}\n{}\nNext == A{count}", repeated(count, link, "\n")), STEPS)
        };
        through(most).says(1, "lint T.tla", &["open-variable"]);
        through(most + 1).run(0, "lint T.tla");
    }
}

// Limit: Expressions translated, repeats included
#[test]
fn an_action_that_doubles_is_not_translated() {
    let folder = Folder::machine(r"Twice(A) == A \/ A", "0", &nested("Twice(", "x' = 1", ")", 20), STEPS);
    folder.says(2, "codegen T.tla", &["untranslatable", "unfolds to so much code", "T.tla:6"]);
}
