//! Each kind of flaw is found, and told in the protocol's terms.

use std::sync::Arc;

use ravel_api::agents::Protocol;
use ravel_api::report::{Call, Flaw, FlawKind, ProtocolOptions, Verdict};
use ravel_api::{Check, MemoryHost};

use crate::{edited, protocol, verify, verify_with, workspace};

const IDLE: &str = "b1: skip;";

#[track_caller]
fn flaw(host: MemoryHost) -> Flaw {
    let report = verify(host);
    assert_eq!(report.verdict, Verdict::Violated, "{report:#?}");
    report.flaw.unwrap()
}

#[track_caller]
fn holds(host: MemoryHost) {
    let report = verify(host);
    assert_eq!(report.verdict, Verdict::Holds, "{report:#?}");
    assert_eq!(report.run.iter().filter(|step| step.call == Some(Call::Done)).count(), 2);
}

#[test]
fn each_misuse_has_its_own_kind_and_place() {
    let takes = "b1: receive(ab, msg);";
    for (a, b, kind, message) in [
        ("a1: release_lock(l);", IDLE, FlawKind::LockDiscipline, "a releases l, which nobody holds"),
        (
            "a0: receive(ba, msg); a1: release_lock(l);",
            "b1: acquire_lock(l); send(ba, \"x\");",
            FlawKind::LockDiscipline,
            "a releases l, which b holds",
        ),
        ("a1: send(ab, \"z\");", takes, FlawKind::UndeclaredLabel, "a sends \"z\" on ab, which has no such label"),
        (
            "a0: msg := \"z\"; a1: send(ab, msg);",
            takes,
            FlawKind::UndeclaredLabel,
            "a sends msg on ab, which has no such label",
        ),
        ("a1: send(ab, 7);", takes, FlawKind::Type, "a sends 7 on ab, but a message is a string"),
        ("a1: send(ba, \"x\");", IDLE, FlawKind::WrongChannelEnd, "a sends on ba, but is not one of its senders"),
        ("a1: receive(ab, msg);", IDLE, FlawKind::WrongChannelEnd, "a receives on ab, but is not one of its receivers"),
        ("a1: acquire_lock(m);", IDLE, FlawKind::OrphanLock, "but a still holds m"),
        ("a1: acquire_counter(c);", IDLE, FlawKind::LeakedCounter, "but c has 0 units and not 1, since a kept some"),
        ("a1: send(ab, \"y\");", IDLE, FlawKind::UndrainedChannel, "but b never received \"y\" on ab"),
        ("a1: receive(ba, msg);", IDLE, FlawKind::Deadlock, "deadlock: a can never go on"),
        ("a1: either { receive(ba, msg) } or { goto a1 };", IDLE, FlawKind::Deadlock, "deadlock: a can never go on"),
        (
            "a1: send(ab, \"x\"); receive(ba, msg);",
            "b1: receive(ab, msg); send(ba, msg);",
            FlawKind::Deadlock,
            "made at once",
        ),
        ("a1: either { a2: goto a1 } or { skip };", IDLE, FlawKind::Endless, "a can repeat the same steps for ever"),
    ] {
        let found = flaw(workspace(a, b));
        assert!(found.kind == kind && found.message.ends_with(message), "{found:#?}");
        let place = found.location.unwrap();
        assert!(place.source[place.column as usize - 1..].starts_with("a1:"), "{place:?}");
    }
}

#[test]
fn calls_under_one_label_can_interleave() {
    let both = |agent, first, second| {
        format!("{agent}1: acquire_lock({first}); acquire_lock({second}); {agent}2: release_lock(l); release_lock(m);")
    };
    let report = verify(workspace(&both("a", "l", "m"), &both("b", "m", "l")));
    assert_eq!(report.notes, ["as written the spec holds, but other agents can act between the calls of a1 and b1"]);
    let found = report.flaw.unwrap();
    assert_eq!(found.message, "deadlock: a waits for b, which waits for a");
    assert_eq!(found.waits[0].text, "a, at a1, waits in acquire_lock(\"m\"): m is held by b");
    holds(workspace(&both("a", "l", "m"), &both("b", "l", "m")));
}

#[test]
fn an_invariant_of_the_users_must_hold_between_calls() {
    let host = workspace("a1: acquire_lock(l); acquire_lock(m); a2: release_lock(m); release_lock(l);", IDLE);
    let host = edited(host, "Protocol.tla", "AllDone ==", "Together == l = m\nAllDone ==");
    let found = flaw(edited(host, "Protocol.cfg", "INVARIANT", "INVARIANT Together"));
    assert_eq!(
        (found.kind, &*found.message),
        (FlawKind::Property, "the invariant Together is false at the end of this run")
    );
}

