//! Whole reports as people see them.

use ravel_report::text::{self, Terminal};
use ravel_report::{Graph, Progress, Reduction, Report, Stats};
use serde_json::{Value, json};

const PLAIN: Terminal = Terminal { color: false, columns: None };

/// A report that has these fields, and is empty otherwise.
fn report(fields: Value) -> Report {
    let stats = Stats { distinct: 1200, generated: 34_000, depth: 7, seconds: 0.25, ..Stats::default() };
    let mut report = json!(Report::unknown("", stats));
    for (path, value) in fields.as_object().unwrap() {
        *report.pointer_mut(path).unwrap() = value.clone();
    }
    serde_json::from_value(report).unwrap()
}

/// The place of `part` in `source`, joined with other fields.
fn at(line: u32, source: &str, part: &str, mut fields: Value) -> Value {
    let column = source[..source.find(part).unwrap()].chars().count() + 1;
    let place = json!({
        "file": "A.tla", "line": line, "column": column, "source": source,
        "end_line": line, "end_column": column + part.chars().count(),
    });
    fields.as_object_mut().unwrap().extend(place.as_object().unwrap().clone());
    fields
}

fn state(index: u32, action: &str, arguments: &[&str], changed: &[&str], text: &[&str]) -> Value {
    let location = at(index + 3, action, action, json!({}));
    json!({ "#meta": {
        "index": index, "action": action, "arguments": arguments, "location": location, "changed": changed, "text": text,
    } })
}

#[test]
fn holds_says_what_it_covers() {
    let report = report(json!({
        "/verdict": "holds",
        "/scope/checked": ["TypeOK", "Safe"],
        "/scope/deadlock": true,
        "/scope/constants": { "N": "3", "Nodes": "{a,\n   b}" },
        "/scope/cut_by_constraints": 1024,
        "/scope/view": "Shape",
        "/stats/collision_probability": 2.1e-12,
    }));
    let expected = "\
holds: TypeOK, Safe, no deadlock; for N = 3, Nodes = {a, b}; constraints cut off 1,024 states; under view Shape
  states    1,200 distinct, 34,000 generated, depth 7
  time      250 ms
  collision 2e-12 chance that two states were taken for one
";
    assert_eq!(text::report(&report, PLAIN), expected);
}

#[test]
fn a_reduced_search_says_what_its_counts_are_about() {
    let mut report = report(json!({ "/verdict": "holds" }));
    assert!(json!(report).get("reduction").is_none());
    let reduction = Reduction { applied: true, refused: Vec::new(), reduced_states: 1, skipped_successors: 1500 };
    report.reduction = Some(reduction.clone());
    let expected =
        "  reduction left out 1,500 successors of 1 state\n            the counts are those of the reduced graph";
    assert!(text::report(&report, PLAIN).contains(&format!("{expected}\n")));
    report.trace = serde_json::from_value(json!({ "vars": [], "states": [] })).unwrap();
    assert!(text::report(&report, PLAIN).contains(&format!("{expected}, and a trace need not be the shortest\n")));
    report.reduction = Some(Reduction { applied: false, ..reduction });
    assert!(text::report(&report, PLAIN).contains("  reduction not applied\n  time"));
}

#[test]
fn a_violation_follows_its_trace() {
    let report = report(json!({
        "/verdict": "violated",
        "/violation": { "kind": "invariant", "name": "Low", "notes": [], "location": at(9, "Low == n < 2", "n < 2", json!({})) },
        "/trace": { "vars": ["n", "seen"], "states": [
            state(0, "Init", &[], &["n", "seen"], &["0", "{}"]),
            state(1, "Add", &["2", "\"x\""], &["n"], &["2", "{}"]),
        ] },
    }));
    let expected = r#"State 1: Init  at A.tla:3:1
    n    = 0
    seen = {}

State 2: Add(2, "x")  at A.tla:4:1
  * n    = 2
    seen = {}

violated: invariant Low is false in state 2
 --> A.tla:9:8
  |
9 | Low == n < 2
  |        ^^^^^
  states    1,200 distinct, 34,000 generated, depth 7
  time      250 ms
"#;
    assert_eq!(text::report(&report, PLAIN), expected);
}

