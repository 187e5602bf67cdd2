//! Certificates that hold an inductive invariant.

use ravel_api::report::{Standing, Verdict};
use ravel_certificate::tla::invariant_evidence;
use ravel_certificate::{Certificate, Kind, Origin, Source};

use crate::{accepted, module, refused, verify};

/// Two lamps hand a token back and forth.
const LAMPS: &str = r#"VARIABLES on, turn
Init == on = {} /\ turn = 0
Light == on' = on \cup {turn} /\ UNCHANGED turn
Pass == on' = on \ {turn} /\ turn' = 1 - turn
Next == Light \/ Pass
Types == on \subseteq {0, 1} /\ turn \in {0, 1}
Inv == Types /\ on \subseteq {turn}
One == on # {0, 1}
Dark == on = {}
Stays == [][turn' = turn]_turn
Second == turn = 1
Again == []<>(turn = 0)"#;

fn claiming(body: &str, config: &str, invariant: &str) -> Certificate {
    let source = |path: &str, text: String| Source { path: path.into(), origin: Origin::File, bytes: text.into() };
    Certificate {
        kind: Kind::TlaInvariant,
        sources: vec![source("T.tla", module(body)), source("T.cfg", format!("INIT Init NEXT Next {config}"))],
        options: Vec::new(),
        evidence: invariant_evidence(invariant, 12),
    }
}

fn lamps(config: &str, invariant: &str) -> Certificate {
    claiming(LAMPS, config, invariant)
}

#[test]
fn an_inductive_invariant_is_accepted() {
    let verification = accepted(&lamps("INVARIANT One", "Inv"));
    assert_eq!(verification.verdict, Some(Verdict::Holds));
    assert_eq!(verification.claim[0], "Module T satisfies invariant One; freedom from deadlock.");
    assert!(verification.trusted.iter().any(|part| part.contains("encoder")));
    // The standard modules are at hand, whatever the spec extends.
    accepted(&lamps("INVARIANT One", "Inv /\\ Cardinality(on) > -1"));
}

#[test]
fn each_obligation_counts() {
    refused(&lamps("INVARIANT One", "Types"), "violates invariant One");
    refused(&lamps("INVARIANT One", "Types /\\ One"), "not kept by every step");
    refused(&lamps("INVARIANT Dark", "Types /\\ ~(on # {})"), "not kept by every step");
    refused(&lamps("INVARIANT Dark", "Types /\\ FALSE"), "false in an initial state");
    refused(&lamps("PROPERTY Stays", "Inv"), "violates property Stays");
    refused(&lamps("PROPERTY Second", "Inv"), "an initial state violates property Second");
    refused(&claiming(&format!("{LAMPS}\nASSUME 1 = 2"), "", "Inv"), "assumption");

    let counter = |next: &str| format!("VARIABLE x\nInit == x = 0\nNext == {next}");
    let mut stuck = claiming(&counter("x < 2 /\\ x' = x + 1"), "", "x \\in 0..2");
    refused(&stuck, "deadlock");
    stuck.options.push(("no-deadlock".into(), String::new()));
    assert!(!accepted(&stuck).claim[0].contains("deadlock"));
    refused(&claiming(&counter("x' = <<1, 2>>[x + 1]"), "", "x \\in 0..2"), "may fail");
    refused(&claiming(&counter("Assert(x = 0, \"no\") /\\ x' = 1"), "", "x \\in 0..1"), "may fail");
}

#[test]
fn the_sets_of_an_invariant_cut_nothing_off() {
    refused(&lamps("INVARIANT Dark", "on = {} /\\ turn \\in {0, 1}"), "takes on out of the set");
    refused(&lamps("INVARIANT Second", "on \\subseteq {0, 1} /\\ turn = 1"), "takes turn out of the set");
    refused(&lamps("INVARIANT Dark", "Dark"), "no finite set for turn");
    refused(&lamps("INVARIANT Dark", "Dark /\\ turn \\in {}"), "takes turn out of the set");
    refused(&lamps("INVARIANT Dark", "Dark /\\ turn \\in Nat"), "no finite set for turn");
    let queue =
        "EXTENDS Naturals, Sequences\nVARIABLE q\nInit == q = <<>>\nNext == q' = Append(q, 1)\nShort == Len(q) < 3";
    refused(&claiming(queue, "INVARIANT Short", "q \\in Seq({1})"), "takes q out of the set");
}

#[test]
fn no_state_escapes_where_the_invariant_has_no_value() {
    refused(&lamps("INVARIANT Dark", "Types /\\ CASE on = {} -> TRUE"), "not kept by every step");
    // This is true of the initial state, which is known, and too deep for the encoder in a state that is not.
    let body = "VARIABLE x\nInit == x = 40\nNext == x' = x\nLow == x < 5\n\
        RECURSIVE Down(_)\nDown(n) == IF n = 0 THEN TRUE ELSE Down(n - 1)";
    refused(&claiming(body, "INVARIANT Low", "x \\in 0..40 /\\ Down(x) /\\ (x < 5 \\/ x = 40)"), "initial state");
}

#[test]
fn a_state_that_is_cut_off_is_checked_but_not_explored() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nFew == x < 3\nLow == x < 4\nNone == x < 0";
    let claim = accepted(&claiming(body, "CONSTRAINT Few INVARIANT Low", "x \\in 0..2")).claim;
    assert!(claim.contains(&"Only behaviours within constraint Few count.".into()), "{claim:?}");
    refused(&claiming(body, "CONSTRAINT Few INVARIANT Few", "x \\in 0..2"), "violates invariant Few");
    let claim = accepted(&claiming(body, "CONSTRAINT None", "x = 0")).claim;
    assert!(claim.iter().any(|sentence| sentence.contains("no initial state")), "{claim:?}");
}

