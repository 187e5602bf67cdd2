//! The monitor steps the spec itself, data conditions included.

use ravel_api::agents::Monitor;
use ravel_api::report::{Call, Ruling};

use crate::{edited, monitor, workspace};

pub fn send(channel: &str, label: &str) -> Call {
    Call::Send { channel: channel.into(), label: label.into() }
}

pub fn receive(channel: &str) -> Call {
    Call::Receive { channel: channel.into(), label: None }
}

pub fn acquire(resource: &str) -> Call {
    Call::Acquire { resource: resource.into() }
}

pub fn release(resource: &str) -> Call {
    Call::Release { resource: resource.into() }
}

#[track_caller]
fn make(monitor: &mut Monitor, agent: &str, call: Call) -> Call {
    match monitor.call(agent, &call) {
        Ruling::Made(step) => step.call.unwrap(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_was_received_decides_what_may_be_sent() {
    let b = "b1: receive(ab, msg); b2: if (msg = \"x\") { b3: send(ba, \"x\") } else { send(ba, \"y\") };";
    let mut monitor =
        monitor(workspace("a1: either { send(ab, \"x\") } or { send(ab, \"y\") }; a2: receive(ba, msg);", b));
    assert_eq!(monitor.call("b", &receive("ab")), Ruling::Wait { reason: "nothing has come from a".into() });
    make(&mut monitor, "a", send("ab", "y"));
    assert_eq!(make(&mut monitor, "b", receive("ab")), Call::Receive { channel: "ab".into(), label: Some("y".into()) });
    for wrong in [send("ba", "x"), Call::Done, acquire("l")] {
        let Ruling::OutOfOrder { legal, message } = monitor.call("b", &wrong) else { panic!("{wrong}") };
        assert_eq!(legal, [send("ba", "y")]);
        assert!(message.ends_with("at b2. Legal now: send_message(\"ba\", \"y\")"), "{message}");
    }
    assert_eq!((monitor.queue("ba").len(), monitor.holder("l")), (0, None));
    make(&mut monitor, "b", send("ba", "y"));
    make(&mut monitor, "b", Call::Done);
    assert!(matches!(monitor.call("b", &Call::Done), Ruling::OutOfOrder { .. }));
}

#[test]
fn the_topology_is_enforced_before_the_order() {
    let both = |agent| {
        format!("{agent}1: acquire_lock(l); acquire_counter(c); {agent}2: release_counter(c); release_lock(l);")
    };
    let mut monitor = monitor(workspace(&both("a"), &both("b")));
    assert!(matches!(monitor.peek("a", &acquire("l")), Ruling::Made(_)) && monitor.holder("l").is_none());
    make(&mut monitor, "a", acquire("l"));
    make(&mut monitor, "a", acquire("c"));
    assert_eq!((monitor.held("a"), monitor.units("c")), (vec!["l".into(), "c".into()], Some(0)));
    assert_eq!(monitor.call("a", &acquire("l")), Ruling::AlreadyHeld);
    for (agent, call) in [
        ("b", release("l")),
        ("b", acquire("k")),
        ("b", send("ab", "x")),
        ("a", send("ab", "z")),
        ("a", receive("ab")),
        ("z", Call::Done),
    ] {
        assert!(matches!(monitor.call(agent, &call), Ruling::Forbidden { .. }), "{agent}: {call}");
    }
    let waits: Vec<_> = monitor.waits().into_iter().map(|wait| (wait.agent, wait.on)).collect();
    assert_eq!(waits, [("b".into(), vec!["a".into()])]);
}

#[test]
fn a_choice_that_no_call_has_shown_stays_open() {
    let a = "a1: either { a2: send(ab, \"x\"); a3: send(ab, \"x\") } or { a4: send(ab, \"x\"); a5: send(ab, \"y\") };";
    let mut monitor = monitor(workspace(a, "b1: receive(ab, msg); b2: receive(ab, msg);"));
    make(&mut monitor, "a", send("ab", "x"));
    assert_eq!(monitor.labels("a"), ["a3", "a5"]);
    assert_eq!(monitor.legal("a"), [send("ab", "x"), send("ab", "y")]);
}

#[test]
fn an_unseen_step_of_another_agent_counts_where_it_can_matter() {
    let host = workspace(
        "a1: await flag; a2: send(ab, \"x\");",
        "b0: acquire_lock(l); b1: flag := TRUE; b2: receive(ab, msg); release_lock(l);",
    );
    let mut monitor = monitor(edited(host, "Protocol.tla", "variables\n", "variables flag = FALSE;\n"));
    assert!(matches!(monitor.call("a", &send("ab", "x")), Ruling::Wait { .. }));
    make(&mut monitor, "b", acquire("l"));
    make(&mut monitor, "a", send("ab", "x"));
}
