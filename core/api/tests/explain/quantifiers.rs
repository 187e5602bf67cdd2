use ravel_api::report::Verdict;

use super::{assert_inductive, assert_says, invariant, prove};

/// Guests ask for the one key, and a porter sends it to one of them.
const HOTEL: &str = r#"
VARIABLES mood, post, keyIn
Init == mood = [g \in Guest |-> "idle"] /\ post = {} /\ keyIn = TRUE
Letter(kind, g) == [kind |-> kind, guest |-> g]
Ask(g) == mood[g] = "idle" /\ mood' = [mood EXCEPT ![g] = "waiting"] /\ UNCHANGED <<post, keyIn>>
Send(g) == keyIn /\ mood[g] = "waiting" /\ keyIn' = FALSE /\ post' = post \cup {Letter("key", g)} /\ UNCHANGED mood
Enter(g) == Letter("key", g) \in post /\ post' = post \ {Letter("key", g)}
              /\ mood' = [mood EXCEPT ![g] = "inside"] /\ UNCHANGED keyIn
Leave(g) == mood[g] = "inside" /\ mood' = [mood EXCEPT ![g] = "idle"] /\ keyIn' = TRUE /\ UNCHANGED post
Next == \E g \in Guest : Ask(g) \/ Send(g) \/ Enter(g) \/ Leave(g)
Safe == \A a, b \in Guest : mood[a] = "inside" /\ mood[b] = "inside" => a = b
"#;

fn guests(count: usize) -> String {
    format!("CONSTANT Guest = {{{}}}", (1..=count).map(|at| format!("g{at}")).collect::<Vec<_>>().join(", "))
}

#[test]
fn a_proof_for_a_few_guests_is_one_for_more() {
    let body = format!("CONSTANT Guest {HOTEL}");
    let text = invariant(&body, &guests(5));
    assert_says(
        &text,
        &["mood \\in [Guest -> {", "post \\subseteq [kind : {\"key\"}, guest : Guest]", "\\A g, h \\in Guest"],
    );
    assert!(!text.contains("g1") && text.matches("\n/\\").count() < 12, "{text}");
    let pasted = format!("{body}\nInv ==\n  {}", text.replace('\n', "\n  "));
    assert_inductive(&pasted, &guests(7), "Inv");
}

#[test]
fn numbers_that_are_only_keys_are_quantified_too() {
    let text = invariant(&format!("Guest == 1..5 {HOTEL}"), "");
    assert_says(&text, &["\\A g, h \\in Guest"]);
    assert!(!text.contains("mood[1]"), "{text}");
}

#[test]
fn the_types_of_the_spec_are_named() {
    let types = r#"TypeOK == mood \in [Guest -> {"idle", "waiting", "inside"}] /\ keyIn \in BOOLEAN"#;
    let text = invariant(&format!("CONSTANT Guest {HOTEL} {types}"), &format!("INVARIANT TypeOK {}", guests(3)));
    assert_says(&text, &["/\\ post \\subseteq", "/\\ TypeOK", "/\\ Safe"]);
    assert!(!text.contains("mood \\in") && !text.contains("keyIn \\in"), "{text}");
}

#[test]
fn an_invariant_that_is_inductive_gets_no_lemma() {
    let body = r"VARIABLE n Init == n = 0 Next == n' = (n + 2) % 10 Safe == n \in 0..9 /\ n % 2 = 0";
    assert!(invariant(body, "").lines().all(|line| line == "/\\ Safe" || line.starts_with("/\\ n \\in ")));
}

const FAVOURITE: &str = r"
CONSTANT Guest
VARIABLES asked, served
Chosen == CHOOSE g \in Guest : TRUE
Init == asked = [g \in Guest |-> FALSE] /\ served = {}
Next == \E g \in Guest : \/ g # Chosen /\ asked' = [asked EXCEPT ![g] = TRUE] /\ UNCHANGED served
                         \/ asked[g] /\ served' = served \cup {g} /\ UNCHANGED asked
";

#[test]
fn choose_breaks_a_symmetry_without_harm() {
    let text = invariant(&format!("{FAVOURITE} Safe == served # Guest"), &guests(4));
    assert!(!text.contains("\\A g \\in Guest : ~asked[g]"), "{text}");
    let report = prove(&format!("{FAVOURITE} Safe == Cardinality(served) < 3"), &guests(4));
    assert_eq!(report.verdict, Verdict::Violated, "{report:#?}");
}

#[test]
fn a_literal_about_every_member_becomes_a_quantifier() {
    let body = r"
        CONSTANT Guest
        VARIABLES here, open, alarm
        Init == here = {} /\ open = FALSE /\ alarm = FALSE
        Next == \/ \E g \in Guest : here' = here \cup {g} /\ UNCHANGED <<open, alarm>>
                \/ here # {} /\ open' = TRUE /\ UNCHANGED <<here, alarm>>
                \/ open /\ here = {} /\ alarm' = TRUE /\ UNCHANGED <<here, open>>
        Safe == ~alarm";
    assert_says(&invariant(body, &guests(5)), &["open => (\\E g \\in Guest : g \\in here)"]);
}

#[test]
fn constraints_and_properties_without_a_name_are_served_too() {
    let body = r"
        VARIABLES sent, seen
        Init == sent = 0 /\ seen = 0
        Next == (sent' = sent + 1 /\ UNCHANGED seen) \/ (seen' = sent /\ UNCHANGED sent)
        Few == sent <= 5
        Safe == seen >= 0
        Grows == [](seen < 9) /\ [][seen' >= seen]_seen";
    let text = invariant(body, "CONSTRAINT Few PROPERTY Grows");
    assert!(text.contains(" => ") && !text.contains("Grows"), "{text}");
}
