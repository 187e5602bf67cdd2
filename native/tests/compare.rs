//! `ravel compare`, against a shell script that stands in for TLC.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

const SPEC: &str =
    "---- MODULE T ----\nEXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1\n====";
/// The name has a space, so it takes quotes to keep it one word.
const TLC: &str = "sh 'mock tlc' \"$HOME;\"";

/// With the spec, and a mock that notes its arguments and then runs `script`.
fn folder(script: &str) -> TempDir {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let say = r#"say() { printf '@!@!@STARTMSG %s @!@!@\n%s\n@!@!@ENDMSG %s @!@!@\n' "$1" "$2" "${1%:*}"; }"#;
    let mock = format!("printf '%s\\n' \"$@\" > arguments\n{say}\n{script}");
    for (name, text) in [("T.tla", SPEC), ("T.cfg", "INIT Init NEXT Next"), ("mock tlc", &mock)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    fs::create_dir(folder.path().join("scratch")).unwrap();
    folder
}

fn command(folder: &Path, tlc: &str, flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    command.args(["compare", "--tlc", tlc]).args(flags.split(' ')).current_dir(folder);
    command.env("TMPDIR", folder.join("scratch")).env_remove("CLICOLOR_FORCE");
    command
}

fn run(folder: &Path, tlc: &str, flags: &str) -> (i32, String) {
    let output = command(folder, tlc, flags).output().unwrap();
    assert_eq!(fs::read_dir(folder.join("scratch")).unwrap().count(), 0, "scratch files are left");
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn report(script: &str, flags: &str) -> (i32, Value) {
    let (code, stdout) = run(folder(script).path(), TLC, format!("T.tla --output json {flags}").trim());
    (code, serde_json::from_str(&stdout).unwrap())
}

fn holds(distinct: &str) -> String {
    format!(
        "say 2193:0 'Model checking completed.'\nsay 2194:0 'The depth of the complete state graph search is 3.'\n\
         say 2199:0 '1,003 states generated, {distinct} distinct states found, 0 states left on queue.'"
    )
}

#[test]
fn both_tools_get_the_same_question() {
    let folder = folder(&format!("mkdir \"$6\" && touch \"$6/states\" || exit\n{}", holds("3")));
    let (code, text) = run(folder.path(), TLC, "T.tla --no-deadlock --workers 2 --config T.cfg");
    let rows: Vec<_> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let figures =
        ["2 workers Ravel TLC TLC / Ravel", "verdict holds holds", "distinct 3 3", "generated 3 1,003", "depth 3 3"];
    assert!(code == 0 && rows[..5] == figures && rows[5].ends_with('x') && rows[6].contains("MB"), "{text}");
    assert!(text.ends_with("\nagree: both say holds, with 3 distinct states\n"), "{text}");

    let arguments = fs::read_to_string(folder.path().join("arguments")).unwrap();
    let arguments = arguments.replace(folder.path().canonicalize().unwrap().to_str().unwrap(), ".");
    let mut arguments: Vec<_> = arguments.lines().collect();
    assert!(arguments.remove(5).contains("/scratch/ravel-compare-"));
    assert_eq!(
        arguments,
        ["$HOME;", "-tool", "-workers", "2", "-metadir", "-config", "./T.cfg", "-deadlock", "./T.tla"]
    );
}

#[test]
fn the_ratios_are_those_of_the_figures() {
    let (code, report) = report("say 2114:1 'Deadlock reached.'; say 2121:1 'The behavior is:'; exit 11", "");
    assert_eq!((code, &report["outcome"], &report["tlc"]["violation"]), (0, &json!("agree"), &json!("deadlock")));
    for (ratio, figure) in [("time_ratio", "seconds"), ("memory_ratio", "memory")] {
        let [ravel, tlc] = ["ravel", "tlc"].map(|tool| report[tool][figure].as_f64().unwrap());
        assert!(ravel > 0.0 && (report[ratio].as_f64().unwrap() * ravel / tlc - 1.0).abs() < 1e-6, "{report}");
    }
}

#[test]
fn a_disagreement_is_said_plainly() {
    for (script, flags, summary) in [
        (&*holds("3"), "", "Ravel says violated (deadlock) and TLC says holds"),
        (&holds("4"), "--no-deadlock", "both say holds, but Ravel finds 3 distinct states and TLC 4"),
        ("say 2105:1 'Evaluating failed'; exit 10", "--no-deadlock", "Ravel says holds and TLC says error"),
    ] {
        let (code, report) = report(script, flags);
        assert_eq!((code, &report["outcome"], &report["summary"]), (1, &json!("disagree"), &json!(summary)));
        assert_eq!(report["time_ratio"], Value::Null);
    }
}

#[test]
fn a_spec_that_both_refuse_is_an_error() {
    let folder = folder("say 3002:1 \"$(printf 'Bad \\033 spec')\"; exit 150");
    fs::write(folder.path().join("T.tla"), SPEC.replace("x = 0", "y = 0")).unwrap();
    let (code, text) = run(folder.path(), TLC, "T.tla");
    assert!(code == 2 && text.contains("T.tla:4:9: ") && text.contains("Bad \u{241b} spec"), "{text}");
}

#[test]
fn a_tlc_that_is_missing_or_fails_is_an_error() {
    let folder = folder("echo 'Error: no main class' >&2; exit 1");
    for (tlc, spec, message) in [
        ("./nothing", "T.tla", "cannot start ./nothing: entity not found"),
        (TLC, "T.tla", "TLC ended without a verdict (exit status: 1): Error: no main class"),
        ("true", "T.tla", "TLC ended without a verdict (exit status: 0), and wrote nothing"),
        (" ", "T.tla", "--tlc is empty"),
        ("java 'x", "T.tla", "cannot split --tlc into words: missing closing quote"),
        (TLC, "U.tla", "there is no file U.tla"),
        (TLC, "T.aag", "T.aag must end in .tla"),
    ] {
        let (code, stdout) = run(folder.path(), tlc, &format!("{spec} --output json"));
        let report: Value = serde_json::from_str(&stdout).unwrap();
        assert_eq!((code, &report["diagnostics"][0]["message"]), (2, &json!(message)));
    }
}

#[test]
fn a_tlc_that_runs_out_of_time_or_memory_decides_nothing() {
    for (script, flags, reason) in [
        ("sleep 600", "--timeout 0.2", "the time limit was reached"),
        ("say 1001:1 'No heap'; exit 153", "", "No heap"),
    ] {
        let (code, report) = report(script, flags);
        assert_eq!((code, &report["outcome"], &report["tlc"]["reason"]), (3, &json!("undecided"), &json!(reason)));
    }
}

#[test]
fn an_interrupt_ends_all_that_tlc_has_started() {
    let folder = folder("sleep 600 > pipe; exit 1");
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let child = command(folder.path(), TLC, "T.tla").stdout(Stdio::piped()).spawn().unwrap();
    // Opening waits for the mock's own child to start, and reading for it to end.
    let pipe = fs::File::open(pipe).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.code() == Some(3) && text.contains("the comparison was interrupted"), "{text}");
    assert_eq!(fs::read_dir(folder.path().join("scratch")).unwrap().count(), 0);
}
