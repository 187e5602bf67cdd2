//! `ravel explain`, as a user runs it.

#![cfg(feature = "authors")]

use std::fs;
use std::process::Command;

use serde_json::Value;

/// The exit code and standard output.
fn run(words: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    let output = command.args(words).current_dir("../examples").env_remove("CLICOLOR_FORCE").output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_check_a_dumped_trace_and_a_report_are_explained_alike() {
    let folder = tempfile::tempdir().unwrap();
    let [trace, report] = ["trace.json", "report.json"].map(|name| folder.path().join(name).display().to_string());
    let (_, json) = run(&["check", "Lease.tla", "--dump-trace", &trace, "--output", "json"]);
    // As PowerShell redirects it.
    fs::write(&report, Vec::from_iter(format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    let (code, text) = run(&["explain", "Lease.tla"]);
    assert!(code == 1 && text.contains("`log[i] < log[j]` is false  at Lease.tla:43:52"), "{text}");
    for file in [trace, report] {
        assert_eq!(run(&["explain", "Lease.tla", "--trace", &file]), (1, text.clone()));
    }
}

#[test]
fn each_outcome_has_its_exit_code() {
    for (words, code, outcome) in [
        ("Peterson.tla", 0, "no-violation"),
        ("DieHard.tla", 1, "violated"),
        ("Nowhere.tla", 2, "error"),
        ("DieHard.tla --trace DieHard.cfg", 2, "error"),
        ("DieHard.tla --trace nowhere.json", 2, "error"),
        ("../native/tests/specs/Endless.tla --timeout 0.1", 3, "unknown"),
    ] {
        let (exit, json) = run(&Vec::from_iter(["explain", "--output", "json"].into_iter().chain(words.split(' '))));
        let answer: Value = serde_json::from_str(&json).unwrap();
        assert_eq!((exit, answer["outcome"].as_str(), &answer["version"]), (code, Some(outcome), &1.into()), "{words}");
    }
}

#[test]
fn a_spec_cannot_steer_the_terminal() {
    let (code, text) = run(&["explain", "../native/tests/specs/Hostile.tla"]);
    assert!(code == 1 && !text.contains('\x1b'), "{text}");
}

#[test]
fn a_code_is_explained_with_an_example() {
    let (code, text) = run(&["explain", "single-equals"]);
    assert!(code == 0 && text.contains("+ Limit == 3"), "{text}");
    let (_, json) = run(&["explain", "error[unknown-name]", "--output", "json"]);
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["meanings"][0]["code"], "unknown-name");
    for (word, message) in [("unknown-nam", "alike: unknown-name"), ("hardware/digit.btor2", "only a TLA+ spec")] {
        let (code, json) = run(&["explain", word, "--json"]);
        assert!(code == 2 && json.contains(message), "{json}");
    }
}
