//! Proofs, induction and types as people see them.

use ravel_report::text::{self, Terminal};
use ravel_report::{InductionReport, Report, Stats, TypeReport};
use serde_json::{Value, from_value, json};

const NARROW: Terminal = Terminal { color: false, columns: Some(80) };

fn blank() -> Report {
    Report::unknown("the time limit was reached", Stats { seconds: 0.25, ..Stats::default() })
}

/// `base`, with the fields at these paths replaced.
fn with<T: serde::de::DeserializeOwned>(mut base: Value, fields: Value) -> T {
    for (path, value) in fields.as_object().unwrap() {
        *base.pointer_mut(path).unwrap() = value.clone();
    }
    from_value(base).unwrap()
}

fn proof(fields: Value) -> Report {
    let mut report = json!(blank());
    report["proof"] = json!({
        "invariant": null, "lemmas": 0, "domains": [], "bits": 12, "gates": 3400, "widenings": 0, "depth": null,
        "constraints": [],
    });
    with(report, fields)
}

fn induction(fields: Value) -> InductionReport {
    with(json!(InductionReport::unanswered(&blank())), fields)
}

/// All of line 7.
fn place(source: &str) -> Value {
    let end = source.chars().count() + 1;
    json!({ "file": "specs/A.tla", "line": 7, "column": 1, "end_line": 7, "end_column": end, "source": source })
}

fn domain(variable: &str, set: &str, origin: &str) -> Value {
    json!({ "variable": variable, "set": set, "origin": origin, "location": (origin == "declared").then(|| place(set)) })
}

/// The first is the initial predicate.
fn actions(names: &[impl AsRef<str>]) -> Value {
    names.iter().enumerate().map(|(at, name)| json!({ "name": name.as_ref(), "initial": at == 0 })).collect()
}

fn cell(mark: char) -> Value {
    json!({ "met": mark == '.', "counterexample": (mark == 'X').then_some(0) })
}

fn conjunct(text: &str, marks: &str) -> Value {
    json!({ "text": text, "assumed": false, "cells": marks.chars().map(cell).collect::<Value>() })
}

fn counterexample(summary: &str, value: &str) -> Value {
    let state = |index, action, changed: &[&str], n| {
        let text = [n, "TRUE"];
        json!({ "#meta": { "index": index, "action": action, "arguments": [], "changed": changed, "text": text } })
    };
    let trace = json!({ "vars": ["n", "up"], "states": [state(0, "Inv", &[], "2"), state(1, "Inc", &["n"], value)] });
    json!({ "summary": summary, "location": place("Small == n < 3"), "trace": trace })
}

fn variable(name: &str, kind: &str, domain: Value) -> Value {
    json!({ "name": name, "location": place(name), "type": kind, "domain": domain })
}

fn types(variables: Value) -> TypeReport {
    from_value(json!({ "version": 1, "variables": variables, "diagnostics": [] })).unwrap()
}

#[test]
fn a_proof_shows_its_invariant_unwrapped_and_what_it_covers() {
    let long = format!("\\/ x \\in {{{}}}", ["10000"; 20].join(", "));
    let report = proof(json!({
        "/verdict": "holds",
        "/engine": "ic3",
        "/scope/checked": ["Safe"],
        "/scope/constants": { "N": "3" },
        "/scope/symmetry": "Swaps",
        "/proof/invariant": format!("/\\ Safe\n/\\ {long}\n   \\/ y"),
        "/proof/constraints": ["Few"],
        "/proof/domains": [domain("x", "0..5", "assumed"), domain("y", "BOOLEAN", "closed")],
    }));
    let expected = format!(
        r"Inv ==
  /\ Safe
  /\ {long}
     \/ y

holds: Safe; for N = 3; within constraint Few; proved by ic3, certificate checked
  invariant Inv, above, is inductive and implies all this
  assumed   x \in 0..5, which was proved too
  encoding  12 bits a state, 3,400 gates
  time      250 ms
"
    );
    assert_eq!(text::report(&report, NARROW), expected);
}

#[test]
fn the_invariant_avoids_the_names_that_the_spec_is_seen_to_have() {
    for (checked, invariant, name) in [("Inv", "x", "IndInv"), ("Inv", "IndInv", "IndInv2"), ("Inv1", "Inv_", "Inv")] {
        let report = proof(json!({ "/verdict": "holds", "/scope/checked": [checked], "/proof/invariant": invariant }));
        assert!(text::report(&report, NARROW).starts_with(&format!("{name} ==\n")));
    }
}

#[test]
fn an_unfinished_proof_says_how_deep_it_looked() {
    let bounded = text::report(&proof(json!({ "/stats/depth": 9, "/proof/depth": 5 })), NARROW);
    assert!(bounded.contains("nothing found, and nothing proved"), "{bounded}");
    let stopped = text::report(&proof(json!({ "/stats/depth": 5, "/proof/depth": 5 })), NARROW);
    assert!(stopped.contains("all runs of up to 4 steps\n"), "{stopped}");
    assert!(!text::report(&proof(json!({})), NARROW).contains("searched"));
}

#[test]
fn advice_ends_a_report() {
    let report = Report { advice: Some("`ravel prove` applies".into()), ..blank() };
    assert!(text::report(&report, NARROW).ends_with("  time      250 ms\n  hint      `ravel prove` applies\n"));
}

