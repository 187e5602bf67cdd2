//! Modules, algorithms and configurations.

use ravel_api::report::text::{self, Terminal};
use ravel_api::report::{CheckRequest, Cursor, Report, Verdict};
use ravel_api::{Certify, Check, ParseOptions, Prove};

use crate::{MEMORY, SECONDS, host, two_files};

/// The file has the name of the module in it, or else most inputs would stop at that error.
fn request(module: &[u8]) -> CheckRequest {
    let text = String::from_utf8_lossy(module);
    let after = text.split_once("MODULE").map_or("", |parts| parts.1).trim_start();
    let name = after.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
    let mut request = CheckRequest::default();
    request.spec = format!("{name}.tla");
    (request.workers, request.timeout, request.memory) = (Some(1), Some(SECONDS), Some(MEMORY as u64));
    request
}

/// All that an editor asks about a module.
pub fn module(bytes: &[u8]) {
    let request = request(bytes);
    let host = host(&[(&request.spec, bytes)]);
    let parsed = ravel_api::parse(&request, ParseOptions { syntax_only: true, with_tree: true }, host.clone());
    assert!(parsed.tree.is_some() || !parsed.diagnostics.is_empty(), "neither a tree nor an error");
    let cursor = Cursor { file: request.spec.clone(), line: bytes.len() as u32 % 40, column: bytes.len() as u32 % 13 };
    // One question for each input keeps the runs short.
    match bytes.len() % 8 {
        0 => drop(ravel_api::completions(&request, &cursor, host)),
        1 => drop(ravel_api::meaning(&request, &cursor, host)),
        2 | 3 => drop(ravel_api::lint(&request, host)),
        _ => drop(ravel_api::analyse(&request, host)),
    }
}

/// A file that has been translated can be translated again.
pub fn algorithm(bytes: &[u8]) {
    let request = request(bytes);
    let Ok(translation) = ravel_api::pcal(&request.spec, &[], &*host(&[(&request.spec, bytes)])) else { return };
    let Some(file) = translation.files.iter().find(|file| file.path == request.spec) else { return };
    let host = host(&[(&request.spec, &file.bytes)]);
    ravel_api::pcal(&request.spec, &[], &*host).expect("a second translation");
    ravel_api::diagnose(&request, host);
}

const CONFIGURED: &[u8] = br#"---- MODULE Spec ----
EXTENDS Naturals, TLC
CONSTANTS N, Procs, Op(_)
VARIABLE x
Init == x = 0
Next == x' = (Op(x) + 1) % N
Spec == Init /\ [][Next]_x /\ WF_x(Next)
Small == x < N
Live == []<>(x = 0)
Same(a) == a
Orbits == Permutations(Procs)
Shown == [value |-> x]
===="#;

pub fn config(bytes: &[u8]) {
    let mut request = request(CONFIGURED);
    request.max_states = Some(20);
    show(&Check::new(request, host(&[("Spec.tla", CONFIGURED), ("Spec.cfg", bytes)])).finish());
}

/// A module and its configuration. The search, the replay, the certificate's checker and the prover must agree.
pub fn check(bytes: &[u8]) {
    let (module, config) = two_files(bytes);
    let mut request = request(module);
    let host = host(&[(&request.spec, module), (&request.spec.replace(".tla", ".cfg"), config)]);
    let proving = request.clone();
    request.max_states = Some(200);
    let searched = Certify::new(request, host.clone()).finish().report;
    show(&searched);
    let is_decided = |report: &Report| matches!(report.verdict, Verdict::Holds | Verdict::Violated);
    if is_decided(&searched) {
        let proved = Prove::new(proving, host).finish().report;
        show(&proved);
        assert!(!is_decided(&proved) || proved.verdict == searched.verdict, "{searched:?}\n{proved:?}");
    }
}

/// Where two parts of Ravel disagree, the report says so.
fn show(report: &Report) {
    let text = text::report(report, Terminal { color: false, columns: None });
    assert!(!text.contains("bug in Ravel"), "{text}");
}