#[test]
fn a_variable_that_an_invariant_reads_is_not_forgotten() {
    let host = workspace("a1: send(ab, \"y\");", "b1: receive(ab, msg); b2: skip;");
    let host = edited(host, "Protocol.tla", "AllDone ==", "Heard == pc[B] = \"Done\" => msg[B] = \"y\"\nAllDone ==");
    holds(edited(host, "Protocol.cfg", "INVARIANT", "INVARIANT Heard"));
}

#[test]
fn cutting_a_step_keeps_its_choices_open_and_its_bindings_alive() {
    let waits = "a1: send(ab, \"x\"); either { receive(ba, msg) } or { acquire_lock(l); a2: receive(ba, msg); release_lock(l) };";
    let answers = "b0: acquire_lock(l); b1: send(ba, \"x\"); b2: receive(ab, msg); b3: release_lock(l);";
    holds(workspace(&format!("a0: await l = B; {waits}"), answers));

    let picks = "a1: with (w \\in {\"x\", \"y\"}) { acquire_lock(l); send(ab, w); msg := w }; with (w = 1) { n := w };\n\
                 a2: receive(ba, n); assert n = msg; release_lock(l);";
    holds(workspace(picks, "b1: receive(ab, msg); send(ba, msg);"));
}

// Limit: Messages in a queue
#[test]
fn a_bound_hides_nothing() {
    let sends = |count| format!("a1: while (n < {count}) {{ send(ab, \"x\"); n := n + 1 }};");
    let report = verify(workspace(&sends(4), IDLE));
    assert_eq!(report.flaw.unwrap().kind, FlawKind::UndrainedChannel);
    assert!(report.notes[0].contains("bound cuts off"));

    let report = verify(workspace(&sends(12), "b1: while (n < 12) { receive(ab, msg); n := n + 1 };"));
    assert!(report.verdict == Verdict::Holds && report.notes[1].contains("also checked without it"), "{report:#?}");

    let report = verify(workspace("a1: while (TRUE) { send(ab, \"x\") };", IDLE));
    assert_eq!(report.verdict, Verdict::Unknown);
    assert_eq!(report.reason.unwrap(), "a queue grows past 512 messages, so the search is not complete");
}

#[test]
fn the_configuration_cannot_switch_a_check_off() {
    let lax = |mut host: MemoryHost| {
        let config = "CONSTANTS A = \"a\" B = \"b\" INIT Init NEXT Next CHECK_DEADLOCK FALSE";
        host.files.insert("Protocol.cfg".into(), config.into());
        host
    };
    assert_eq!(flaw(lax(workspace("a1: receive(ba, msg);", IDLE))).kind, FlawKind::Deadlock);
    assert_eq!(flaw(lax(workspace("a1: acquire_lock(l);", IDLE))).kind, FlawKind::OrphanLock);
}

#[test]
fn an_endless_run_can_be_allowed() {
    let host = workspace("a1: acquire_lock(l); a2: release_lock(l); either { goto a1 } or { skip };", IDLE);
    let report = verify(host.clone());
    assert_eq!(report.run[report.loop_start.unwrap() as usize..].len(), 2);
    let mut options = ProtocolOptions::default();
    options.allow_endless = true;
    let report = verify_with(host, options);
    assert_eq!(
        (report.verdict, &*report.notes[0]),
        (Verdict::Holds, "no agent is stuck for ever, but whether every run ends was not checked")
    );
}

/// Why a protocol with this first step of `a` cannot be loaded.
fn refusal(step: &str) -> Option<String> {
    let report = Protocol::load("", &workspace(&format!("a1: {step}"), IDLE)).err()?;
    Some(report.diagnostics.last().unwrap().message.clone())
}

// Limit: The name of a typed tool or of its argument
#[test]
fn a_tool_and_its_argument_have_names_of_64_characters() {
    let tool = |name, argument| {
        refusal(&format!("skip; \\* domain: pay [tool: {}({})]", "p".repeat(name), "q".repeat(argument)))
    };
    assert_eq!(tool(64, 64), None);
    assert!(tool(65, 64).unwrap().contains("a tool cannot be called"));
    assert!(tool(64, 65).unwrap().contains("has the argument"));
}

