//! Lemmas about values that may be absent, or of another kind.

use super::{assert_says, invariant};

/// `x` goes through the values, a step behind `phase`. So the proof has to say what `x` is in each phase.
pub fn relay(values: &[&str]) -> String {
    let steps = values.iter().enumerate().map(|(at, value)| format!("(phase = {at} /\\ x' = {value})"));
    let checks = values
        .iter()
        .enumerate()
        .map(|(at, value)| format!("(phase = {} /\\ ToString(x) # ToString({value}))", (at + 1) % values.len()));
    format!(
        "VARIABLES phase, x, wrong\nInit == phase = 0 /\\ x = {} /\\ wrong = FALSE\n\
         Next == ({}) /\\ phase' = (phase + 1) % {} /\\ wrong' = ({})\nSafe == ~wrong",
        values[values.len() - 1],
        steps.collect::<Vec<_>>().join(" \\/ "),
        values.len(),
        checks.collect::<Vec<_>>().join(" \\/ "),
    )
}

fn relayed(values: &[&str]) -> String {
    invariant(&format!("CONSTANT Nil\n{}", relay(values)), "CONSTANT Nil = Nil")
}

#[test]
fn a_model_value_is_ruled_out_before_a_field_is_read() {
    assert_says(&relayed(&["Nil", "[a |-> 1]", "[a |-> 2]"]), &["x # Nil", "x.a"]);
}

#[test]
fn an_optional_key_is_looked_for_before_it_is_read() {
    assert_says(&relayed(&["[a |-> 1]", "[a |-> 1, b |-> 2]", "[a |-> 1, b |-> 3]"]), &["\"b\" \\in DOMAIN x"]);
}

#[test]
fn sequences_have_lengths() {
    let text = relayed(&["<<>>", "<<1>>", "<<2, 1>>", "<<1, 2, 2>>"]);
    assert_says(&text, &["UNION {[1..n -> {1, 2}] : n \\in 0..3}", "Len(x)"]);
}

#[test]
fn kinds_that_cannot_be_compared_are_told_apart() {
    let cases: [&[&str]; 7] = [
        &["1", "\"one\"", "2", "Nil"],
        &["TRUE", "0", "Nil"],
        &["\"none\"", "[a |-> 1]", "[a |-> 2]"],
        &["{1}", "<<1>>", "{2}", "3"],
        &["{1}", "{\"a\"}", "{}"],
        &["<<1, 2>>", "[a |-> 1]", "<<2, 2>>"],
        &["Nil", "{}", "{<<1, Nil>>}", "{[a |-> {1}]}"],
    ];
    cases.into_iter().for_each(|values| assert_says(&relayed(values), &["phase"]));
}

#[test]
fn keys_have_shapes_of_their_own() {
    assert_says(&relayed(&["(0 :> 1 @@ 5 :> 7)", "(0 :> 2 @@ 5 :> 8)"]), &["x \\in [{0, 5} -> ", "x[5] \\in {7, 8}"]);
    assert_says(&relayed(&["Nil", "(0 :> 1 @@ 5 :> 7)", "(0 :> 2 @@ 5 :> 8)"]), &["f[5] \\in {7, 8}"]);
    assert_says(&relayed(&["(3 :> 1)", "(4 :> 2)", "(3 :> 2 @@ 4 :> 1)", "<<>>"]), &["D \\in SUBSET {3, 4}"]);
}

#[test]
fn wide_numbers_are_compared_or_taken_apart() {
    let counter = |step: u32, wrong: &str| {
        let body = format!(
            "VARIABLES n, wrong Init == n = -8 /\\ wrong = FALSE\n\
             Next == n' = (IF n < 200 THEN n + {step} ELSE -8) /\\ wrong' = ({wrong})\n\
             Safe == n \\in -8..1000 /\\ ~wrong"
        );
        invariant(&body, "")
    };
    assert_says(&counter(2, "n % 2 = 1"), &["% 2 = 0"]);
    assert_says(&counter(1, "n > 600"), &["n <"]);
}

#[test]
fn an_invariant_that_could_fail_comes_after_the_lemmas_that_guard_it() {
    let body = r"
        VARIABLES queue, busy
        Init == queue = <<>> /\ busy = FALSE
        Next == IF busy THEN queue' = Tail(queue) /\ busy' = FALSE ELSE queue' = <<7>> /\ busy' = TRUE
        Safe == busy => Head(queue) = 7";
    assert!(invariant(body, "").ends_with("/\\ Safe"));
}

#[test]
fn elements_that_never_occur_are_left_out_of_the_type() {
    let body = r"
        VARIABLES sent, wrong
        TypeOK == sent \subseteq 1..6
        Init == sent = {} /\ wrong = FALSE
        Next == \/ \E n \in {2, 4} : sent' = sent \cup {n} /\ UNCHANGED wrong
                \/ wrong' = (sent \cap {1, 3, 5} # {}) /\ UNCHANGED sent
        Safe == ~wrong";
    assert_says(&invariant(body, "INVARIANT TypeOK"), &["sent \\subseteq {2, 4, 6}"]);
}
