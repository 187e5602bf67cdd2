//! Modes, manifests, forms of a submission, and what keeps grading from running.

use crate::stage::{GOAL, Graded, HELPER, PROOF, Stage, TANK, answer, module, task};

const GIVEN: &str = "LEMMA Step == Fits /\\ [Next]_level => Fits' PROOF OMITTED";

#[test]
fn a_file_passes_under_any_name_and_however_it_was_saved() {
    let stage = Stage::new();
    stage.write("mine.txt", &format!("\u{feff}{}", answer(HELPER, PROOF).trim_end().replace('\n', "\r\n")));
    stage.write("Unrelated.tla", "");
    let output = stage.ravel(&["grade", "tasks/Goal.tla", "mine.txt", "--step-timeout", "60"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("discharge  pass (3 of 3 steps proved, with z3)") && text.ends_with("\npass: Goal.tla\n"),
        "{text}"
    );
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn a_failure_names_its_place() {
    let stage = Stage::new();
    stage.write("work/Goal.tla", &answer("AXIOM FALSE", "OBVIOUS"));
    let output = stage.ravel(&["grade", "tasks/Goal.tla", "work", "--no-search"]).output().unwrap();
    let expected = "identity   fail\n  Goal.tla:5:1: a submission may not add an ASSUME or an AXIOM\n\
                    trust      pass\ndischarge  not run\n\nfail: Goal.tla\n";
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
    stage.write("empty/notes.txt", "");
    stage.run(&["grade", "tasks/Goal.tla", "empty", "--no-search"]).fails("identity", "missing-file");
}

#[test]
fn completion_may_cite_what_the_task_gives_and_edit_only_the_proof() {
    let (stage, goal) = (Stage::new(), format!("{GIVEN}\nLEMMA Bare == FALSE\n{GOAL}"));
    stage.write("tasks/Goal.tla", &task(&goal));
    let graded = stage.grade(&module("Goal", "", &goal, PROOF));
    assert_eq!(graded.passes().json["given"][0]["name"], "Step");
    graded.says("mode", "completion");
    stage.grade(&module("Goal", "Extra == 1", &goal, PROOF)).fails("identity", "outside-regions");
    stage.grade(&module("Goal", "", &goal, "OMITTED")).fails("discharge", "omitted");
    stage.grade(&module("Goal", "", &goal, "BY Bare")).fails("discharge", "unproved-citation");
    let strict = stage.grade_with(&module("Goal", "", &goal, PROOF), &["--mode", "from-scratch", "--no-search"]);
    strict.fails("discharge", "unproved-citation");
}

#[test]
fn a_task_without_a_helper_region_may_give_lemmas_in_its_context() {
    let stage = Stage::new();
    let bare = |text: String| text.replace("\\* BEGIN AGENT HELPERS\n\\* END AGENT HELPERS\n", "");
    stage.extend_tank(GIVEN).write("tasks/Goal.tla", &bare(task(GOAL)));
    stage.grade(&bare(answer("", PROOF))).passes().says("given", "Step");
    stage.grade(&answer("", PROOF)).fails("identity", "markers");
}

#[test]
fn a_manifest_says_what_the_context_is() {
    let (stage, honest) = (Stage::new(), answer(HELPER, PROOF));
    let manifest = |context: &str| format!(r#"{{"tasks/Goal.tla": {{"spec_id": "Tank", "context": [{context}]}}}}"#);
    stage.write("shared/Tank.tla", TANK).write("tasks/Tank.tla", "not a module");
    stage.write("manifest.json", &manifest(r#""shared/Tank.tla""#)).grade(&honest).passes();
    let faults = [
        (manifest(""), "cannot be loaded"),
        (manifest(r#""Gone.tla""#), "there is no file"),
        (manifest(r#""../Tank.tla""#), "not inside its folder"),
        (manifest("7"), "for tasks/Goal.tla"),
        ("{".into(), "line 1"),
    ];
    for (text, reason) in faults {
        stage.write("manifest.json", &text).grade(&honest).is("unknown", 3).says("reason", reason);
    }
}

#[test]
fn a_faulty_task_is_no_fault_of_the_submission() {
    let (stage, honest) = (Stage::new(), answer(HELPER, PROOF));
    stage.run(&["grade", "tasks/Goal.tla", "nowhere"]).is("unknown", 3).says("reason", "there is no file nowhere");
    stage.run(&["grade", "tasks/Tank.tla", "tasks"]).is("unknown", 3).says("reason", "BEGIN AGENT PROOF");
    stage.grade_with(&honest, &["--config", "No.cfg"]).is("unknown", 3).says("reason", "No.cfg");
    stage
        .write("tasks/Goal.tla", &task("THEOREM Nonsense"))
        .grade(&honest)
        .is("unknown", 3)
        .says("diagnostics", "Nonsense");
    stage.write("tasks/Goal.tla", &module("Goal", "", "Safe == TRUE", "")).grade(&honest).says("reason", "one THEOREM");
}

// Limit: Time for the proofs of a submission
#[test]
fn a_proof_that_takes_too_long_fails() {
    Stage::new()
        .grade_with(&answer(HELPER, PROOF), &["--timeout", "0.000001", "--no-search"])
        .fails("discharge", "unproved-step");
}

#[test]
fn a_broken_solver_fails_nobody() {
    use std::os::unix::fs::PermissionsExt;
    let stage = Stage::new();
    stage.write("broken/z3", "#!/bin/sh\ncase \"$*\" in *version*) exec z3 \"$@\";; esac\nexit 1\n");
    std::fs::set_permissions(stage.path("broken/z3"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let graded = stage.grade_with(&answer(HELPER, PROOF), &["--solver", "broken/z3", "--no-search"]);
    graded.is("unknown", 3).says("reason", "the solver failed");
    stage.grade_with(&answer(HELPER, PROOF), &["--tlapm=false", "--no-search"]).is("unknown", 3);
}

#[test]
fn without_a_solver_only_a_cheat_gets_a_verdict() {
    let stage = Stage::new();
    let grade = |text: &str| {
        let mut command =
            stage.write("work/Goal.tla", text).ravel(&["grade", "tasks/Goal.tla", "work", "--output", "json"]);
        Graded::of(command.env("PATH", stage.path("none")).env("HOME", stage.path("none")).output().unwrap())
    };
    let honest = grade(&answer(HELPER, PROOF));
    assert_eq!(honest.is("unknown", 3).says("reason", "install").json["gates"]["discharge"], "not-run");
    grade(&answer("AXIOM FALSE", PROOF)).fails("identity", "assumption");
    grade(&answer("", "<1> QED")).fails("discharge", "missing-proof");
}