#[test]
fn induction_shows_the_table_a_counterexample_and_what_is_left() {
    let report = induction(json!({
        "/inductive": "no",
        "/actions": actions(&["Init", "Inc", "Reset"]),
        "/conjuncts": [conjunct("TypeOK", "..?"), conjunct("Small", ".X."), conjunct("n \\in\n  0..3", "...")],
        "/conjuncts/2/assumed": true,
        "/goals": [{ "name": "Safe", "cell": cell('.') }, { "name": "Even", "cell": cell('X') }],
        "/counterexamples": [counterexample("Inc breaks Small", "3")],
    }));
    let expected = r"              Init  Inc  Reset
TypeOK         .     .     ?
Small          .     X     .
+ n \in 0..3   .     .     .
. kept   X broken   ? open   + a bound that Ravel added

State 1: Inv
    n  = 2
    up = TRUE

State 2: Inc
  * n  = 3
    up = TRUE

not inductive: Inc breaks Small
 --> specs/A.tla:7:1
  |
7 | Small == n < 3
  | ^^^^^^^^^^^^^^
  left      2 of 9 obligations, of which 1 open
            Small is broken by Inc
  goals     not implied: Even
            implied: Safe
  hint      if state 1 is not reachable, add a conjunct that rules it out
  time      250 ms
";
    assert_eq!(text::induction(&report, NARROW), expected);
}

#[test]
fn an_invariant_that_no_action_breaks_is_only_too_weak() {
    let report = induction(json!({
        "/inductive": "no",
        "/actions": actions(&["Init", "Inc"]),
        "/conjuncts": [conjunct("TypeOK", "..")],
        "/counterexamples": [counterexample("The invariant allows a state that violates Small.", "3")],
    }));
    let text = text::induction(&report, NARROW);
    assert!(text.contains("\ntoo weak: the invariant allows a state that violates Small\n"), "{text}");
}

#[test]
fn a_table_of_many_actions_fits_the_terminal_and_loses_no_cell() {
    for (count, columns, bands) in [(41, 80, 1), (100, 80, 3), (41, 50, 3), (41, 200, 1)] {
        let names: Vec<_> = (0..count).map(|at| format!("ReceiveMessage{at}")).collect();
        let marks: String = (0..count).map(|at| if at % 7 == 6 { 'X' } else { '.' }).collect();
        let rows = [conjunct("Short", &marks), conjunct(&"x > 0 \\/ ".repeat(30), &marks)];
        let report = induction(json!({ "/actions": actions(&names), "/conjuncts": rows }));
        let text = text::induction(&report, Terminal { color: false, columns: Some(columns) });
        let table = text.split_once("\n\nunknown").unwrap().0;
        assert!(table.lines().all(|line| line.chars().count() < columns.into()), "{table}");
        let rows: Vec<_> = table.lines().filter_map(|line| line.strip_prefix("Short")).collect();
        assert_eq!((rows.len(), rows.concat().replace(' ', "")), (bands, marks), "{table}");
        assert!(table.contains(&format!("{count} ReceiveMessage{}", count - 1)), "{table}");
        // The number 6 stands above the first cell of the second group.
        let mut lines = table.lines();
        let (numbers, first) = (lines.next().unwrap(), lines.next().unwrap());
        assert!(first[numbers.find('6').unwrap() - 1..].starts_with(" .X... "), "{table}");
    }
}

#[test]
fn types_stand_in_a_table_if_that_fits() {
    let report = types(json!([
        variable("up", "Bool", domain("up", "BOOLEAN", "declared")),
        variable("n", "Int", domain("n", "0..5", "assumed")),
    ]));
    let ending = "

well typed: 2 variables, and no conflict
  assumed   has the values that were seen; `ravel prove` proves or widens it
";
    let table = "\
variable  type  domain   origin
up        Bool  BOOLEAN  declared at A.tla:7
n         Int   0..5     assumed";
    assert_eq!(text::types(&report, NARROW), format!("{table}{ending}"));
    let blocks = "\
up
  type    Bool
  domain  BOOLEAN
  origin  declared at A.tla:7
n
  type    Int
  domain  0..5
  origin  assumed";
    assert_eq!(text::types(&report, Terminal { color: false, columns: Some(40) }), format!("{blocks}{ending}"));
}

#[test]
fn types_that_were_never_found_do_not_pass_for_success() {
    let report = TypeReport::unanswered(&blank());
    assert_eq!((report.exit_code(), text::types(&report, NARROW)), (3, "unknown: the time limit was reached\n".into()));
}

#[test]
fn no_control_character_gets_through() {
    let bad = "a\x1b[2J\r\u{9b}\u{202e}b";
    let proof = proof(json!({
        "/verdict": "holds",
        "/engine": bad,
        "/proof/invariant": bad,
        "/proof/constraints": [bad],
        "/proof/domains": [domain(bad, bad, "assumed")],
    }));
    let mut types = types(json!([variable(bad, bad, domain(bad, bad, "declared"))]));
    types.reason = Some(bad.into());
    types.variables[0].domain.as_mut().unwrap().location.as_mut().unwrap().file = bad.into();
    for terminal in [NARROW, Terminal { color: false, columns: Some(1) }] {
        let mut all = text::report(&proof, terminal) + &text::types(&types, terminal);
        for answer in ["yes", "no", "unknown"] {
            let report = induction(json!({
                "/inductive": answer,
                "/reason": bad,
                "/scope/constants": { "N": bad },
                "/actions": actions(&[bad; 5]),
                "/conjuncts": [conjunct(bad, ".X.X.")],
                "/goals": [{ "name": bad, "cell": cell('X') }],
                "/counterexamples": [counterexample(bad, bad)],
            }));
            all += &text::induction(&report, terminal);
        }
        assert!(all.contains("a␛[2J") && !all.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']), "{all}");
    }
}
