//! The samples of `docs/rust.md`.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::SystemTime;

use ravel_api::agents::Guard;
use ravel_api::report::{CheckRequest, GuardRequest, Standing, ToolEvent, Verdict, VerifyRequest};
use ravel_api::{Budget, Certify, Check, Host, MemoryHost, ReadError, Step, verify};

const COUNTER: &str = "---- MODULE Counter ----
EXTENDS Naturals
VARIABLE n
Init == n = 0
Next == n' = (n + 1) % 10
Small == n < 5
====";

#[test]
fn a_spec_in_memory_is_checked_and_certified() {
    let files = [("Counter.tla", COUNTER), ("Counter.cfg", "INIT Init NEXT Next INVARIANT Small")];
    let host = Arc::new(MemoryHost::new(&files));
    let mut request = CheckRequest::default();
    request.spec = "Counter.tla".into();

    let report = Check::new(request.clone(), host.clone()).finish();
    assert_eq!(report.verdict, Verdict::Violated);
    assert_eq!(report.trace.unwrap().states[5].meta.text, ["5"]);

    let certificate = Certify::new(request, host.clone()).finish().file.unwrap();
    let answer = verify(&certificate, &VerifyRequest::default(), host);
    assert_eq!((answer.standing, answer.verdict), (Standing::Accepted, Some(Verdict::Violated)));
}

const STACK: usize = 64 << 20;

struct Disk;

impl Host for Disk {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        std::fs::read(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => ReadError::NotFound,
            kind => ReadError::Other(kind.to_string()),
        })
    }

    fn now(&self) -> f64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, line: &str) {
        eprintln!("{line}");
    }

    fn stack_bytes(&self) -> usize {
        STACK
    }
}

#[test]
fn a_spec_on_disk_is_checked_with_progress() {
    let mut request = CheckRequest::default();
    request.spec = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/TwoPhaseCommit.tla").into();

    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(STACK).build().unwrap();
    let report = pool.install(|| {
        let mut check = Check::new(request, Arc::new(Disk));
        loop {
            match check.run(Budget { seconds: 0.1 }) {
                Step::Paused => eprintln!("{} states", check.progress().stats.distinct),
                Step::Done(report) => break report,
            }
        }
    });
    assert_eq!(report.verdict, Verdict::Holds);
}

#[test]
fn a_guard_refuses_a_call_until_it_is_legal() {
    let policy = include_str!("../../../../examples/agents/Release.tla");
    let host = Arc::new(MemoryHost::new(&[("Release.tla", policy)]));

    let mut request = GuardRequest::default();
    request.policy = "Release.tla".into();
    let mut guard = Guard::new(&request, host).unwrap();
    let call = |tool: &str, ok| ToolEvent { action: tool.into(), ok, ..ToolEvent::default() };

    assert_eq!(guard.ask(&call("build", None)).rules, ["TestsAreGreen"]);
    guard.record(&call("run_tests", Some(true)));
    assert!(guard.ask(&call("build", None)).allowed);
}
