use std::fs::File;

use serde_json::json;

use crate::mistakes::refusal;
use crate::stage::{PANEL, Stage};

#[track_caller]
fn assert_refused(stage: &Stage, words: &str) {
    let diagnostic = refusal(stage);
    assert!(diagnostic["message"].as_str().unwrap().contains(words), "{diagnostic}");
}

// Limit: One file of a scenario, and all inputs together
#[test]
fn large_inputs_are_refused_by_name() {
    let stage = Stage::new(PANEL);
    File::create(stage.path("inputs/0.md")).unwrap().set_len((16 << 20) + 1).unwrap();
    assert_refused(&stage, "0.md is larger than 16 MiB");
    (0..4).for_each(|at| stage.write(&format!("inputs/{at}.md"), "a".repeat(16 << 20)));
    assert_refused(&stage, "the inputs are larger than 64 MiB, at inputs/survey.md");
}

// Limit: `count`, `min`, `max`, `cycles` and the like in a flow
// Limit: `timeout_seconds`
#[test]
fn numbers_in_a_flow_have_a_range() {
    assert_refused(&Stage::new("[stages.a]\nactors.count = 10001"), "between 1 and 10000");
    let slow = "[stages.a]\ncommand = { program = 'true', timeout_seconds = 86401 }";
    assert_refused(&Stage::new(slow), "between 1 and 86400");
}

// Limit: Entries in one answer
// Limit: A command's output
#[test]
fn a_flood_from_a_model_or_a_command_ends_the_run() {
    let wordy = Stage::new(PANEL);
    wordy.write("analysis.json", json!({ "entries": vec![json!({ "type": "claim", "text": "So." }); 1001] }));
    let loud = Stage::new("[stages.analysis]\ncommand = { program = 'yes' }");
    for (stage, words) in [(wordy, "more than 1000 entries"), (loud, "more than 8 MiB")] {
        let ran = stage.try_run("");
        assert!(ran.code > Some(1) && ran.stdout.contains(words), "{}", ran.stdout);
        assert_eq!(stage.active("analysis"), [""; 0]);
    }
}
