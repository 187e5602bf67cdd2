use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_api::{Execution, Host, MemoryHost, ReadError, evaluate, position};

use crate::{Project, choices, codes, outcome, owned, state, to};

/// Its clock gains a second at each reading, and nothing may leave it.
struct Sealed {
    files: MemoryHost,
    clock: AtomicU32,
    cancel_at: u32,
}

impl Host for Sealed {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.read(path)
    }

    fn now(&self) -> f64 {
        self.clock.fetch_add(1, Relaxed).into()
    }

    fn cancelled(&self) -> bool {
        self.clock.load(Relaxed) >= self.cancel_at
    }

    fn print(&self, line: &str) {
        panic!("printed {line}")
    }

    fn stack_bytes(&self) -> usize {
        self.files.stack_bytes()
    }

    fn write(&self, path: &str, _: &[u8], _: bool) -> Result<(), String> {
        panic!("wrote {path}")
    }

    fn execute(&self, command: &[String], _: &[(String, String)], _: &str) -> Result<Execution, String> {
        panic!("ran {command:?}")
    }
}

fn sealed(project: &Project, cancel_at: u32) -> Arc<Sealed> {
    Arc::new(Sealed { files: project.host.clone(), clock: AtomicU32::new(0), cancel_at })
}

const ENDLESS: &str = r"\E i \in 1..4000000000 : i < 0";

fn with_next(next: &str) -> Project {
    let spec = format!("VARIABLE x\nInit == x \\in 0..1000000000\nNever == FALSE\nNext == Never \\/ {next}");
    Project::new(&spec, "INIT Init NEXT Next")
}

// Limit: Choices listed from one state
// Limit: Disabled actions listed
#[test]
fn at_most_500_choices_are_listed() {
    for (steps, more, disabled) in
        [(500, false, 1), (501, true, 1), (20_000, true, 1), (20_001, true, 0), (1_000_000_000, true, 0)]
    {
        let position = with_next(&format!("x' \\in 1..{steps}")).position(&[to("", "999999999"), to("", "500")]);
        assert_eq!((position.trace.states.len(), position.choices.len()), (2, 500));
        assert_eq!((position.more, position.disabled.len()), (more, disabled));
    }
    assert!(with_next("FALSE").position(&[]).more);
}

#[test]
fn a_stop_keeps_the_choices_so_far() {
    let mut project = with_next(&format!("x' = 1 \\/ {ENDLESS}"));
    for (timeout, cancel_at, cause) in [(Some(20.0), u32::MAX, "time"), (None, 20, "cancelled"), (None, 0, "cancelled")]
    {
        project.request.timeout = timeout;
        let position = position(&project.request, &[to("", "0")], sealed(&project, cancel_at));
        assert_eq!(choices(&position), ["Next 1"][..usize::from(cancel_at > 0)]);
        assert_eq!(codes(&position), ["stopped"]);
        assert!(position.diagnostics[0].message.contains(cause));
    }
}

#[test]
fn an_endless_expression_leaves_time_for_the_others() {
    let mut project = with_next("FALSE");
    project.request.timeout = Some(100.0);
    // More states than the first share of the time allows for.
    let states = vec![state(&[("x", "4")]); 42];
    let table = evaluate(&project.request, &owned(&["x", ENDLESS, "1 +"]), &states, sealed(&project, u32::MAX));
    assert!(table.iter().all(|row| outcome(&row[0]) == "4" && outcome(&row[1]) == "stopped"));
    let table = evaluate(&project.request, &owned(&[ENDLESS, "x"]), &states[..5], sealed(&project, u32::MAX));
    assert_eq!(table[4].iter().map(outcome).collect::<Vec<_>>(), ["stopped", "4"]);
    let table = evaluate(&project.request, &owned(&["x"]), &states, sealed(&project, 0));
    assert!(table[0][0].error.as_ref().unwrap().message.contains("cancelled"));
}

#[test]
fn nothing_is_printed_written_or_run() {
    let spec = r#"EXTENDS TLC, IOUtils, Json
VARIABLE x
Write == JsonSerialize("out.json", <<1>>)
Run == IOExec(<<"true">>).exitValue = 0
Init == PrintT(1) /\ x = 0
Next == (Write /\ x' = 1) \/ (Run /\ x' = 2)"#;
    let mut project = Project::new("", "INIT Init NEXT Next").module("T", spec);
    (project.request.allow_write, project.request.allow_exec) = (true, true);
    let table = evaluate(&project.request, &owned(&["PrintT(1)", "Write", "Run"]), &[], sealed(&project, u32::MAX));
    assert_eq!(table[0].iter().map(outcome).collect::<Vec<_>>(), ["TRUE", "TRUE", "unsupported-operator"]);
    let position = position(&project.request, &[to("", "0")], sealed(&project, u32::MAX));
    assert_eq!((position.choices.len(), codes(&position)), (1, vec!["unsupported-operator"]));
}

// Limit: Results of one expression over a trace
#[test]
fn the_results_of_one_expression_are_bounded() {
    let table = with_next("FALSE").table(&["1..100000", "x"], &vec![state(&[("x", "4")]); 8]);
    assert!(table[0][0].ends_with(", 100000}"));
    assert_eq!(table[7], ["result-too-large", "4"]);
}

// Limit: Text of the choices from one state
#[test]
fn long_choices_are_listed_as_far_as_their_text_fits() {
    let long = "a".repeat(500_000);
    let position = with_next(&format!(r#"\E i \in 1..40 : x' = <<i, "{long}">>"#)).position(&[to("", "0")]);
    assert_eq!((position.more, position.choices.len()), (true, 34));
}
