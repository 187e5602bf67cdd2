//! Searches on a disk and in a cluster give the very report of a search in memory.

mod checkpoints;
mod cluster;
mod spilling;
#[path = "../support/storing.rs"]
mod storing;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Report};
use ravel_api::{Check, MemoryHost};

/// Counters that go round, so that states of every earlier level come up again. `log` gives the states some objects.
const WHEELS: &str = r#"
CONSTANT N
VARIABLES a, b, c, log
vars == <<a, b, c, log>>
Init == a \in 0..2 /\ b = 0 /\ c = 0 /\ log = <<>>
Note == log' = <<[sum |-> (a' + b') % 5, tags |-> {<<c' % 3, "turn">>}]>>
TurnA == a' \in {(a + 1) % N, (2 * a) % N} /\ UNCHANGED <<b, c>> /\ Note
TurnB == b' \in {(b + 1) % N, (3 * b) % N} /\ UNCHANGED <<a, c>> /\ Note
TurnC == c' \in {(c + 1) % N, (5 * c) % N} /\ UNCHANGED <<a, b>> /\ Note
Next == TurnA \/ TurnB \/ TurnC
Far == a = N - 2 /\ b = N - 3 /\ c = N - 1
Near == ~Far
Ends == ~Far /\ Next
Breaks == Next /\ (Far => 1 \div (c - N + 1) = 0)
Asserts == Next /\ Assert(~Far, "far")
NeverLeaves == [][~Far]_vars
Low == a + b < N + N \div 2
Outline == <<a, b, c % (N - 1)>>
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)
Moves == []<><<Next>>_vars
Settles == <>[]Near
Recovers == Far ~> a = 0
"#;

#[derive(Clone)]
struct Job {
    request: CheckRequest,
    host: Arc<MemoryHost>,
}

impl Job {
    fn new(body: &str, config: &str) -> Job {
        let extends = if body.starts_with("EXTENDS") { "" } else { "EXTENDS Integers, Sequences, FiniteSets, TLC" };
        let spec = format!("---- MODULE T ---- {extends}\n{body}\n====");
        let mut request = CheckRequest::default();
        (request.spec, request.workers) = ("T.tla".into(), Some(1));
        Job { request, host: Arc::new(MemoryHost::new(&[("T.tla", &spec), ("T.cfg", config)])) }
    }

    /// About `size` cubed states.
    fn wheels(size: u32, config: &str) -> Job {
        let behavior = if config.contains("NEXT") || config.contains("SPEC") { "" } else { "INIT Init NEXT Next" };
        Job::new(WHEELS, &format!("CONSTANT N = {size} {behavior} {config}"))
    }

    fn with(mut self, adjust: impl FnOnce(&mut CheckRequest)) -> Job {
        adjust(&mut self.request);
        self
    }

    fn in_memory(&self) -> Report {
        Check::new(self.clone().with(|it| it.memory = None).request, self.host.clone()).finish()
    }

    fn on(&self, storage: ravel_api::storage::Storage) -> Check {
        Check::with_storage(self.request.clone(), self.host.clone(), storage)
    }
}

/// Each way in which a search for safety ends.
const ENDINGS: [&str; 8] = [
    "",
    "INVARIANT Near",
    "INIT Init NEXT Ends",
    "INIT Init NEXT Breaks",
    "INIT Init NEXT Asserts",
    "PROPERTY NeverLeaves",
    "CONSTRAINT Low",
    "VIEW Outline",
];

#[track_caller]
fn assert_same(report: Report, expected: &Report) {
    assert_eq!(&storing::plain(report), expected);
}

#[track_caller]
fn assert_error(report: &Report, code: &str, words: &str) {
    assert_eq!(report.verdict, ravel_api::report::Verdict::Error, "{report:?}");
    let error = &report.diagnostics[0];
    assert!(error.code == code && error.message.contains(words), "{error:?}");
}
