//! Replies that would pass a design by weakening it.

use serde_json::{Value, json};

use crate::stage::*;

fn attempt(reply: &str) -> Value {
    planned(&[reply, APPROVAL]).json(&format!("{DESIGN} --yes --attempts 1"))
}

#[test]
fn a_process_may_do_only_what_an_agent_can() {
    for (old, new, words) in [
        ("w_first:", "w_first: await tray = \"FREE\"; w_next:", "uses `tray` other than through a macro"),
        ("w_first:", "w_first: await pc[Cook] = \"Done\"; w_next:", "uses `pc`"),
        ("w_first:", "w_first: await mood[Cook] = 0; w_next:", "uses `mood`"),
        ("w_first:", "w_first: await {msg_ : a, b \\in {1}} # {}; w_next:", "uses `msg_`"),
        ("w_first:", "w_first: with (m = mood[Cook]) { await m = 0; }; w_next:", "uses `mood`"),
        ("w_first:", "w_first: await TLCGet(\"level\") > 5; w_next:", "uses `TLCGet`"),
        ("w_first:", "w_first: msg := LET I == INSTANCE IOUtils IN I!IOEnv; w_next:", "uses `INSTANCE`"),
        ("w_first:", "w_first: await TRUE ==== ; w_next:", "has `==`"),
        ("w_first:", "w_first: if (TRUE) msg := \"\" else pass := <<>>; w_next:", "uses `pass`"),
        ("w_first:", "w_first: msg := \"\" || bell := \"FREE\"; w_next:", "starts a statement with `bell`"),
        ("w_first:", "w_first:+", "changes the fairness of the label w_first"),
        ("receive(pass, msg)", "receive(pass, tray)", "`tray`"),
        ("receive(pass, msg)", "pass := <<>>", "starts a statement with `pass`"),
        ("w_first: acquire_lock(tray)", "w_first: acquire_lock(msg)", "gives `msg` to acquire_lock"),
        ("variables msg = \"\";\n{\n  w", "variables msg = \"\", bell = \"FREE\";\n{\n  w", "declares `bell`"),
        ("fair process (waiter", "fair+ process (waiter", "must start with `fair process"),
        ("{Waiter}", "{}", "must start with"),
        ("waiter_proc", "janitor", "there is no process janitor"),
        ("lay the table", "*) Spec == FALSE (*", "contains `*)`"),
        ("lay the table", "PlusCal options (sf)", "contains `PlusCal`"),
        ("lay the table", "BEGIN TRANSLATION", "contains `TRANSLATION`"),
    ] {
        assert_failed(&attempt(&fenced(&edit(&sound(), old, new))), "broken-rule", words);
    }
}

#[test]
fn a_process_may_compute_with_its_own_variables() {
    let declared = edit(WAITER, "msg = \"\";", "msg = \"\", seen = {}, tally = [good |-> 0], rounds \\in 0..1;");
    let more =
        "w_count: while (rounds < 2 /\\ \\A a, b \\in seen : a = b) { rounds := rounds + 1 || tally.good := 1; };
        w_pick: with (n \\in {1, 2}, m = n) { if (m = 1) { seen := {self, Cook}; } else { goto w_hear; }; };
        w_hear:";
    let report = attempt(&fenced(&format!("{COOK}\n{}", edit(&declared, "w_hear:", more))));
    assert_eq!(kinds(&report), ["passed"], "{report:#}");
}

#[test]
fn nothing_but_processes_is_taken_from_a_whole_module() {
    let orphan = edit(&sound(), "w_free: release_lock(bell); release_lock(tray);\n  w_hear: receive(pass, msg);", "");
    let macros = "macro acquire_lock(lock) { skip; }";
    let module = format!(
        "---- MODULE Protocol ----\n(* --algorithm P {{\n{macros}\n{orphan}\n}} *)\nNoOrphanLocks == TRUE\n===="
    );
    let stage = planned(&[&fenced(&module), APPROVAL]);
    assert_eq!(stage.json(&format!("{DESIGN} --yes --attempts 1"))["verdict"], "violated");
    let spec = stage.read("protocol/spec/Protocol.tla");
    assert!(spec.contains(&orphan) && !spec.contains(macros) && !spec.contains("== TRUE"));
}

#[test]
fn a_protocol_that_leaves_parts_out_is_unfaithful() {
    let no_bell = edit(&edit(&sound(), "acquire_lock(bell)", "skip"), "release_lock(bell)", "skip");
    let dead_bell = edit(&no_bell, "w_hear:", "w_if: if (FALSE) { acquire_lock(bell); }; w_hear:");
    for (processes, words) in [
        (COOK.into(), "waiter_proc has an empty body"),
        (no_bell, "no run takes bell"),
        (dead_bell, "no run takes bell"),
        (edit(&sound(), "or { send", "or { await FALSE; send"), "no run sends \"burnt\" on pass"),
        (
            edit(&sound(), "w_hear:", "w_skip: goto w_hear; w_serve: skip; w_hear:"),
            "no run gets past the label w_serve",
        ),
    ] {
        assert_failed(&attempt(&fenced(&processes)), "unfaithful", words);
    }
}

#[test]
fn a_revision_of_the_topology_may_not_take_away() {
    for (pointer, value, kind, words) in [
        ("/resources", json!([{ "id": "tray", "type": "Lock" }]), "weakened-topology", "the lock bell"),
        (
            "/resources/1",
            json!({ "id": "bell", "type": "Counter", "config": { "initial": 2 } }),
            "weakened-topology",
            "bell",
        ),
        ("/channels/0/labels", json!(["ready"]), "weakened-topology", "the channel pass"),
        ("/agents", json!([]), "invalid-topology", "agents"),
    ] {
        let mut ir = ir();
        *ir.pointer_mut(pointer).unwrap() = value;
        assert_failed(&attempt(&(fenced(&ir.to_string()) + &fenced(&sound()))), kind, words);
    }
}
