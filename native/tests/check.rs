//! The binary, run as a user runs it.

use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// `ravel` with these words, in the project's root. `specs/` stands for this test's own specs.
fn ravel(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    command.args(words.replace("specs/", "native/tests/specs/").split_whitespace());
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    command.env_remove("CLICOLOR_FORCE").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit code, standard output and standard error.
fn run(words: &str) -> (i32, String, String) {
    let output = ravel(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Standard output has to be one object, whose verdict goes with the exit code.
fn report_in(output: &Output) -> Value {
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"));
    let code = ["holds", "violated", "error", "unknown"].iter().position(|&verdict| report["verdict"] == verdict);
    assert_eq!(output.status.code(), Some(code.unwrap() as i32), "{report}");
    assert_eq!(report["version"], 1);
    report
}

fn check(words: &str) -> Value {
    report_in(&ravel(&format!("check {words} --output json")).output().unwrap())
}

#[track_caller]
fn assert_unknown(report: &Value, reason: &str) {
    assert_eq!(report["verdict"], "unknown", "{report}");
    assert!(report["reason"].as_str().unwrap().contains(reason), "{report}");
}

#[test]
fn the_jug_puzzle_is_solved_in_seven_states() {
    let report = check("examples/DieHard.tla");
    assert_eq!(report["violation"]["kind"], "invariant");
    assert_eq!(report["violation"]["name"], "NotSolved");
    assert_eq!(report["trace"]["vars"], json!(["big", "small"]));
    assert_eq!(report["trace"]["states"][6]["big"], json!({ "#bigint": "4" }));

    let (code, stdout, stderr) = run("check examples/DieHard.tla");
    assert_eq!((code, stderr.as_str()), (1, ""));
    assert!(stdout.contains("State 2: FillBig  at examples/DieHard.tla:16:"), "{stdout}");
    assert!(stdout.contains("violated: invariant NotSolved is false in state 7\n"), "{stdout}");
}

#[test]
fn the_examples_hold_with_any_number_of_workers() {
    for (example, distinct) in [("TicketLock", 93), ("Resend", 2046)] {
        for workers in [1, 2, 8] {
            let report = check(&format!("examples/{example}.tla --workers {workers} --require-exhaustive"));
            assert_eq!(report["verdict"], "holds");
            assert_eq!(report["stats"]["distinct"], distinct);
        }
    }
}

#[test]
fn the_verdict_line_names_what_narrows_it() {
    let (_, stdout, _) = run("check examples/Resend.tla");
    assert!(
        stdout.starts_with("holds: InOrder, OnlyGrows, no deadlock; for Bound = 5; constraints cut off "),
        "{stdout}"
    );
}

#[test]
fn flags_change_the_model() {
    assert_eq!(check("examples/Transfers.tla")["violation"]["kind"], "deadlock");
    assert_eq!(check("examples/Transfers.tla --no-deadlock")["verdict"], "holds");
    assert_eq!(check("examples/TicketLock.tla --constant Numbers=1+1")["violation"]["name"], "AtMostOneInside");
    assert_eq!(check("specs/Borrower.tla")["verdict"], "error");
    assert_eq!(check("specs/Borrower.tla --library examples --library specs/lib")["stats"]["distinct"], 4);
    // This configuration lists no invariant.
    assert_eq!(check("examples/DieHard.tla --config specs/Endless.cfg")["stats"]["distinct"], 16);
}

#[test]
fn an_error_shows_its_line() {
    let (code, stdout, _) = run("check specs/Typo.tla");
    assert_eq!(code, 2);
    assert!(stdout.contains("5 | Next == count' = cuont + 1\n  |                  ^^^^^\n"), "{stdout}");
}

#[test]
fn a_file_that_cannot_be_read_is_an_error() {
    for path in ["Nowhere.tla", "examples", "examples/DieHard.tla --config Nowhere.cfg"] {
        assert_eq!(check(path)["verdict"], "error", "{path}");
    }
}

#[test]
fn a_usage_error_is_a_report_too() {
    for words in ["", "A.tla --nonsense", "A.tla --workers 0", "A.tla --memory 12", "A.tla --timeout -1"] {
        assert_eq!(check(words)["diagnostics"][0]["code"], "usage", "{words}");
        let (code, stdout, stderr) = run(&format!("check {words}"));
        assert_eq!((code, stdout.as_str()), (2, ""));
        assert!(stderr.starts_with("error[usage]: "), "{stderr}");
    }
    assert_eq!(report_in(&ravel("chekc --output=json").output().unwrap())["verdict"], "error");
}

// Limit: Distinct states
// Limit: Memory
#[test]
fn each_limit_ends_in_unknown_with_counts() {
    for (limit, reason) in
        [("--timeout 0.5", "time"), ("--max-states 5000", "state"), ("--memory 16M --no-disk", "memory")]
    {
        let report = check(&format!("specs/Endless.tla {limit}"));
        assert_unknown(&report, reason);
        assert!(report["stats"]["distinct"].as_u64() > Some(0), "{report}");
    }
    assert_unknown(&check("specs/Stuck.tla --timeout 0.2"), "time");
}

#[test]
fn endless_recursion_is_refused() {
    let report = check("specs/Recursion.tla --workers 2");
    assert!(report["verdict"] == "unknown" || report["verdict"] == "error", "{report}");
    assert!(report.to_string().contains("recurs"), "{report}");
}

#[test]
fn a_spec_cannot_write_control_characters() {
    for format in ["text", "json"] {
        let (code, stdout, stderr) = run(&format!("check specs/Hostile.tla --output {format}"));
        assert_eq!(code, 1);
        assert!(stderr.contains("[2J") && stdout.contains("[2J"));
        assert!(!(stdout + &stderr).contains('\x1b'));
    }
}

#[test]
fn colour_is_used_only_when_asked_for_or_on_a_terminal() {
    assert!(!run("check examples/DieHard.tla").1.contains('\x1b'));
    assert!(run("check examples/DieHard.tla --color always").1.contains('\x1b'));
    assert!(!run("check examples/DieHard.tla --color always --output json").1.contains('\x1b'));
}

#[test]
fn help_and_completions_know_the_flags() {
    for words in ["check --help", "completions bash", "completions zsh", "completions fish"] {
        let (code, stdout, _) = run(words);
        assert_eq!(code, 0);
        assert!(stdout.contains("max-states"), "{words}");
    }
    assert_eq!(run("--version").1, concat!("ravel ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = ravel("check specs/Hostile.tla").stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_in_unknown() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    for (spec, signal) in [("Endless", Signal::INT), ("Stuck", Signal::TERM)] {
        let mut child = ravel(&format!("check specs/{spec}.tla --output json")).spawn().unwrap();
        let first_line = BufReader::new(child.stderr.take().unwrap()).lines().next();
        assert_eq!(first_line.unwrap().unwrap(), "\"started\"");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_unknown(&report_in(&child.wait_with_output().unwrap()), "interrupted");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_ends_in_unknown_with_counts() {
    // With the second limit, the system refuses memory before Ravel's own accounting does.
    for limit in ["", "--memory 1T"] {
        let inner = ravel(&format!("check specs/Endless.tla --workers 2 --no-disk --output json {limit}"));
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 140000 && exec "$@""#, "sh"]).arg(inner.get_program()).args(inner.get_args());
        let report = report_in(&shell.current_dir(inner.get_current_dir().unwrap()).output().unwrap());
        assert_unknown(&report, "memory");
        assert!(report["stats"]["distinct"].as_u64() > Some(0), "{report}");
    }
}
