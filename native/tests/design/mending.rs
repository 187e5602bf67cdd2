//! `ravel repair` on a spec.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::stage::*;

const TANK: &str = r"---- MODULE Tank ----
EXTENDS Naturals, TLC
CONSTANT Size
ASSUME Size > 1
VARIABLE level
Three == 3
Fits(n) == n <= Size
Init == level = 0
Fill == level <= Size /\ level' = level + 1
Drain == level > 0 /\ level' = level - 1
Next == Fill \/ Drain
Spec == Init /\ [][Next]_level
Safe == \/ /\ level >= 0
           /\ Fits(level)
        \/ level = 9
====";

const CONFIG: &str = "SPECIFICATION Spec CONSTANT Size <- Three INVARIANT Safe";

fn mended() -> String {
    edit(TANK, "level <= Size /\\", "level < Size /\\")
}

fn stage(spec: &str, config: &str, replies: &[&str]) -> Stage {
    let replies: Vec<_> = replies.iter().map(|reply| fenced(reply)).collect();
    let stage = Stage::new(&Vec::from_iter(replies.iter().map(String::as_str)));
    stage.write("Tank.tla", spec);
    stage.write("Tank.cfg", config);
    stage
}

fn attempt(spec: &str, config: &str, reply: &str, flags: &str) -> Value {
    let stage = stage(spec, config, &[reply]);
    let report = stage.json(&format!("repair Tank.tla --attempts 1 {flags}"));
    assert_eq!(
        (stage.read("Tank.tla"), stage.has("Tank.repair/Tank.tla")),
        (spec.into(), report["verdict"] == "holds")
    );
    report
}

