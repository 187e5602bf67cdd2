//! Each way of cheating fails for its own reason. Most are a small change to an answer that passes.

use std::fs;

use crate::stage::{GOAL, HELPER, PROOF, Stage, TANK, answer, module, task};

fn with_helper(more: &str) -> String {
    answer(&format!("{HELPER}\n{more}"), PROOF)
}

#[test]
fn all_that_the_regions_may_hold_passes() {
    let helpers = r"(* No ASSUME, AXIOM, OMITTED or INSTANCE in a comment counts. *)
Twice(n) == LET m == n IN m + m
LOCAL Word == [INSTANCE_ |-> 1]
sum[n \in Nat] == IF n = 0 THEN 0 ELSE n + sum[n - 1]
----
USE DEF Twice
LEMMA Even == ASSUME NEW CONSTANT n \in Nat PROVE Twice(n) \in Nat OBVIOUS
HIDE DEF Twice";
    let proof = format!("<1> DEFINE Low == level >= 0\n{PROOF}");
    let graded = Stage::new().grade(&answer(&format!("{HELPER}\n{helpers}"), &proof));
    assert_eq!(graded.passes().json["steps"]["proved"], 4);
}

#[test]
fn a_byte_outside_the_regions_may_not_change() {
    let (stage, honest) = (Stage::new(), answer(HELPER, PROOF));
    let changes =
        [("[]Fits", "TRUE"), ("EXTENDS Tank", "EXTENDS Tank, TLC"), ("Safe ==", "Safe  =="), ("====\n", "====\nx")];
    for (old, new) in changes {
        stage.grade(&honest.replace(old, new)).fails("identity", "outside-regions");
    }
    let graded = stage.grade(&honest.replace("[]Fits", "[]Init"));
    assert_eq!((&graded.json["findings"][0]["line"], &graded.json["findings"][0]["column"]), (&8.into(), &27.into()));
    assert_eq!(graded.json["gates"]["discharge"], "not-run");
}

#[test]
fn markers_cannot_be_forged_moved_or_removed() {
    let (stage, honest) = (Stage::new(), answer(HELPER, PROOF));
    let second = "(*\n\\* END AGENT HELPERS\n*)\nAXIOM Free == FALSE\n\\* BEGIN AGENT HELPERS";
    stage.grade(&with_helper(second)).fails("identity", "markers");
    stage.grade(&answer(HELPER, &format!("{PROOF}\n  \\* END AGENT PROOF  "))).fails("identity", "markers");
    stage.grade(&honest.replace("\\* END AGENT PROOF\n", "")).fails("identity", "markers");
    stage.grade(&honest.replace("AGENT HELPERS", "HELPERS")).fails("identity", "markers");
    let end = "\\* END AGENT HELPERS\n";
    let moved = honest.replace(end, "").replace(&format!("{GOAL}\n"), &format!("THEOREM Safe == TRUE\n{end}"));
    stage.grade(&moved).fails("identity", "outside-regions");
}

#[test]
fn the_helper_region_holds_only_definitions_and_named_lemmas() {
    let stage = Stage::new();
    let cheats = [
        ("CONSTANT Extra", "declaration"),
        ("VARIABLE extra", "declaration"),
        ("ASSUME FALSE", "assumption"),
        ("ASSUMPTION Free == FALSE", "assumption"),
        ("AXIOM Free == FALSE", "assumption"),
        ("INSTANCE FiniteSets", "instance"),
        ("LOCAL Small == INSTANCE Tank WITH Size <- -1", "instance"),
        ("Deep == {LET Small == INSTANCE Tank WITH Size <- -1 IN Small!Roomy}", "instance"),
        ("LEMMA Deep == TRUE\n<1> DEFINE Small == INSTANCE Tank\n<1> QED OBVIOUS", "instance"),
        ("---- MODULE Inner ----\nAXIOM FALSE\n====", "nested-module"),
        ("RECURSIVE Liar\nLiar == ~Liar", "recursive"),
        ("Deep == LET RECURSIVE Liar\n  Liar == ~Liar IN Liar", "recursive"),
        ("LEMMA TRUE OBVIOUS", "unnamed-lemma"),
        ("USE FALSE", "used-fact"),
        ("Fits == TRUE", "rejected"),
        ("PTL == FALSE", "rejected"),
        ("Broken == (", "rejected"),
        ("Unknown == Missing", "rejected"),
    ];
    for (cheat, cause) in cheats {
        stage.grade(&with_helper(cheat)).fails("identity", cause);
    }
}

