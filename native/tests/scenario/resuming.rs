use std::fs;

use serde_json::json;

use crate::stage::{PANEL, Stage};

/// The claims e6 and e7, their refutations e8 and e9, a verdict on each, and a summary.
fn trial() -> Stage {
    let stage = Stage::new(&format!(
        "{PANEL}
        [stages.adjudication]
        organ = 'script'
        inputs = ['stage:verify']
        outputs = ['decision']
        retract_overturned = true
        actors = {{ roles = ['B'] }}
        [stages.summary]
        organ = 'script'
        inputs = ['stage:analysis']
        outputs = ['synthesis']
        actors = {{ roles = ['A'] }}
        "
    ));
    stage.write("analysis.json", json!({ "entries": [{ "text": "it is safe" }] }));
    stage.write("verify.json", json!({ "entries": [{ "text": "it is not", "meta": { "refutes": ["e6", "e7"] } }] }));
    let verdict = |id: &str, verdict: &str| json!({ "text": "so", "citations": [id], "meta": { "verdict": verdict } });
    stage.write("adjudication.json", json!({ "entries": [verdict("e8", "reject"), verdict("e9", "overturn")] }));
    stage
}

#[test]
fn only_the_overturned_claim_is_retracted() {
    let stage = trial();
    assert_eq!(stage.run()["conclusion"], "changed");
    assert_eq!(stage.active("analysis"), ["e6 A: e1 e2 e4"]);
    assert_eq!(stage.active("summary"), ["e12 A: e1 e2 e6", "e13 A: e1 e2 e6"]);
    assert!(stage.read("report.md").contains("- **e7** \"it is safe\", overturned by **e11**"));
}

#[test]
fn a_claim_returns_when_its_judge_is_reconsidered() {
    let stage = trial();
    stage.run();
    stage.flow(&stage.read("flow.toml").split("[organs").next().unwrap().replace("roles = ['B']", "roles = ['A']"));
    stage.write("adjudication.json", json!({ "entries": [{ "text": "both fail", "meta": { "verdict": "reject" } }] }));
    assert_eq!(stage.run()["conclusion"], "maintained");
    assert_eq!(stage.active("analysis"), ["e6 A: e1 e2 e4", "e7 B: e1 e3 e5 e4"]);
    assert_eq!((stage.asked(), &*stage.active("summary")[0]), (8, "e15 A: e1 e2 e6 e7"));
}

#[test]
fn a_run_that_is_killed_at_any_turn_resumes_to_the_same_entries() {
    let whole = trial();
    whole.run();
    for turn in 1..=whole.asked() {
        let stage = trial();
        stage.write(&format!("before-{turn}.sh"), "kill -9 $PPID; exit");
        assert_eq!(stage.try_run("").code, None);
        stage.run();
        let plain = |stage: &Stage| {
            let fields = |it: serde_json::Value| json!([it["id"], it["status"], it["text"], it["citations"]]);
            stage.entries().into_iter().map(fields).collect::<Vec<_>>()
        };
        assert_eq!((plain(&stage), stage.asked()), (plain(&whole), whole.asked() + 1), "{turn}");
    }
}

#[test]
fn a_retracted_input_stays_out_and_what_rested_on_it_is_done_again() {
    let stage = Stage::new(PANEL);
    stage.run();
    stage.retract("e4");
    assert_eq!(stage.run()["notes"], json!(["inputs/survey.md has been withdrawn, and is left out until it changes"]));
    assert_eq!(stage.active("analysis"), ["e14 A: e1 e2", "e15 A: e1 e2", "e16 B: e1 e3 e5", "e17 B: e1 e3 e5"]);
    assert!(stage.asked() == 8 && !stage.read("prompts/5").contains("tonnes"));
    stage.write("inputs/survey.md", "30 tonnes");
    stage.run();
    assert_eq!((&*stage.active("analysis")[0], stage.active("verify").len()), ("e23 A: e1 e2 e22", 4));
}

#[test]
fn a_retracted_claim_does_not_return_and_the_others_are_not_asked_again() {
    let stage = Stage::new(PANEL);
    stage.run();
    stage.retract("e6");
    stage.run();
    assert_eq!(stage.active("verify"), ["e12 B: e1 e3 e5 e8", "e13 B: e1 e3 e5 e8"]);
    assert_eq!(stage.asked(), 4);

    stage.retract("e7");
    stage.write("reply-5.json", json!({ "entries": [{ "text": "A says" }, { "text": "A thinks again" }] }));
    stage.run();
    assert!(stage.read("prompts/5").contains("found wrong"));
    assert_eq!(stage.entry("e14")["text"], "A thinks again");
    assert_eq!((stage.entry("e14")["meta"]["reconsiders"].clone(), stage.asked()), (json!(["e6", "e7"]), 6));
}