#[test]
fn a_view_plays_no_part() {
    assert!(!accepted(&lamps("VIEW Dark INVARIANT One", "Inv")).claim.concat().contains("VIEW"));
    refused(&lamps("VIEW Types INVARIANT Dark", "Types /\\ ~(on # {})"), "not kept");
}

#[test]
fn what_no_invariant_proves_is_refused() {
    refused(&lamps("PROPERTY Again", "Inv"), "temporal property Again");
    refused(&lamps("POSTCONDITION Dark", "Inv"), "postcondition");
    refused(&lamps("_POSSIBLE Dark", "Inv"), "_POSSIBLE");
    refused(
        &claiming(&format!("{LAMPS}\nLucky == RandomElement({{on = on}})"), "INVARIANT Lucky", "Inv"),
        "RandomElement",
    );
}

#[test]
fn the_text_is_one_pure_state_predicate() {
    refused(&lamps("", "Inv /\\ turn' = turn"), "not a state predicate");
    refused(&lamps("", "[]Inv"), "not a state predicate");
    refused(&lamps("", "Inv /\\ TLCGet(\"level\") < 9"), "depends on the run");
    for text in ["", "Missing", "Inv /\\", "Inv\nOne == TRUE", "Inv\n====\n"] {
        refused(&lamps("INVARIANT Dark", text), "");
    }
    let good = invariant_evidence("Inv", 12);
    for evidence in [invariant_evidence("Inv", u32::MAX), good[..3].to_vec(), [&good[..], &[0]].concat()] {
        assert_eq!(verify(&Certificate { evidence, ..lamps("", "") }).standing, Standing::Unreadable);
    }
}

#[test]
fn the_text_cannot_change_the_spec() {
    // Names and strings of the text would come first in the order of strings, if they counted.
    let body = "VARIABLE x\nInit == x = CHOOSE s \\in {\"one\", \"two\"} : TRUE\nNext == x' = x\nTwo == x = \"two\"";
    accepted(&claiming(body, "", "x = \"one\" /\\ \\E two \\in {\"two\", \"new\"} : TRUE"));
    refused(&claiming(body, "INVARIANT Two", "x = \"two\" /\\ \\E two \\in {\"two\"} : TRUE"), "an initial state");

    let extended = LAMPS.replace("VARIABLES", "EXTENDS Naturals, TLCExt\nVARIABLES");
    refused(&claiming(&extended, "", "Inv /\\ TLCModelValue(\"new\") # 0"), "adds to the spec's model values");

    // Only the text would read this module.
    let mut smuggled = lamps("INVARIANT One", "Inv");
    let bytes = "---- MODULE FiniteSets ----\nVARIABLE extra\n====".into();
    smuggled.sources.push(Source { path: "FiniteSets.tla".into(), origin: Origin::File, bytes });
    refused(&smuggled, "plays no part");
}

#[test]
fn data_files_are_found_from_the_folder_of_the_spec() {
    let body =
        "EXTENDS Naturals, Json\nVARIABLE x\nInit == x = JsonDeserialize(\"n.json\")[1]\nNext == x' = x\nLow == x < 2";
    let with = |own: &str| {
        let mut certificate = claiming(body, "INVARIANT Low", "x \\in 0..1");
        certificate.sources.iter_mut().for_each(|source| source.path.insert_str(0, "specs/"));
        let data = |(path, text): (&str, &str)| Source { path: path.into(), origin: Origin::File, bytes: text.into() };
        certificate.sources.extend([("n.json", "[0]"), ("specs/n.json", own)].map(data));
        certificate
    };
    accepted(&with("[1]"));
    refused(&with("[7]"), "an initial state");
}
