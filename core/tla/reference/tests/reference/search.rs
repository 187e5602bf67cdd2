//! The plain search: outcomes, counts and traces.

use ravel_tla_reference::{ErrorKind, Outcome};

use crate::support::Loaded;

const LADDER: &str = r#"
VARIABLE rung
Init == rung \in {0, 1}
Up(n) == rung + n <= 4 /\ rung' = rung + n
Next == Up(1) \/ Up(2)
Low == rung < 4
Lower == rung < 3
Parity == rung % 2
Gentle == [][rung' = rung + 1]_rung
Grounded == rung = 0
Checked == Assert(rung < 2, "too high")
"#;

/// The outcome, the labels of the trace, and distinct, generated and depth.
fn run(config: &str) -> (Outcome, String, [u64; 3]) {
    let found = Loaded::new(LADDER, &format!("INIT Init NEXT Next {config}")).explore();
    let labels: Vec<_> = found.trace.iter().map(|(_, label)| label.to_string()).collect();
    (found.outcome, labels.join(" "), [found.distinct, found.generated, found.depth])
}

#[test]
fn a_complete_search_counts_every_way() {
    assert_eq!(run("CHECK_DEADLOCK FALSE"), (Outcome::Holds, String::new(), [5, 9, 3]));
    assert_eq!(run("VIEW Parity"), (Outcome::Holds, String::new(), [2, 6, 1]));
}

#[test]
fn a_state_that_is_cut_off_is_checked_but_not_explored() {
    assert_eq!(run("CONSTRAINT Lower"), (Outcome::Holds, String::new(), [3, 8, 2]));
    assert_eq!(run("CONSTRAINT Lower INVARIANT Low").0, Outcome::Invariant("Low".into()));
}

#[test]
fn a_violation_has_a_shortest_trace() {
    for (config, outcome, trace) in [
        ("", Outcome::Deadlock, "Init Up(2) Up(2)"),
        ("INVARIANT Lower", Outcome::Invariant("Lower".into()), "Init Up(2)"),
        ("PROPERTY Gentle", Outcome::ActionProperty("Gentle".into()), "Init Up(2)"),
        ("PROPERTY Grounded", Outcome::InitialProperty("Grounded".into()), "Init"),
    ] {
        let found = run(config);
        assert_eq!((found.0, found.1.as_str()), (outcome, trace));
    }
}

#[test]
fn a_failed_assertion_carries_its_message() {
    let (Outcome::Failed(error), trace, _) = run("INVARIANT Checked") else { panic!("the assertion passed") };
    assert_eq!((error.kind, trace.as_str()), (ErrorKind::Assertion("too high".into()), "Init Up(2)"));
}

#[test]
fn assumptions_come_first() {
    assert_eq!(Loaded::new("ASSUME Wrong == 1 > 2", "").explore().outcome, Outcome::Assumption("Wrong".into()));
}