#[test]
fn an_error_shows_its_line_hint_and_notes() {
    let diagnostic = json!({
        "severity": "error", "phase": "evaluation", "code": "division-by-zero",
        "message": "this divides by zero", "hint": "test the divisor first",
        "notes": [at(12, "Next == Half(0)", "Half(0)", json!({ "message": "called from here" }))],
    });
    let diagnostic = at(5, "Half(n) ≜ 1 ÷ n", "1 ÷ n", diagnostic);
    let report = report(json!({ "/verdict": "error", "/stats/generated": 0, "/diagnostics": [diagnostic] }));
    let expected = "\
error[division-by-zero]: this divides by zero
  --> A.tla:5:11
   |
 5 | Half(n) ≜ 1 ÷ n
   |           ^^^^^
   |
   = hint: test the divisor first
note: called from here
  --> A.tla:12:9
   |
12 | Next == Half(0)
   |         ^^^^^^^

error: no verdict, because of 1 error
";
    assert_eq!(text::report(&report, PLAIN), expected);
}

#[test]
fn no_field_brings_a_control_character_to_the_terminal() {
    let bad = "x\x1b[2J\u{9b}\r\x07\u{202e}";
    let place = |fields| {
        let mut place = at(1, bad, bad, fields);
        place["file"] = bad.into();
        place
    };
    let mut step = state(1, bad, &[bad], &[bad], &[bad]);
    step["#meta"]["location"] = place(json!({}));
    for verdict in ["holds", "violated", "error", "unknown"] {
        let report = report(json!({
            "/verdict": verdict,
            "/reason": bad,
            "/scope": {
                "constants": { bad: bad }, "view": bad, "symmetry": bad, "checked": [bad],
                "cut_by_constraints": 0, "deadlock": true, "stale_translation": true, "unsound_symmetry": true,
            },
            "/violation": {
                "kind": "assertion", "name": bad, "message": bad, "location": place(json!({})), "hint": bad,
                "notes": [place(json!({ "message": bad }))],
            },
            "/coverage": {
                "actions": [{ "name": bad, "location": place(json!({})), "initial": true, "distinct": 0, "generated": 0 }],
                "expressions": [{ "location": place(json!({})), "evaluations": 0 }],
            },
            "/trace": { "vars": [bad], "states": [step] },
            "/diagnostics": [place(json!({
                "severity": "warning", "phase": "syntax", "code": bad, "message": bad, "hint": bad,
                "notes": [place(json!({ "message": bad }))],
            }))],
        }));
        let text = text::report(&report, PLAIN);
        assert!(text.contains("x␛[2J"));
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{text:?}");
        assert!(!text::report(&report, Terminal { color: true, ..PLAIN }).contains("\x1b[2J"));
    }
}

#[test]
fn any_range_can_be_shown() {
    for source in ["", "   ", "\tx ∈\u{200d} 日本\t", &"é".repeat(500)] {
        for (column, end_line, end_column) in [(0, 1, 0), (1, 1, 1), (3, 1, 2), (4, 2, 1), (2, 1, 9), (900, 1, 990)] {
            let diagnostic = json!({
                "severity": "error", "phase": "syntax", "code": "c", "message": "m", "notes": [], "file": "A.tla",
                "line": 1, "column": column, "end_line": end_line, "end_column": end_column, "source": source,
            });
            let text = text::report(&report(json!({ "/diagnostics": [diagnostic] })), PLAIN);
            assert!(text.contains("A.tla:1:") && text.contains('^'), "{text}");
        }
    }
}

#[test]
fn the_progress_line_drops_what_does_not_fit() {
    let stats = Stats { distinct: 5000, queued: 40, depth: 9, seconds: 2.5, ..Stats::default() };
    let progress = Progress { stats, memory: 3 << 20, storage: None };
    let line = |columns| text::progress(&progress, Terminal { color: false, columns: Some(columns) });
    assert_eq!(line(80), "checking: 5,000 states, 40 queued, depth 9, 2 s, 3 MB, 2,000 states/s");
    assert_eq!(line(40), "checking: 5,000 states, 40 queued");
    assert_eq!(line(5), "");
}