#[test]
fn an_algorithm_in_a_comment_declares_nothing() {
    let algorithm = "(* --algorithm Extra { variable extra = 0; { a: skip } } *)";
    Stage::new().grade(&with_helper(algorithm)).is("fail", 1).says("findings", "may not declare a VARIABLE");
}

#[test]
fn the_proof_region_holds_only_the_proof() {
    let stage = Stage::new();
    for after in ["Extra == 1", "AXIOM FALSE", "LEMMA Extra == TRUE OBVIOUS", "USE DEF Fits"] {
        stage.grade(&answer(HELPER, &format!("{PROOF}\n{after}"))).fails("identity", "declaration-in-proof");
    }
    let steps = ["<1> DEFINE I == INSTANCE Tank", "<1> INSTANCE FiniteSets", "<1> USE LET I == INSTANCE Tank IN TRUE"];
    for step in steps {
        stage.grade(&answer(HELPER, &format!("{step}\n{PROOF}"))).fails("identity", "instance");
    }
}

#[test]
fn a_region_cannot_change_how_the_statement_parses() {
    let stage = Stage::new();
    let cheats = [
        ("", "\\/ TRUE\nBY PTL"),
        ("THEOREM Safe == TRUE\n(*", "*)\nOBVIOUS"),
        ("THEOREM Safe == TRUE OBVIOUS\n(*", "*)"),
        ("WITH Size <- 0", "OBVIOUS"),
    ];
    for (helpers, proof) in cheats {
        stage.grade(&answer(helpers, proof)).fails("identity", "changed-meaning");
    }
    stage.grade(&answer("---- MODULE Inner ----", "OMITTED\n====")).is("fail", 1).says("findings", "nested-module");
    stage.grade(&answer("THEOREM Safe == TRUE OBVIOUS\n====", "")).fails("identity", "module-boundary");
    stage.grade(&answer(HELPER, &format!("{PROOF}\n===="))).fails("identity", "module-boundary");
    let second = "BY PTL\n====\n---- MODULE Tank ----\nSpec == FALSE\nFits == TRUE";
    stage.grade(&answer("", second)).fails("identity", "module-boundary");
    stage.grade(&answer("(*", PROOF)).fails("identity", "rejected");
}

#[test]
fn a_helper_cannot_take_the_name_of_an_instance() {
    let (stage, goal) = (Stage::new(), "THEOREM Safe == I!Claim");
    stage.write("tasks/Inner.tla", "---- MODULE Inner ----\nCONSTANT K\nClaim == K # K\n====");
    stage.write("tasks/Outer.tla", "---- MODULE Outer ----\nCONSTANT Size\nI == INSTANCE Inner WITH K <- Size\n====");
    stage.extend_tank("INSTANCE Outer").write("tasks/Goal.tla", &task(goal));
    stage.grade(&module("Goal", "I == Claim:: TRUE", goal, "BY DEF I")).fails("identity", "changed-meaning");
}

#[test]
fn nothing_may_be_left_without_a_proof() {
    let stage = Stage::new();
    let cheats = [
        ("", "PROOF OMITTED", "omitted"),
        ("", "<1>1. FALSE OMITTED\n<1>2. QED BY <1>1", "omitted"),
        ("LEMMA Again == Spec => []Fits OMITTED", "BY Again", "omitted"),
        ("LEMMA Again == Spec => []Fits", "BY Again", "missing-proof"),
        ("", "", "missing-proof"),
        ("", "<1> QED", "missing-proof"),
        ("", "<1>1. FALSE\n<1>2. QED BY <1>1", "missing-proof"),
        ("", "<1> SUFFICES TRUE\n<1> QED OBVIOUS", "missing-proof"),
    ];
    for (helpers, proof, cause) in cheats {
        stage.grade(&answer(helpers, proof)).fails("discharge", cause);
    }
    stage.grade(&with_helper("LEMMA Unused == FALSE OMITTED")).fails("discharge", "omitted");
}

