use std::sync::Arc;

use ravel_api::report::Inductive::{No, Unknown, Yes};
use ravel_api::{Budget, Induct, Step};

use crate::ticking::ticking;
use crate::{columns, expect, host, induct, marks, request, states};

const ROOM: &str = r#"CONSTANT Guests
VARIABLES key, inside
Init == key = "desk" /\ inside = {}
Borrow(g) == key = "desk" /\ key' = g /\ UNCHANGED inside
Enter(g) == key = g /\ inside' = inside \cup {g} /\ UNCHANGED key
Leave(g) == key = g /\ inside' = inside \ {g} /\ key' = "desk"
Next == \E g \in Guests : Borrow(g) \/ Enter(g) \/ Leave(g)
TypeOK == key \in Guests \cup {"desk"} /\ inside \subseteq Guests
Alone == Cardinality(inside) <= 1
HasKey == \A g \in inside : key = g
Inv == TypeOK /\ HasKey
Returns == []<>(key = "desk")"#;

const GUESTS: &str = "CONSTANT Guests = {a, b, c} INVARIANT Alone";

#[test]
fn an_inductive_invariant_meets_every_obligation() {
    let report = expect(Yes, ROOM, GUESTS, "Inv /\\ TypeOK");
    assert_eq!(columns(&report), ["Init", "Borrow", "Enter", "Leave"]);
    let rows = ["key \\in Guests \\cup {\"desk\"} ....", "inside \\subseteq Guests ....", "HasKey ...."];
    assert_eq!(marks(&report), [&rows[..], &["Alone .", "no deadlock .", "no evaluation error ."]].concat());
    assert_eq!((report.counterexamples.len(), report.scope.constants.len()), (0, 1));
}

#[test]
fn a_counterexample_names_the_action_and_the_conjunct() {
    let report = expect(No, ROOM, GUESTS, "TypeOK /\\ Alone");
    assert_eq!(marks(&report)[2..4], ["Alone ..x.", "Alone ."]);
    let [only] = &report.counterexamples[..] else { panic!("{report:#?}") };
    let (before, step) = (&only.trace.states[0].meta, &only.trace.states[1].meta);
    assert_eq!(only.summary, format!("Enter({}) breaks Alone.", before.text[0]));
    assert_eq!((&step.changed[..], only.location.as_ref().unwrap().line), (&["inside".to_string()][..], 10));
}

#[test]
fn counterexamples_are_small_and_near_the_initial_state() {
    let body = "VARIABLES s, n, far, f\nInit == s = {} /\\ n = 5 /\\ far = 600 /\\ f = [i \\in 1..6 |-> \"idle\"]\n\
        Next == 9 \\in s /\\ n > 6 /\\ n' = -1 /\\ UNCHANGED <<s, far, f>>";
    let types = "s \\subseteq 1..30 /\\ n \\in 0..20 /\\ far \\in 0..999 /\\ f \\in [1..6 -> {\"busy\", \"idle\"}]";
    let report = expect(No, body, "CHECK_DEADLOCK FALSE", types);
    let idle = ["\"idle\""; 6].join(", ");
    assert_eq!(states(&report.counterexamples[0])[0], format!("{{9}}; 7; 600; <<{idle}>>"));
}

#[test]
fn a_broken_start_comes_first() {
    let report = expect(No, ROOM, GUESTS, "TypeOK /\\ Alone /\\ key # \"desk\"");
    assert_eq!(report.counterexamples[0].summary, "An initial state violates `key # \"desk\"`.");
    assert_eq!(states(&report.counterexamples[0]), ["\"desk\"; {}"]);
}

#[test]
fn each_kind_of_goal_is_checked() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x < 3 /\\ x' = x + 1\nLow == x < 3\nOne == x = 1\n\
        Rises == [][x' > x]_x\nFalls == [][x' < x]_x";
    let report = expect(No, body, "INVARIANT Low PROPERTY One Rises Falls", "x \\in 0..3");
    let goals = ["Low x", "One x", "Rises .", "Falls x", "no deadlock x", "no evaluation error ."];
    assert_eq!(marks(&report)[1..], goals);
    let summaries: Vec<_> = report.counterexamples.iter().map(|it| &*it.summary).collect();
    let expected = [
        "An initial state violates One.",
        "The invariant allows a state that violates Low.",
        "Next breaks Falls.",
        "The invariant allows a state in which no action is enabled.",
    ];
    assert_eq!(summaries, expected);
}

#[test]
fn a_state_that_is_cut_off_has_to_meet_only_the_goals() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nFew == x < 3\nLow == x < 4";
    expect(Yes, body, "CONSTRAINT Few INVARIANT Low", "x \\in 0..2");
    let report = expect(No, body, "CONSTRAINT Few INVARIANT Few", "x \\in 0..2");
    assert_eq!(states(&report.counterexamples[0]), ["2", "3"]);
}

#[test]
fn steps_without_a_label_have_a_column() {
    let body = "VARIABLE x\nReset == x' = 0\nSpec == x = 0 /\\ [][Reset \\/ x' = x + 1]_x";
    let report = expect(No, body, "SPECIFICATION Spec", "x \\in 0..2");
    assert_eq!((columns(&report)[1], &*marks(&report)[0]), ("Reset", "x \\in 0..2 ..x"));
}

#[test]
fn a_temporal_property_stays_open() {
    let report = expect(Unknown, ROOM, &format!("{GUESTS} PROPERTY Returns"), "Inv");
    assert!(marks(&report).contains(&"Returns ?".into()) && report.reason.unwrap().contains("is inductive"));
}

#[test]
fn pauses_change_nothing() {
    let (mut paused, mut pauses) = (Induct::new(request("TypeOK /\\ Alone"), Arc::new(host(ROOM, GUESTS))), 0);
    let report = loop {
        match paused.run(Budget { seconds: 0.0 }) {
            Step::Done(report) => break report,
            Step::Paused => pauses += 1,
        }
    };
    assert!(pauses > 10);
    assert_eq!(report.counterexamples, induct(ROOM, GUESTS, "TypeOK /\\ Alone").counterexamples);
}

#[test]
fn a_time_limit_leaves_the_table_so_far() {
    let mut partial = 0;
    for seconds in (1..).step_by(3) {
        let mut request = request("Inv");
        request.timeout = Some(seconds.into());
        let report = Induct::new(request, ticking(host(ROOM, GUESTS), 1.0)).finish();
        if report.inductive == Yes {
            break;
        }
        assert!(report.reason.as_ref().unwrap().contains("time limit"), "{report:#?}");
        partial += usize::from(marks(&report)[2].contains(".?"));
    }
    assert!(partial > 0);
}
