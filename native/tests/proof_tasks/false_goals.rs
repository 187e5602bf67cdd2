//! A goal is disproved only by a behaviour of its own spec, under constants that its assumptions allow.

use crate::stage::{Graded, Stage, module, task};

/// False, but not for the small sizes that are proposed.
const SHALLOW: &str = "THEOREM Spec => [](level < 40)";

/// Hands in no proof, so that no solver runs.
fn search(stage: &Stage, goal: &str, flags: &[&str]) -> Graded {
    stage.write("tasks/Goal.tla", &task(goal));
    stage.grade_with(&module("Goal", "", goal, "OMITTED"), &[&["--search-timeout", "120"], flags].concat())
}

fn states(graded: &Graded) -> usize {
    graded.is("disproved", 1).json["disproof"]["trace"]["states"].as_array().unwrap().len()
}

#[test]
fn proposed_constants_disprove_each_kind_of_goal() {
    let stage = Stage::new();
    let graded = search(&stage, "THEOREM Spec => [](level = 0)", &[]);
    assert_eq!(states(graded.says("disproof", "proposed constants")), 2);
    let listed = "THEOREM Spec => [] /\\ level >= 0\n                   /\\ level < 1";
    assert_eq!(states(&search(&stage, listed, &[])), 2);
    assert_eq!(states(&search(&stage, "THEOREM Init => level > 0", &[])), 1);
    assert!(
        search(&stage, "THEOREM Spec => <>(level = Size)", &[]).is("disproved", 1).json["disproof"]["trace"]["loop"]
            .is_u64()
    );
    assert!(search(&stage, "THEOREM Size = 0", &[]).is("disproved", 1).json["disproof"]["trace"].is_null());
    search(&stage, "THEOREM Spec /\\ WF_level(Next) => <>(level = Size)", &[]).fails("discharge", "omitted");
}

#[test]
fn a_fair_spec_needs_a_fair_behaviour() {
    let stage = Stage::new();
    stage.write("tasks/Five.cfg", "CONSTANT Size = 5");
    let graded = search(&stage, "THEOREM Spec /\\ WF_level(Next) => [](level = 0)", &["--config", "tasks/Five.cfg"]);
    let full: usize = graded.json["disproof"]["constants"]["Size"].as_str().unwrap().parse().unwrap();
    assert_eq!(states(&graded), full + 1);
}

#[test]
fn a_configuration_may_be_named_or_stand_beside_the_task() {
    let stage = Stage::new();
    search(&stage, SHALLOW, &[]).fails("discharge", "omitted");
    stage.write("elsewhere/Big.cfg", "CONSTANT Size = 50");
    assert_eq!(states(&search(&stage, SHALLOW, &["--config", "elsewhere/Big.cfg"])), 41);
    stage.write("elsewhere/MC.tla", "---- MODULE MC ----\nEXTENDS Tank\nBig == 7 * 7\n====");
    stage.write("elsewhere/MC.cfg", "CONSTANT Size <- Big");
    assert_eq!(search(&stage, SHALLOW, &["--model", "elsewhere/MC.tla"]).json["disproof"]["constants"]["Size"], "49");
    stage.write("elsewhere/Big.cfg", "CONSTANT Size <- Nothing");
    search(&stage, SHALLOW, &["--config", "elsewhere/Big.cfg"]).is("fail", 1).says("notes", "Big.cfg does not fit");
    stage.write("tasks/Big.cfg", "CONSTANT Size = 40");
    search(&stage, SHALLOW, &[]).is("disproved", 1).says("disproof", "Big.cfg");
}

#[test]
fn a_script_counts_if_its_steps_are_the_specs_own() {
    let stage = Stage::new();
    let script = |step: &str| {
        format!(
            "---- MODULE Script ----\nEXTENDS Tank\nVARIABLE k\nStart == Init /\\ k = 0\nGo == {step} /\\ k' = k + 1\nLow == level < 40\n===="
        )
    };
    stage.write("tasks/Steered.cfg", "CONSTANT Size = 50 INIT Start NEXT Go INVARIANT Low");
    // No search can list the steps of this spec, but a given step can be tested.
    stage.extend_tank("Wild == Init /\\ [][level' \\in Nat]_level");
    let graded = search(stage.write("tasks/Script.tla", &script("Next")), "THEOREM Wild => [](level < 40)", &[]);
    assert_eq!((states(&graded), &graded.json["disproof"]["trace"]["vars"]), (41, &serde_json::json!(["level"])));

    stage.write("tasks/Steered.cfg", "CONSTANT Size = 5 INIT Start NEXT Go INVARIANT Low");
    let graded = search(stage.write("tasks/Script.tla", &script("level' = level + 1")), "THEOREM Spec => []Fits", &[]);
    graded.fails("discharge", "omitted").says("notes", "does not disprove the goal");
}

#[test]
fn an_override_disproves_nothing() {
    let stage = Stage::new();
    stage.write(
        "tasks/MC.tla",
        "---- MODULE MC ----\nEXTENDS Tank\nSpill == level < 9 /\\ level' = level + 1\nWhole == -5..5\n====",
    );
    for overrides in ["Size = 2 Next <- Spill", "Size = 2 Fits = FALSE", "Size = -1 Nat <- Whole"] {
        stage.write("tasks/MC.cfg", &format!("CONSTANT {overrides}\nSPECIFICATION Spec"));
        search(&stage, "THEOREM Spec => []Fits", &[]).fails("discharge", "omitted").says("notes", "does not disprove");
    }
}

#[test]
fn the_constants_must_satisfy_every_assumption() {
    let stage = Stage::new();
    stage.write("tasks/Big.cfg", "CONSTANT Size = 50");
    search(stage.extend_tank("AXIOM Small == Size < 60"), SHALLOW, &[]).is("disproved", 1);
    for assumption in ["ASSUME Size < 30", "AXIOM Small == Size < 30", "AXIOM Size < 30"] {
        search(stage.extend_tank(assumption), SHALLOW, &[]).fails("discharge", "omitted");
    }
}

#[test]
fn a_value_for_an_unbounded_choose_must_be_one_that_it_could_have() {
    let stage = Stage::new();
    stage.extend_tank("Dry == CHOOSE v : v \\notin 0..Size\nVoid == CHOOSE v : v \\notin 0..Size");
    stage.write("tasks/A.cfg", "CONSTANT Size = 2 Dry = Dry");
    search(&stage, "THEOREM Spec => [](level # Dry => level = 0)", &[]).is("disproved", 1);
    stage.write("tasks/A.cfg", "CONSTANT Size = 2 Dry = 1");
    search(&stage, "THEOREM Spec => [](level # Dry)", &[]).is("fail", 1).says("notes", "does not fit its definition");
    search(&stage, "THEOREM Spec => [](Dry = Void)", &[]).is("fail", 1).says("notes", "equal by definition");
}

// Limit: Time to look for a counterexample to a task's goal
#[test]
fn a_search_that_runs_out_of_time_disproves_nothing() {
    let (stage, goal) = (Stage::new(), "THEOREM Spec => [](level < 4000000000)");
    stage.write("tasks/Goal.tla", &task(goal)).write("tasks/Vast.cfg", "CONSTANT Size = 4000000000");
    stage.grade_with(&module("Goal", "", goal, "OMITTED"), &["--search-timeout", "0.2"]).fails("discharge", "omitted");
}