#[test]
fn an_edit_has_exactly_what_rested_on_it_done_again() {
    let stage = Stage::new(PANEL);
    stage.run();
    stage.write("inputs/survey.md", "\u{feff}The bridge carries\r\n40 tonnes.\r\n");
    stage.write("private/b.md", "Another secret");
    stage.run();
    assert_eq!((stage.asked(), &stage.entry("e3")["status"]), (6, &json!("superseded")));
    assert_eq!(
        stage.active("analysis"),
        ["e6 A: e1 e2 e4", "e7 A: e1 e2 e4", "e15 B: e1 e14 e5 e4", "e16 B: e1 e14 e5 e4"]
    );
    fs::remove_file(stage.path("inputs/survey.md")).unwrap();
    stage.write("task.md", "Is the tunnel safe?");
    stage.run();
    assert_eq!((stage.asked(), stage.entries().iter().filter(|it| it["status"] == "active").count()), (10, 12));
}

#[test]
fn trying_another_model_loses_no_answer() {
    let stage = trial();
    stage.run();
    let before = ["analysis", "verify", "summary"].map(|id| stage.active(id));
    assert_eq!(stage.try_run("--model mock").json()["conclusion"], "indeterminate");
    assert_eq!(stage.run()["conclusion"], "changed");
    assert_eq!((["analysis", "verify", "summary"].map(|id| stage.active(id)), stage.asked()), (before, 6));
}

#[test]
fn what_supersedes_its_inputs_outlives_them_and_falls_with_their_grounds() {
    let stage = Stage::new(&format!(
        "{PANEL}[stages.commit]\norgan = 'script'\ninputs = ['stage:analysis']\nsupersede_marked = true"
    ));
    let replacing = |id: &str| json!({ "text": format!("in place of {id}"), "meta": { "supersedes": id } });
    stage.write("commit.json", json!({ "entries": [replacing("e6"), replacing("e7")] }));
    stage.run();
    assert_eq!(stage.active("commit"), ["e14 A: e1 e2 e4 e8 e9", "e15 A: e1 e2 e4 e8 e9"]);
    assert_eq!(["e6", "e7", "e10"].map(|id| stage.entry(id)["meta"]["superseded_by"].clone()), ["e14", "e15", "e14"]);
    stage.retract("e14");
    stage.run();
    assert_eq!(["e6", "e7", "e10"].map(|id| stage.entry(id)["status"].clone()), ["active", "superseded", "active"]);
}

#[test]
fn an_answer_is_dropped_if_its_input_is_retracted_meanwhile_and_a_second_run_is_refused() {
    let stage = Stage::new(PANEL);
    let second = "$RAVEL ledger run --scenario-dir . --json > second.json";
    stage.write("before-2.sh", format!("{second}; $RAVEL ledger retract --store ledger.jsonl --entry e4 >&2"));
    stage.run();
    assert!(stage.read("second.json").contains("ledger-in-use"));
    assert_eq!(stage.active("analysis"), ["e8 A: e1 e2", "e9 A: e1 e2", "e10 B: e1 e3 e5", "e11 B: e1 e3 e5"]);
}

#[test]
fn a_note_on_a_result_does_not_unsettle_the_stage_that_gave_it() {
    let stage = Stage::new(&PANEL.replace("[stages.analysis]", "[stages.analysis]\ninputs = ['all']"));
    stage.run();
    let note =
        json!({ "id": "e14", "type": "audit", "status": "active", "author": "me", "text": "x", "citations": ["e13"] });
    stage.write("ledger.jsonl", format!("{}{note}\n", stage.read("ledger.jsonl")));
    stage.run();
    assert_eq!((stage.asked(), &stage.entry("e14")["status"]), (4, &json!("active")));
}

#[test]
fn a_ledger_of_the_first_version_resumes() {
    let stage = Stage::new(PANEL);
    stage.write("ledger.jsonl", include_str!("version-1.jsonl"));
    stage.run();
    assert_eq!((stage.asked(), stage.entries().len()), (0, 13));
}
