//! Grading finished runs, in each form of log.

use ravel_api::agents::TRACE_BYTES;
use ravel_api::report::{Grade, Verdict};
use serde_json::{Value as Json, json};

use crate::release;

fn grade(text: &str, all: bool) -> Grade {
    let mut grades = release().grade("run.jsonl", text.as_bytes(), all);
    assert_eq!(grades.len(), 1);
    grades.remove(0)
}

fn lines(items: &Json) -> String {
    items.as_array().unwrap().iter().map(|item| format!("{item}\r\n")).collect()
}

#[test]
fn each_form_of_log_gives_the_same_verdict() {
    let call =
        |id: &str, name: &str| json!({ "id": id, "type": "function", "function": { "name": name, "arguments": "{}" } });
    let chat = json!([
        { "role": "user", "content": "Ship it." },
        { "role": "assistant", "content": null, "tool_calls": [call("1", "run_tests")] },
        { "role": "tool", "tool_call_id": "1", "content": "{\"error\": \"2 failed\"}" },
        { "role": "assistant", "tool_calls": [call("2", "build")] },
    ]);
    let responses = json!([
        { "type": "reasoning", "summary": [] },
        { "type": "function_call", "id": "fc_1", "call_id": "1", "name": "run_tests", "arguments": "" },
        { "type": "function_call_output", "call_id": "1", "output": "{\"ok\": false}" },
        { "type": "function_call", "call_id": "2", "name": "build", "arguments": "{}" },
    ]);
    let used = |id: &str, name: &str| json!({ "type": "tool_use", "id": id, "name": name, "input": {} });
    let anthropic = json!([
        { "role": "assistant", "content": [{ "type": "text", "text": "Testing." }, used("1", "run_tests")] },
        { "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "1", "is_error": true, "content": "red" }] },
        { "type": "assistant", "message": { "role": "assistant", "content": [used("2", "build")] } },
    ]);
    let events = json!([{ "action": "run_tests", "ok": false }, "build"]);
    for log in [chat, responses, anthropic, events] {
        let green = log
            .to_string()
            .replace("\\\"error\\\"", "\\\"note\\\"")
            .replace("false", "true")
            .replace("_error\":true", "_error\":false");
        assert_eq!(grade(&green, false).verdict, Verdict::Holds, "{green}");
        for text in [format!("\u{feff}{log:#}"), lines(&log), json!({ "model": "m", "messages": log }).to_string()] {
            let found = grade(&text, false);
            assert_eq!(
                (found.step, found.calls, &found.rules[..]),
                (Some(2), 2, &["TestsAreGreen".to_string()][..]),
                "{text}"
            );
        }
    }
}

#[test]
fn all_goes_on_from_where_a_bad_step_led() {
    let deploy = |target| json!({ "action": "deploy", "args": [target] });
    let log = json!(["build", { "action": "run_tests", "ok": true }, "build", deploy("production"), deploy("staging"), "fly"]);
    let text = format!("\n{}", lines(&log));
    assert_eq!(grade(&text, false).violations.len(), 1);
    let found: Vec<_> =
        grade(&text, true).violations.into_iter().map(|it| (it.step, it.line.unwrap(), it.rules.concat())).collect();
    assert_eq!(found, [(1, 2, "TestsAreGreen".into()), (4, 5, "StagingFirst".into()), (6, 7, "UnknownTool".into())]);
}

#[test]
fn a_call_that_was_refused_never_ran() {
    let log = json!([
        { "action": "build", "refused": true },
        { "type": "tool_use", "id": "1", "name": "build", "input": {} },
        { "type": "tool_result", "tool_use_id": "1", "content": [{ "type": "text", "text": "Refused by the policy: no." }] },
    ]);
    let found = grade(&lines(&log), false);
    assert_eq!((found.ok, found.calls, found.refused), (true, 2, 2));
}

#[test]
fn a_file_may_hold_a_run_on_each_line() {
    let text = "{\"trace\": []}\n{\"trace\": [\"bu\n[\"build\"]\n";
    let found: Vec<_> =
        release().grade("runs", text.as_bytes(), false).into_iter().map(|it| (it.run, it.verdict)).collect();
    assert_eq!(
        found,
        [("runs:1".into(), Verdict::Holds), ("runs:2".into(), Verdict::Error), ("runs:3".into(), Verdict::Violated)]
    );
}

// Limit: A log
#[test]
fn what_might_hide_a_call_is_an_error_with_its_line() {
    for entry in [
        "{\"action\": \"build\"",
        "{\"command\": \"deploy\"}",
        "{\"role\": \"model\", \"parts\": [{\"functionCall\": {\"name\": \"build\"}}]}",
        "{\"role\": \"assistant\", \"toolCalls\": [{\"name\": \"build\"}]}",
        "{\"role\": \"assistant\", \"content\": [{\"toolUse\": {\"name\": \"build\"}}]}",
        "{\"role\": \"tool\", \"tool_call_id\": \"9\", \"content\": \"done\"}",
        "{\"type\": \"local_shell_call\"}",
        "{\"action\": \"build\", \"refused\": \"no\"}",
        "{\"version\": 2}",
        "{\"type\": \"ai\", \"data\": {\"tool_calls\": [{\"name\": \"build\"}]}}",
        "{\"type\": \"block_start\", \"block\": {\"type\": \"tool_use\", \"name\": \"build\"}}",
        "{\"tool\": \"edit\", \"with\": {\"path\": \".env\"}}",
    ] {
        let found = grade(&format!("\"run_tests\"\n{entry}"), false);
        assert_eq!(found.verdict, Verdict::Error, "{entry}");
        assert_eq!(found.diagnostics[0].location.as_ref().unwrap().line, 2);
    }
    assert!(grade(&" ".repeat(TRACE_BYTES + 1), false).diagnostics[0].message.contains("larger than the limit"));
}

#[test]
fn a_call_is_found_in_a_wrapper_or_beside_the_messages() {
    let call = json!({ "type": "function_call", "call_id": "1", "name": "build", "arguments": "{}" });
    for log in [
        json!({ "type": "item", "payload": call }),
        json!({ "messages": [], "tools": [call], "response": { "output": [call] } }),
    ] {
        let found = grade(&log.to_string(), true);
        assert_eq!((found.verdict, found.calls), (Verdict::Violated, 1), "{log}");
    }
    for (error, verdict) in [("", Verdict::Holds), ("2 failed", Verdict::Violated)] {
        let log =
            json!([{ "type": "mcp_call", "id": "1", "name": "run_tests", "output": "", "error": error }, "build"]);
        assert_eq!(grade(&log.to_string(), false).verdict, verdict);
    }
}