// Limit: Statements of a protocol, with what follows a branch counted in each arm
#[test]
fn branches_in_a_row_are_limited_by_number_and_by_what_they_copy() {
    // A `with` has one arm, so it copies nothing. Fourteen of the `if`s make 98,000 statements.
    for (branch, most) in [("with (i = 1) { skip }; ", 90), ("if (n = 0) { skip } else { skip }; ", 14)] {
        assert_eq!(refusal(&branch.repeat(most)), None);
        assert!(refusal(&branch.repeat(most + 1)).unwrap().contains("too many branches"));
    }
}

// Limit: The name of a typed tool or of its argument
// Limit: Statements of a protocol, with what follows a branch counted in each arm
#[test]
fn a_spec_that_does_not_match_its_topology_is_an_error_with_a_place() {
    let plain = || workspace("a1: skip;", IDLE);
    let branches = "if (n = 0) { skip } else { skip }; ".repeat(20);
    for (host, words) in [
        (workspace("a1: l := self;", IDLE), "changes `l` in a way that no call"),
        (workspace("a1: ab := <<\"x\">> \\o ab;", IDLE), "changes `ab` in a way that no call"),
        (workspace("a1: n := RandomElement({1, 2});", IDLE), "cannot print, draw"),
        (workspace("a1: n := 1 \\div n;", IDLE), "has no value"),
        (
            workspace("a1: skip; \\* domain: pay [tool: pay(sum: money)]", IDLE),
            "this tool tag has the argument `sum: money`",
        ),
        (workspace(&format!("a1: {branches}"), IDLE), "too many branches"),
        (
            workspace(&format!("a1: skip; \\* domain: pay [tool: {}()]", "p".repeat(65)), IDLE),
            "a tool cannot be called",
        ),
        (edited(plain(), "Protocol.tla", "c = 1", "c = 2"), "`c` does not start as 1"),
        (edited(plain(), "Protocol.cfg", "CONSTANTS", "CONSTANTS a1 <- b1"), "replaces `a1`"),
        (edited(plain(), "ir.json", "\"m\"", "\"k\""), "ir.json has `k`"),
        (edited(plain(), "Protocol.cfg", "\"b\"", "\"z\""), "`B` is not the id of an agent"),
        (edited(plain(), "ir.json", "{\"id\":\"b\"}", "{\"id\":\"b\"},{\"id\":\"z\"}"), "`z` has no process"),
    ] {
        let report = verify(host);
        let error = report.diagnostics.last().unwrap_or_else(|| panic!("{words}: {report:#?}"));
        assert!(
            report.verdict == Verdict::Error && error.message.contains(words) && error.location.is_some(),
            "{words}: {error:#?}"
        );
    }
}

#[test]
fn allowing_endless_runs_allows_no_agent_to_be_stuck() {
    let mut options = ProtocolOptions::default();
    options.allow_endless = true;
    let busy = |choice| format!("a1: acquire_lock(l); a2: release_lock(l); {choice}");
    let report =
        verify_with(workspace(&busy("goto a1;"), "b1: acquire_lock(m); b2: receive(ab, msg);"), options.clone());
    let found = report.flaw.unwrap();
    assert_eq!((&*found.message, found.waits.len()), ("deadlock: b can never go on", 1));

    let relents =
        busy("either { msg := \"x\" } or { msg := \"y\" }; a3: if (msg = \"x\") { goto a1 } else { send(ab, msg) };");
    let patient = "b1: acquire_lock(l); b2: release_lock(l); b3: receive(ab, msg);";
    assert_eq!(verify_with(workspace(&relents, patient), options).verdict, Verdict::Holds);
}

#[test]
fn a_single_process_takes_a_lock_under_its_id() {
    let host =
        workspace("a1: await l = \"FREE\"; l := A; send(ab, \"x\"); a2: release_lock(l);", "b1: receive(ab, msg);");
    holds(edited(host, "Protocol.tla", "a_proc \\in {A}", "a_proc = A"));
}

// Limit: States of a search with over 8 messages in a queue
#[test]
fn a_search_with_longer_queues_has_a_limit_on_its_states() {
    let host = workspace("a1: while (TRUE) { send(ab, \"x\") };", IDLE);
    let mut inquiry = ravel_agents::Inquiry::new(protocol(&host), ProtocolOptions::default(), Arc::new(host));
    for limit in [None, Some(3_000_000)] {
        let (mut request, files) = inquiry.search().unwrap();
        assert_eq!(request.max_states, limit);
        // A lower limit has the same effect, and is reached sooner.
        (request.max_states, request.workers) = (limit.and(Some(5)), Some(1));
        inquiry.learn(Check::new(request, Arc::new(files)).finish());
    }
    let report = inquiry.report();
    assert!(report.verdict == Verdict::Unknown && report.reason.as_ref().unwrap().contains("past 8 messages"));
}
