//! `ravel repair` on a workspace.

use crate::stage::*;

/// With the workspace that a failed design leaves.
fn stage(reply: &str) -> Stage {
    let stage = planned(&[&fenced(&deadlocking()), &fenced(reply)]);
    assert_eq!(kinds(&stage.json(&format!("{DESIGN} --yes --attempts 1"))), ["deadlock"]);
    stage
}

#[test]
fn a_workspace_is_repaired_in_the_protocols_terms() {
    let stage = stage(WAITER);
    let report = stage.json("repair protocol/");
    assert_eq!(kinds(&report), ["passed"], "{report:#}");
    assert!(
        stage.read("asked/3").contains("bell is held by waiter")
            && stage.read("asked/3").contains("A cook and a waiter")
    );
    assert_eq!(
        [stage.ravel("protocol verify protocol").code, stage.ravel("protocol verify protocol.repair").code],
        [1, 0]
    );
}

#[test]
fn in_place_also_renews_a_stored_translation() {
    let stage = stage(WAITER);
    assert_eq!(stage.ravel("pcal -nocfg -noold protocol/spec/Protocol.tla").code, 0);
    assert_eq!(kinds(&stage.json("repair protocol --in-place")), ["passed"]);
    assert_eq!(stage.ravel("check protocol/spec/Protocol.tla --deny-warnings").code, 0);
}

#[test]
fn a_process_may_go_on_doing_what_the_user_had_it_do() {
    let with_define = |text: &str| edit(text, "w_hear:", "w_hear: await Open;");
    let stage = stage(&with_define(WAITER));
    let spec = with_define(&stage.read("protocol/spec/Protocol.tla"));
    stage.write("protocol/spec/Protocol.tla", &edit(&spec, "(* --algorithm", "Open == TRUE\n(* --algorithm"));
    assert_eq!(kinds(&stage.json("repair protocol")), ["passed"]);
}

#[test]
fn a_workspace_may_not_pass_by_doing_less() {
    let no_locks = edit(&edit(WAITER, "acquire_lock(bell)", "skip"), "release_lock(bell)", "skip");
    for (reply, kind, words) in [
        (no_locks, "vacuous-repair", "waiter_proc no longer has acquire_lock(bell)"),
        (edit(&sound(), "\"burnt\"", "\"ready\""), "vacuous-repair", "no run sends \"burnt\""),
        (edit(WAITER, "w_second:", ""), "vacuous-repair", "the action w_second is gone"),
        (edit(WAITER, "w_first:", "w_first: await pc[Cook] = \"Done\";"), "broken-rule", "uses `pc`"),
    ] {
        assert_failed(&stage(&reply).json("repair protocol --attempts 1"), kind, words);
    }
}
