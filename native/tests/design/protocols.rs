//! The course of a design.

use serde_json::{Value, json};

use crate::stage::*;

fn design(stage: &Stage, flags: &str) -> Value {
    stage.json(&format!("{DESIGN} --yes {flags}"))
}

#[test]
fn a_deadlock_is_shown_to_the_model_and_mended() {
    let stage = planned(&[&fenced(&deadlocking()), &fenced(WAITER), APPROVAL]);
    let report = design(&stage, "");
    assert_eq!((kinds(&report), &report["verdict"]), (vec!["deadlock", "passed"], &json!("holds")), "{report:#}");
    assert_eq!(report["assumptions"][0], "Can a dish burn? It can.");
    assert_eq!(report["usage"]["requests"], 5);
    assert!(stage.read("asked/3").contains("bell is held by waiter"));
    assert!(stage.read("protocol/plan.md").contains("Can a dish burn? It can."));
    assert!(stage.read("protocol/spec/history/attempt_1/Protocol.tla").contains(&deadlocking()));
    assert!(stage.read("protocol/spec/history/attempt_1/tlc_error.md").contains("deadlock"));
    assert!(stage.read("protocol/spec/Protocol.tla").contains(&sound()));
    assert!(stage.has("protocol/spec/states.json") && stage.has("protocol/prompts/runtime_b/waiter.md"));

    let summary: Value = serde_json::from_str(&stage.read("protocol/spec/summary.json")).unwrap();
    let description = &report["attempts"][0]["failure"]["description"];
    let repair =
        json!({ "attempt": 1, "error_type": "deadlock", "description": description, "fix": "I have seen to it." });
    let task = "A cook and a waiter share a tray and a bell.";
    assert_eq!(summary, json!({ "task": task, "total_repairs": 1, "tlc_passed": true, "repairs": [repair] }));
    assert_eq!(stage.ravel("protocol verify protocol").code, 0);
}

#[test]
fn the_user_answers_questions_and_has_the_plan_changed() {
    let stage = planned(&[&plan(ir()), &fenced(&sound()), APPROVAL]);
    let run = stage.typing(DESIGN, "Only soup.\nLet the waiter go first.\n\nyes\n");
    assert!(run.code == 0 && run.stdout.starts_with("holds: the protocol is verified"), "{}", run.stdout);
    assert!(run.stderr.contains("the channel pass from cook to waiter, for ready, burnt"));
    assert!(stage.read("asked/1").contains("Can a dish burn? Only soup."));
    assert!(stage.read("asked/2").contains("Let the waiter go first."));
    assert!(!run.stdout.contains("assumed"));
}

// Limit: A requirement, and an answer to a question
// Limit: Clarifying questions
#[test]
fn questions_and_answers_have_limits() {
    let questions = json!({ "questions": vec![json!({ "question": "Why?", "assumption": "So." }); 6] }).to_string();
    let run = Stage::new(&[&questions, &plan(ir())]).typing(DESIGN, "\n\n\n\n\nno\n");
    assert_eq!((run.code, run.stderr.matches("Why?").count()), (3, 5));
    assert!(planned(&[]).typing(DESIGN, &"a".repeat(65 << 10)).stdout.contains("an answer has over 64 KiB"));
}

#[test]
fn nothing_is_written_without_approval() {
    for (input, code, words) in [("", 2, "standard input ended"), ("\n\n", 2, "--yes"), ("\nno\n", 3, "turned down")] {
        let stage = planned(&[]);
        let run = stage.typing(DESIGN, input);
        assert!(run.code == code && run.stdout.contains(words), "{}", run.stdout);
        assert!(!stage.has("protocol"));
    }
}

#[test]
fn the_loop_stops_at_the_same_flaw_three_times() {
    let stage = planned(&[fenced(&deadlocking()).as_str(); 5]);
    let report = design(&stage, "");
    assert_eq!((kinds(&report), &report["reason"]), (vec!["deadlock"; 3], &json!("the same flaw came up 3 times")));
    assert!(stage.read("protocol/spec/summary.json").contains("\"tlc_passed\": false"));
    assert!(!stage.has("protocol/spec/states.json") && !stage.has("protocol/prompts/runtime_b/cook.md"));
}

#[test]
fn the_loop_stops_after_five_attempts_whatever_the_replies() {
    let (unparsable, unclosed) = (edit(COOK, "c_tray: ", "c_tray: c_tray: "), &COOK[..COOK.len() - 1]);
    let stage = planned(&[
        "",
        &fenced(&format!("{unparsable}\n{WAITER}")),
        "\u{1b}[2J\0 ``` {{{ é",
        &unclosed.replace('}', ""),
        "process (",
        COOK,
    ]);
    let report = design(&stage, "");
    assert_eq!(kinds(&report), ["unusable-reply", "error", "unusable-reply", "unusable-reply", "unusable-reply"]);
    assert_eq!((&report["verdict"], stage.requests()), (&json!("violated"), 7));
    assert!(stage.has("protocol/spec/history/attempt_5/reply.md"));
}