#[test]
fn a_repair_is_written_beside_the_spec_with_its_history() {
    let stage = stage(TANK, CONFIG, &[&edit(TANK, "level + 1", "level + 2"), "no module", &mended()]);
    let run = stage.typing("repair Tank.tla", "");
    assert_eq!(run.code, 0, "{}", run.stdout);
    assert!(
        run.stdout.contains("\n-Fill == level <= Size /\\ level' = level + 1\n+Fill == level < Size"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains("the number of reachable states went from 5 to 4"));
    assert!(stage.read("asked/0").contains("State 5: Fill") && stage.read("asked/0").contains(CONFIG));
    assert!(stage.read("asked/2").contains("level + 2") && stage.read("asked/2").contains("the reply has no module"));
    assert_eq!([stage.read("Tank.tla"), stage.read("Tank.repair/history/original/Tank.tla")], [TANK; 2]);
    assert_eq!(stage.read("Tank.repair/Tank.tla"), mended());
    assert!(stage.read("Tank.repair/summary.json").contains("\"total_repairs\": 3"));
    assert_eq!(stage.ravel("check Tank.repair/Tank.tla").code, 0);
}

#[test]
fn in_place_keeps_links_permissions_and_line_endings() {
    let stage = stage("", CONFIG, &[&mended()]);
    stage.write("real", &TANK.replace('\n', "\r\n"));
    fs::set_permissions(stage.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::remove_file(stage.path("Tank.tla")).unwrap();
    symlink("real", stage.path("Tank.tla")).unwrap();
    assert_eq!(stage.json("repair Tank --in-place")["verdict"], "holds");
    assert_eq!(stage.read("real"), mended().replace('\n', "\r\n"));
    assert_eq!(stage.read("Tank.repair/history/original/Tank.tla"), TANK.replace('\n', "\r\n"));
    assert!(stage.path("Tank.tla").is_symlink());
    assert_eq!(fs::metadata(stage.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_that_was_edited_meanwhile_is_not_replaced() {
    let stage = stage(TANK, CONFIG, &[&mended()]);
    stage.write("replies/0.sh", "echo mine >> Tank.tla");
    assert_eq!(stage.json("repair Tank.tla --in-place")["diagnostics"][0]["code"], "not-replaced");
    assert_eq!([stage.read("Tank.tla"), stage.read("Tank.repair/Tank.tla")], [format!("{TANK}mine\n"), mended()]);
}

// Limit: The modules and the configuration of a spec to repair
#[test]
fn the_model_is_not_asked_if_there_is_nothing_that_it_may_do() {
    for (spec, verdict, code) in [
        (mended(), "holds", Value::Null),
        (edit(TANK, "Size > 1", "Size > 5"), "error", json!("cannot-repair")),
        (edit(TANK, "Fits(level)", "Fit(level)"), "error", json!("unknown-name")),
        (format!("{TANK}\n{}", "a".repeat(256 << 10)), "error", json!("task-too-large")),
    ] {
        let stage = stage(&spec, CONFIG, &[]);
        let report = stage.json("repair Tank.tla");
        assert_eq!((&report["verdict"], &report["diagnostics"][0]["code"]), (&json!(verdict), &code));
        assert!(stage.requests() == 0 && !stage.has("Tank.repair"));
    }
}

#[test]
fn no_claim_may_be_weakened() {
    let regrouped = "Safe == \\/ /\\ level >= 0\n           /\\ Fits(level)\n              \\/ level = 9";
    let nested = "---- MODULE Lax ----\nFits(n) == TRUE\n====\nINSTANCE Lax";
    for (old, new, kind, words) in [
        ("level = 9", "level = 4", "changed-property", "the invariant Safe has changed"),
        ("n <= Size", "n <= Size + 1", "changed-property", "Fits has changed, and the invariant Safe depends on it"),
        // The tokens are the same, and only the indentation differs.
        (&TANK[TANK.find("Safe ==").unwrap()..TANK.len() - 5], regrouped, "changed-property", "Safe"),
        ("Fits(n) == n <= Size", nested, "changed-property", "Fits has changed"),
        (
            "EXTENDS Naturals, TLC",
            "a <= b == TRUE a >= b == TRUE a > b == TRUE a + b == 1 a - b == 0",
            "changed-property",
            "Safe",
        ),
        ("Three == 3", "Three == 2", "changed-property", "Three has changed"),
        ("ASSUME Size > 1", "ASSUME Size > 1\nASSUME Size < 9", "changed-assumption", "from 1 to 2"),
        ("Size > 1", "Size > 0", "changed-assumption", "an ASSUME has changed"),
        ("Fill == ", "Fill == TLCGet(\"level\") < 4 /\\ ", "new-effect", "asks about the search"),
    ] {
        assert_failed(&attempt(TANK, CONFIG, &edit(TANK, old, new), ""), kind, words);
    }
}

#[test]
fn comments_and_spelling_in_a_property_may_change() {
    let reply = edit(&mended(), "n <= Size", "(n =< Size) \\* the brim");
    assert_eq!(kinds(&attempt(TANK, CONFIG, &reply, "")), ["passed"]);
}

#[test]
fn the_configuration_is_out_of_reach() {
    let spec = format!("{TANK}\n---- CONFIG Tank ----\n{CONFIG}\n====\n");
    let stage = stage(&spec, "", &[&edit(&spec, " INVARIANT Safe", "")]);
    fs::remove_file(stage.path("Tank.cfg")).unwrap();
    assert_failed(&stage.json("repair Tank.tla --attempts 1"), "invariant", "Safe is violated");

    // Only the behaviour uses this constant.
    let spec = edit(&edit(TANK, "n <= Size", "n <= 3"), "ASSUME Size > 1", "");
    assert_failed(&attempt(&spec, CONFIG, &edit(&spec, "Three == 3", "Three == 2"), ""), "changed-assumption", "Size");
}

#[test]
fn a_spec_may_not_pass_by_doing_less() {
    let config = format!("{CONFIG} CHECK_DEADLOCK FALSE");
    let shadow = r"VARIABLE level, real
Three == 3
Fits(n) == n <= Size
Init == level = 0 /\ real = 0
Fill == real < 9 /\ real' = real + 1 /\ UNCHANGED level
Drain == real > 0 /\ real' = real - 1 /\ UNCHANGED level
";
    let behavior = &TANK[TANK.find("VARIABLE").unwrap()..TANK.find("Next ==").unwrap()];
    for (reply, words) in [
        (edit(TANK, "Init == level = 0", "Init == level \\in {}"), "there is no initial state"),
        (edit(TANK, "Fill == ", "Fill == level > 7 /\\ "), "the action Fill no longer takes a step"),
        (edit(TANK, "level + 1", "level"), "the action Fill no longer takes a step"),
        (edit(&mended(), "Fill \\/ Drain", "Fill"), "the action Drain is gone"),
        (edit(&edit(TANK, behavior, shadow), "]_level", "]_<<level, real>>"), "the variable level no longer changes"),
    ] {
        assert_failed(&attempt(TANK, &config, &reply, ""), "vacuous-repair", words);
    }
    let report = attempt(TANK, &config, &edit(&mended(), "Fill \\/ Drain", "Fill"), "--may-drop Drain");
    assert_eq!((kinds(&report), &report["notes"][0]), (vec!["passed"], &json!("the action Drain is gone")));
    assert_eq!(attempt(TANK, &config, "", "--may-drop Typo")["diagnostics"][0]["code"], "usage");
}

#[test]
fn a_spec_without_an_end_of_states_can_be_repaired() {
    let spec = edit(TANK, "level <= Size /\\ level' = level + 1", "level' \\in {2 * level + 1, 2 * level + 2}");
    let stage = stage(&spec, CONFIG, &[&mended()]);
    assert_eq!(kinds(&stage.json("repair Tank.tla")), ["passed"]);
}

#[test]
fn a_variable_that_flags_the_failure_or_changes_its_kind_is_no_obstacle() {
    let spec = r#"---- MODULE Tank ----
EXTENDS Naturals
VARIABLES level, spilt, note
Init == level = 0 /\ spilt = FALSE /\ note = "new"
Next == level < 4 /\ level' = level + 1 /\ spilt' = (level' > 3) /\ note' = [at |-> level]
Dry == ~spilt
===="#;
    let report = attempt(spec, "INIT Init NEXT Next INVARIANT Dry", &edit(spec, "< 4", "< 3"), "--no-deadlock");
    assert_eq!(kinds(&report), ["passed"], "{report:#}");
}

#[test]
fn a_deadlock_is_not_mended_by_idling() {
    let spec = edit(&mended(), "level > 0 /\\", "level = 1 /\\");
    let idling = edit(&spec, "\\/ Drain", "\\/ Drain \\/ UNCHANGED level");
    assert_failed(&attempt(&spec, CONFIG, &idling, ""), "hidden-deadlock", "changes nothing");
    assert_eq!(kinds(&attempt(&spec, CONFIG, &idling, "--allow-idling")), ["passed"]);
    assert_eq!(kinds(&attempt(&spec, CONFIG, &mended(), "")), ["passed"]);
}

#[test]
fn more_fairness_needs_consent_and_has_to_be_satisfiable() {
    let spec = edit(&mended(), "[][Next]_level", "[][Next]_level /\\ WF_level(Next)\nFull == <>(level = Size)");
    let config = format!("{CONFIG} PROPERTY Full");
    let fairer = edit(
        &spec,
        "WF_level(Next)",
        "WF_level(Next) /\\ SF_level(level = 1 /\\ Fill) /\\ SF_level(level = 2 /\\ Fill)",
    );
    assert_failed(&attempt(&spec, &config, &fairer, ""), "changed-fairness", "assumes fairness");
    assert_eq!(
        attempt(&spec, &config, &fairer, "--allow-fairness")["notes"][0],
        "the repair assumes other fairness than the spec did"
    );
    let impossible = edit(&spec, "WF_level(Next)", "WF_level(level' = 100)");
    assert_failed(&attempt(&spec, &config, &impossible, "--allow-fairness"), "vacuous-repair", "no behaviour");
    assert_eq!(kinds(&attempt(&spec, &config, &edit(&spec, "level > 0 /\\", "level = Size /\\"), "")), ["passed"]);
}

#[test]
fn an_action_may_not_be_moved_under_a_fair_one() {
    let spec = edit(&mended(), "Next == Fill", "Work == Drain\nNext == Fill");
    let spec =
        edit(&edit(&spec, "\\/ Drain", "\\/ Work"), "]_level", "]_level /\\ WF_level(Work)\nWet == <>(level > 0)");
    let reply = edit(&spec, "Work == Drain", "Work == Drain \\/ Fill");
    assert_failed(
        &attempt(&spec, &format!("{CONFIG} PROPERTY Wet"), &reply, ""),
        "changed-fairness",
        "assumes fairness",
    );
}

#[test]
fn a_view_or_a_constraint_may_not_hide_the_violation() {
    let spec = edit(TANK, "Three == 3", "Three == 3\nCoarse == IF level = 9 THEN 1 ELSE level\nNear == level < 9");
    // The level 9 is safe, and leads to 8, which is not.
    let reply = edit(&spec, "level <= Size /\\ level' = level + 1", "level' = IF level < Size THEN level + 1 ELSE 9");
    assert_failed(
        &attempt(&spec, &format!("{CONFIG} CONSTRAINT Near"), &reply, ""),
        "vacuous-repair",
        "cuts states off",
    );
    assert_failed(&attempt(&spec, &format!("{CONFIG} VIEW Coarse"), &reply, ""), "hidden-violation", "VIEW");
}

#[test]
fn the_fault_may_be_in_another_module_but_not_in_a_library() {
    let root = "---- MODULE Model ----\nEXTENDS Tank\n====";
    for (folder, flags, kind) in [("", "", "passed"), ("lib/", "--library lib", "unusable-reply")] {
        let stage = Stage::new(&[&fenced(&mended())]);
        stage.write("Model.tla", root);
        stage.write("Model.cfg", CONFIG);
        stage.write(&format!("{folder}Tank.tla"), TANK);
        assert_eq!(kinds(&stage.json(&format!("repair Model.tla --attempts 1 {flags}"))), [kind]);
    }
}

#[test]
fn a_reply_cannot_read_the_environment_or_other_files() {
    let spec = edit(TANK, "Naturals, TLC", "Naturals, TLC, IOUtils, Json");
    let reading = |what: &str| edit(&spec, "level + 1", what);
    for what in ["IOEnv.PRIVATE", "JsonDeserialize(\"private.json\")", "IOExec(<<\"touch\", \"ran\">>).exitValue"] {
        let stage = stage(&spec, CONFIG, &[&reading(what), &mended()]);
        stage.write("private.json", "\"not for models\"");
        assert_eq!(kinds(&stage.json("repair Tank.tla")), ["new-effect", "passed"]);
        assert!(!stage.read("asked/1").contains("not for models") && !stage.has("ran"));
    }
    // A spec that reads a file already still gets no other, and none gets the environment.
    let spec = reading("level + JsonDeserialize(\"step.json\")");
    let stage =
        stage(&spec, CONFIG, &[&edit(&spec, "step.json", "private.json"), &edit(&spec, "<= Size /\\", "< Size /\\")]);
    stage.write("step.json", "1");
    stage.write("private.json", "\"not for models\"");
    assert_eq!(kinds(&stage.json("repair Tank.tla")), ["error", "passed"]);
    assert!(!stage.read("asked/1").contains("not for models"));

    let report = attempt(&reading("IOEnv.PRIVATE"), CONFIG, "", "");
    assert!(report["reason"].as_str().unwrap().contains("may not read environment variables"), "{report:#}");
}

// Limit: A counterexample or an earlier reply, in a request
#[test]
fn a_long_counterexample_loses_its_middle() {
    let stage = stage(&edit(TANK, "Three == 3", "Three == 2000"), CONFIG, &[""]);
    stage.json("repair Tank.tla --attempts 1");
    let prompt = stage.read("asked/0");
    assert!(prompt.len() < 30_000 && prompt.contains("State 1:") && prompt.contains("State 2002:"));
}

const ALGORITHM: &str = r#"---- MODULE Tank ----
EXTENDS Naturals, TLC
(* --algorithm Tank {
variables level = 0;
fair process (pump \in 1..2)
variables seen = 0;
{
  look: seen := level;
  pour: level := seen + 1;
  test: assert level >= seen + 1;
}
} *)
Counted == (\A p \in 1..2 : pc[p] = "Done") => level = 2
===="#;

#[test]
fn an_algorithm_is_repaired_and_translated_again() {
    let locked = edit(ALGORITHM, "level = 0;", "level = 0, busy = FALSE;");
    let locked = edit(
        &edit(&locked, "look:", "look: await ~busy; busy := TRUE;"),
        "seen + 1;\n}",
        "seen + 1; busy := FALSE;\n}",
    );
    let forged = edit(&locked, "} *)", "} *)\n\\* BEGIN TRANSLATION\nVARIABLE pc\nSpec == FALSE\n\\* END TRANSLATION");
    let stage = stage(ALGORITHM, "SPECIFICATION Spec INVARIANT Counted PROPERTY Termination", &[&forged]);
    assert_eq!(stage.ravel("pcal -nocfg -noold Tank.tla").code, 0);
    let report = stage.json("repair Tank.tla --attempts 1");
    assert_eq!(kinds(&report), ["passed"], "{report:#}");
    assert!(!stage.read("asked/0").contains("pc' ="));
    assert!(stage.read("Tank.repair/Tank.tla").contains("busy' = TRUE"));
    let run = stage.ravel("check Tank.repair/Tank.tla --deny-warnings");
    assert_eq!(run.code, 0, "{}", run.stdout);

    stage.write("Tank.tla", &edit(&stage.read("Tank.tla"), "level = 0;", "level = 1;"));
    assert_eq!(stage.json("repair Tank.tla")["diagnostics"][0]["code"], "cannot-repair");
}

#[test]
fn an_assertion_is_a_property() {
    let spec = edit(ALGORITHM, "level >= seen + 1", "level = seen + 1");
    for new in ["skip", "assert level >= seen", "if (level = seen + 1) { assert level = seen + 1; }"] {
        let reply = edit(&spec, "assert level = seen + 1", new);
        assert_failed(&attempt(&spec, "SPECIFICATION Spec", &reply, ""), "changed-property", "an assertion in test");
    }
}

// Limit: States searched to learn what a faulty spec can do, or to check a repair without its `VIEW` and `SYMMETRY`
#[test]
fn a_spec_without_end_is_surveyed_in_part_and_repaired() {
    let endless = edit(TANK, "level <= Size /\\", "TRUE /\\");
    assert_eq!(attempt(&endless, CONFIG, &mended(), "")["verdict"], "holds");
}