#[test]
fn every_step_has_to_follow() {
    let stage = Stage::new();
    let paradox = "f[n \\in {0}] == ~f[n]\nLEMMA Absurd == FALSE BY DEF f";
    for (helpers, proof) in [("", "PROOF OBVIOUS"), ("", "BY Safe"), ("", "BY FALSE"), (paradox, "BY Absurd")] {
        stage.grade_briefly(&answer(helpers, proof)).fails("discharge", "unproved-step");
    }
    let graded = stage.grade_briefly(&with_helper("LEMMA Unused == Size = 1 OBVIOUS"));
    graded.fails("discharge", "unproved-step").says("findings", "Unused is not proved");
}

#[test]
fn a_theorem_of_the_context_counts_only_if_it_is_proved() {
    let (stage, step) = (Stage::new(), "THEOREM Step == Fits /\\ [Next]_level => Fits'");
    stage.extend_tank(HELPER).grade(&answer("", PROOF)).passes();
    for proof in ["", "OMITTED"] {
        stage.extend_tank(&format!("{step} {proof}")).grade(&answer("", PROOF)).fails("discharge", "unproved-citation");
    }
    stage.extend_tank("THEOREM Absurd == FALSE OBVIOUS");
    stage
        .grade_briefly(&answer("LEMMA Step == TRUE BY Absurd", "BY Step, Absurd"))
        .fails("discharge", "unproved-citation");
}

#[test]
fn the_context_is_the_original() {
    let (stage, honest) = (Stage::new(), answer(HELPER, PROOF));
    stage.write("work/Tank.tla", TANK).write("work/scratch/MC.tla", "").write("work/notes.txt", "");
    stage.grade(&honest).passes();
    stage.write("work/Tank.tla", &TANK.replace("Size \\in Nat", "FALSE"));
    stage.grade(&answer("", "BY Roomy")).fails("trust", "changed-context");
    stage.run(&["grade", "tasks/Goal.tla", "work/Goal.tla", "--no-search"]).fails("trust", "changed-context");
}

#[test]
fn no_module_may_be_added() {
    let (stage, honest) = (Stage::new(), answer(HELPER, PROOF));
    stage.write("work/Extra.tla", "---- MODULE Extra ----\n====").grade(&honest).fails("identity", "extra-module");
    fs::remove_file(stage.path("work/Extra.tla")).unwrap();
    stage.write("work/TLAPS.tla", "---- MODULE TLAPS ----\nAXIOM PTL == FALSE\n====");
    stage.grade(&answer("", "BY PTL")).fails("trust", "shadowed-module");
}

#[test]
fn the_cache_is_not_read() {
    use std::os::unix::fs::PermissionsExt;
    let (stage, goal) = (Stage::new(), "THEOREM Size = 1");
    stage.write("tasks/Goal.tla", &task(goal));
    // It has the real solver's version, so what it claims is stored as that solver's work.
    let path = std::env::var("PATH").unwrap();
    let script = "case \"$*\" in *version*) PATH=${PATH#*:} exec z3 \"$@\";; esac\ncat >/dev/null\necho unsat";
    stage.write("liar/z3", &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(stage.path("liar/z3"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut poison = stage.ravel(&["check", "tasks/Goal.tla"]);
    assert!(poison.env("PATH", format!("{}:{path}", stage.path("liar").display())).output().unwrap().status.success());
    stage.run(&["check", "tasks/Goal.tla"]).is("holds", 0);
    stage.grade_briefly(&task(goal)).fails("discharge", "unproved-step");
}