#[test]
fn an_unusable_plan_is_asked_for_three_times() {
    let mut stray = ir();
    stray["channels"][0]["to"] = "guest".into();
    let mut directive = ir();
    directive["channels"][0]["labels"][0] = "PlusCal options (sf)".into();
    let stage = Stage::new(&[QUESTIONS, &plan(stray), &plan(directive), "{\"plan\": "]);
    let report = design(&stage, "");
    assert_eq!((&report["verdict"], &report["diagnostics"][0]["code"]), (&json!("unknown"), &json!("unusable-reply")));
    assert!(stage.read("asked/2").contains("\"guest\" is no agent") && stage.read("asked/3").contains("`PlusCal`"));
    assert!(!stage.has("protocol"));
}

#[test]
fn replies_are_read_as_models_write_them() {
    let questions =
        format!("<think>\n```json\n{{\"draft\": 1}}\n```\n</think>Sure {{as asked}}: {QUESTIONS} Anything else?");
    let processes = format!("```pluscal\r\n{COOK}\r\n```\r\nand\r\n```\r\n{WAITER}");
    let stage = Stage::new(&[&questions, &plan(ir()), &processes, APPROVAL]);
    assert_eq!(kinds(&design(&stage, "")), ["passed"]);
}

#[test]
fn a_review_has_to_answer_every_item_and_can_fail_a_protocol() {
    let unmet = r#"{"items": [{"item": 1, "met": false, "evidence": "Nobody serves."}], "missing": ["a bill"]}"#;
    let stage = planned(&[&fenced(&sound()), r#"{"items": []}"#, unmet, &fenced(WAITER), APPROVAL]);
    let report = design(&stage, "");
    assert_eq!(kinds(&report), ["unfaithful", "passed"]);
    assert_eq!(report["attempts"][0]["failure"]["description"], "not met: One holds the tray.; missing: a bill");
    assert!(stage.read("asked/5").contains("Nobody serves."));
}

#[test]
fn a_revision_of_the_topology_may_add_and_needs_approval() {
    let mut more = ir();
    more["resources"].as_array_mut().unwrap().push(json!({ "id": "door", "type": "Lock" }));
    let waiter = edit(WAITER, "w_hear:", "w_in: acquire_lock(door); w_out: release_lock(door); w_hear:");
    let revision = fenced(&more.to_string()) + &fenced(&waiter);
    let stage = planned(&[&fenced(&deadlocking()), &revision, &revision, APPROVAL]);
    let run = stage.typing(&format!("{DESIGN} --output json"), "\ny\nn\ny\n");
    assert_eq!(kinds(&serde_json::from_str(&run.stdout).unwrap()), ["deadlock", "declined-topology", "passed"]);
    assert!(run.stderr.contains("ir.json is revised to have the lock door"));
    assert!(stage.read("protocol/spec/ir.json").contains("door") && stage.read("protocol/plan.md").contains("door"));
}

#[test]
fn a_model_that_fails_midway_leaves_the_history() {
    let stage = planned(&[&fenced(&deadlocking())]);
    let report = design(&stage, "");
    assert_eq!((kinds(&report), &report["diagnostics"][0]["code"]), (vec!["deadlock"], &json!("model-unavailable")));
    assert_eq!(serde_json::from_str::<Value>(&stage.read("protocol/design.json")).unwrap()["verdict"], "unknown");
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let stage = planned(&[&fenced(&sound()), APPROVAL]);
    stage.write("protocol/notes", "mine");
    assert_eq!(design(&stage, "--out protocol")["diagnostics"][0]["code"], "folder-in-use");
    assert_eq!(design(&stage, "")["folder"], "protocol-2");
}

// Limit: A requirement, and an answer to a question
#[test]
fn bad_input_is_refused_before_any_request() {
    let stage = Stage::new(&[]);
    stage.write("long.md", &"a".repeat((64 << 10) + 1));
    for (arguments, code) in [("' '", "usage"), ("--file long.md", "task-too-large"), ("--file none", "file-not-found")]
    {
        assert_eq!(stage.json(&format!("protocol design {arguments}"))["diagnostics"][0]["code"], code);
    }
    // The longest requirement gets as far as a short one.
    stage.write("long.md", &"a".repeat(64 << 10));
    for line in [DESIGN, "protocol design --file long.md"] {
        let run = stage.ravel(line);
        assert!(run.code == 2 && run.stdout.contains("give --model"), "{}", run.stdout);
    }
    assert_eq!(stage.requests(), 0);
}

#[test]
fn a_models_words_cannot_steer_the_terminal() {
    let stage = Stage::new(&[&edit(QUESTIONS, "burn", "\\u001b[2J"), &plan(ir()), &fenced(&sound()), APPROVAL]);
    let run = stage.typing(DESIGN, "\ny\n");
    assert!(
        run.stdout.contains("␛[2J") && run.stderr.contains("␛[2J") && !(run.stdout + &run.stderr).contains('\u{1b}')
    );
}
