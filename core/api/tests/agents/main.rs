//! Guards and protocols, through the public API.

#![cfg(feature = "agents")]

mod exports;
mod logs;
mod monitor;
mod policies;
mod random;
#[path = "../support/ticking.rs"]
mod ticking;
mod topology;
mod verify;

use std::sync::Arc;

use ravel_api::MemoryHost;
use ravel_api::agents::{Guard, Monitor, Protocol, VerifyProtocol, read_event, read_topology, scaffold};
use ravel_api::report::{Decision, GuardRequest, ProtocolOptions, ProtocolReport, Report};
use serde_json::{Value as Json, json};

const RELEASE: &str = include_str!("../../../../examples/agents/Release.tla");

fn load_policy(files: &[(&str, &str)], ignore: &[&str]) -> Result<Guard, Box<Report>> {
    let mut request = GuardRequest::default();
    (request.policy, request.ignore) = (files[0].0.into(), ignore.iter().map(|&tool| tool.into()).collect());
    Guard::new(&request, Arc::new(MemoryHost::new(files)))
}

/// Without a configuration if `config` is empty.
fn try_policy(body: &str, config: &str) -> Result<Guard, Box<Report>> {
    let spec = format!("---- MODULE P ----\nEXTENDS Integers, Sequences, TLC\n{body}\n====");
    load_policy(&[("P.tla", &spec), (if config.is_empty() { "unused" } else { "P.cfg" }, config)], &[])
}

fn policy(body: &str, config: &str) -> Guard {
    try_policy(body, config).unwrap_or_else(|report| panic!("{:#?}", report.diagnostics))
}

fn release() -> Guard {
    load_policy(&[("Release.tla", RELEASE)], &[]).unwrap()
}

fn record(guard: &mut Guard, event: Json) -> Decision {
    guard.record(&read_event(&event).unwrap())
}

/// The rules that a call would break. It has to be one that can be judged.
#[track_caller]
fn broken(guard: &mut Guard, event: Json) -> Vec<String> {
    let decision = guard.ask(&read_event(&event).unwrap());
    assert_eq!(decision.failure, None);
    assert_eq!(decision.allowed, decision.rules.is_empty());
    decision.rules
}

/// Agents `a` and `b`, locks `l` and `m`, a counter `c` of one unit, and a channel each way.
fn two_agents() -> Json {
    json!({
        "agents": [{ "id": "a" }, { "id": "b" }],
        "resources": [{ "id": "l", "type": "Lock" }, { "id": "m", "type": "Lock" }, { "id": "c", "type": "Counter", "config": { "initial": 1 } }],
        "channels": [
            { "id": "ab", "from": "a", "to": "b", "labels": ["x", "y"] },
            { "id": "ba", "from": "b", "to": "a", "labels": ["x", "y"] },
        ],
    })
}

/// The scaffold of [`two_agents`] with these bodies. Each process has the variables `msg` and `n`.
fn workspace(a: &str, b: &str) -> MemoryHost {
    let ir = two_agents().to_string();
    let made = scaffold(&read_topology(ir.as_bytes()).unwrap(), 3, 0);
    let mut spec = made.spec.replace("msg = \"\";", "msg = \"\", n = 0;");
    for (agent, body) in [("a", a), ("b", b)] {
        spec = spec.replace(&format!("  {agent}_start:\n    skip;\n  {agent}_done:\n    skip;"), body);
    }
    MemoryHost::new(&[("ir.json", &ir), ("Protocol.tla", &spec), ("Protocol.cfg", &made.config)])
}

fn edited(mut host: MemoryHost, file: &str, old: &str, new: &str) -> MemoryHost {
    let text = String::from_utf8(host.files[file].clone()).unwrap();
    assert!(text.contains(old), "{file} has no {old}");
    host.files.insert(file.into(), text.replacen(old, new, 1).into());
    host
}

fn protocol(host: &MemoryHost) -> Protocol {
    Protocol::load("", host).unwrap_or_else(|report| panic!("{:#?}", report.diagnostics))
}

fn verify_with(host: MemoryHost, mut options: ProtocolOptions) -> ProtocolReport {
    options.workers = Some(1);
    match Protocol::load("", &host) {
        Ok(protocol) => VerifyProtocol::new(protocol, options, Arc::new(host)).finish(),
        Err(report) => *report,
    }
}

fn verify(host: MemoryHost) -> ProtocolReport {
    verify_with(host, ProtocolOptions::default())
}

fn monitor(host: MemoryHost) -> Monitor {
    Monitor::new(&protocol(&host), Arc::new(host)).unwrap_or_else(|report| panic!("{:#?}", report.diagnostics))
}