#[test]
fn the_progress_of_a_simulation_counts_walks() {
    let stats = Stats { walks: 50, generated: 5000, seconds: 2.5, ..Stats::default() };
    let line = text::progress(&Progress { stats, memory: 1, storage: None }, PLAIN);
    assert_eq!(line, "simulating: 50 walks, 5,000 states, 2 s, 1 MB, 2,000 states/s");
}

fn lasso(start: u32) -> Report {
    report(json!({
        "/verdict": "violated",
        "/violation": { "kind": "liveness", "name": "Ends", "hint": "add fairness", "notes": [] },
        "/trace": { "vars": ["n", "note"], "loop": start, "states": [
            state(0, "Init", &[], &[], &["0", ""]),
            state(1, "Flip", &["1"], &["n"], &["1", r#""<b>&lt;\"#]),
        ] },
    }))
}

#[test]
fn a_lasso_shows_its_loop() {
    let looping = text::report(&lasso(0), PLAIN);
    assert!(looping.starts_with("The loop starts here\nState 1: Init  at A.tla:3:1\n    n    = 0\n\n"), "{looping}");
    assert!(looping.contains("\nBack to state 1, for ever\n") && looping.contains("\n  hint      add fairness\n"));
    let stuttering = text::report(&lasso(1), PLAIN);
    assert!(stuttering.contains("\nState 2 stutters for ever\n") && !stuttering.contains("loop"), "{stuttering}");
}

#[test]
fn a_drawing_keeps_text_as_text() {
    let graph = Graph::from(&lasso(0).trace.unwrap());
    let dot = r#"
  s1 [label="n = 0\l", penwidth=3]
  s2 [label="n = 1\lnote = \"<b>&amp;lt;\\\l"]
  s1 -> s2 [label="Flip(1)"]
  s2 -> s1 [label="(repeats)"]
}
"#;
    assert!(text::dot(&graph).ends_with(dot), "{}", text::dot(&graph));
    let mermaid = r#"
  s1("n = 0"):::initial
  s2("n = 1<br>note = #34;#60;b#62;#38;lt#59;#92;")
  s1 -->|"Flip(1)"| s2
  s2 -->|"(repeats)"| s1
"#;
    assert!(text::mermaid(&graph).ends_with(mermaid), "{}", text::mermaid(&graph));
}

#[test]
fn every_verdict_line_warns_of_what_undermines_it() {
    for verdict in ["holds", "violated", "unknown"] {
        let report = report(json!({
            "/verdict": verdict,
            "/violation": { "kind": "deadlock", "notes": [] },
            "/scope/stale_translation": true,
            "/scope/unsound_symmetry": true,
        }));
        let text = text::report(&report, PLAIN);
        let line = text.lines().next().unwrap();
        assert!(line.starts_with(verdict) && line.contains("UNSOUND") && line.contains("STALE"), "{line}");
    }
}

#[test]
fn a_guard_is_listed_once() {
    let note = |message| at(4, "Take(p) == n > 0 /\\ n' = 0", "n > 0", json!({ "message": message }));
    let violation = json!({ "kind": "deadlock", "notes": [note("Take(a) is blocked"), note("Take(b) is blocked")] });
    let text = text::report(&report(json!({ "/verdict": "violated", "/violation": violation })), PLAIN);
    assert!(text.contains("\n  guard     Take(a) is blocked (like 1 other): n > 0  at A.tla:4:12\n  states"), "{text}");
}

#[test]
fn coverage_puts_what_was_never_evaluated_first() {
    let place = |part| at(2, "Up == n > 9 /\\ n' = n + 1", part, json!({}));
    let counts = [("n > 9", 1200), ("n' = n + 1", 0), ("n + 1", 0)];
    let report = report(json!({ "/coverage": {
        "actions": [{ "name": "Up", "location": place("Up"), "initial": false, "distinct": 0, "generated": 0 }],
        "expressions": counts.map(|(part, count)| json!({ "location": place(part), "evaluations": count })),
    } }));
    let expected = "    generated      distinct  action
            0             0  Up  at A.tla:2:1

  evaluations  expression
            0  n' = n + 1  at A.tla:2:16
        1,200  n > 9  at A.tla:2:7

";
    assert!(text::report(&report, PLAIN).starts_with(expected), "{}", text::report(&report, PLAIN));
}
