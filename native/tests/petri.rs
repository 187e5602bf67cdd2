//! The binary on Petri nets.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

const NETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/nets");

/// Words are separated by spaces, but the last may follow a `|` and have spaces. `NAME=value` at the start sets a variable.
fn ravel(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    for name in ["CLICOLOR_FORCE", "BK_EXAMINATION", "BK_TIME_CONFINEMENT", "BK_MEMORY_CONFINEMENT"] {
        command.env_remove(name);
    }
    let mut parts = line.splitn(2, " | ");
    for word in parts.next().unwrap().split(' ').chain(parts) {
        match word.split_once('=').filter(|_| word.starts_with("BK_")) {
            Some((name, value)) => command.env(name, value),
            None => command.arg(word),
        };
    }
    command.current_dir(NETS);
    command
}

/// The exit code, standard output and standard error.
fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The contest's lines in order of their ids, without the techniques, which depend on who is first.
fn answers(stdout: &str) -> Vec<&str> {
    let mut lines: Vec<_> = stdout.lines().map(|line| line.split(" TECHNIQUES ").next().unwrap()).collect();
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    for line in stdout.lines().filter(|line| !line.ends_with("CANNOT_COMPUTE") && *line != "DO_NOT_COMPETE") {
        assert!(line.split_once(" TECHNIQUES ").is_some_and(|(_, words)| words.split(' ').all(is_word)), "{line}");
    }
    lines.sort_unstable();
    lines
}

#[track_caller]
fn expect(command: &mut Command, code: i32, lines: &[&str], message: &str) {
    let (got, stdout, stderr) = outcome(command);
    assert_eq!((got, &answers(&stdout)[..]), (code, lines), "{stderr}");
    assert!(stderr.contains(message) && stderr.is_empty() == message.is_empty(), "{stderr}");
}

/// A folder of the test's own with the locks in it, and one of their files changed.
fn edited(file: &str, old: &str, new: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap());
    fs::create_dir_all(&folder).unwrap();
    for entry in fs::read_dir(format!("{NETS}/locks")).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(entry.path()).unwrap();
        let text = if entry.file_name() == file { text.replace(old, new) } else { text };
        fs::write(folder.join(entry.file_name()), text).unwrap();
    }
    folder
}

const HALF_DONE: [&str; 2] = ["FORMULA can-always-empty CANNOT_COMPUTE", "FORMULA can-fill TRUE"];

#[test]
fn answers_are_the_contests_lines() {
    let space = ["MAX_TOKEN_IN_PLACE 1", "MAX_TOKEN_PER_MARKING 4", "STATES 6", "TRANSITIONS 8"]
        .map(|it| format!("STATE_SPACE {it}"));
    expect(&mut ravel("mcc locks --examination StateSpace"), 0, &space.each_ref().map(|it| &**it), "");
    expect(&mut ravel("petri locks/ --examination Liveness"), 0, &["FORMULA Liveness FALSE"], "");
    expect(&mut ravel("mcc locks/model.pnml --examination UpperBounds"), 0, &["FORMULA waiting 2"], "");
    let lines = ["FORMULA exclusive TRUE", "FORMULA never-busy FALSE"];
    expect(&mut ravel("mcc locks --examination ReachabilityCardinality --workers 1"), 0, &lines, "");
}

#[test]
fn the_contests_variables_stand_in_for_flags() {
    let within = |folder: &str, line: &str| {
        let mut command = ravel(line);
        command.current_dir(format!("{NETS}/{folder}"));
        command
    };
    expect(&mut within("locks", "BK_EXAMINATION=OneSafe mcc"), 0, &["FORMULA OneSafe TRUE"], "");
    let overridden = "BK_EXAMINATION=Other BK_TIME_CONFINEMENT=no BK_MEMORY_CONFINEMENT=no mcc --examination UpperBounds --timeout 600 --memory 1G";
    expect(&mut within("locks", overridden), 0, &["FORMULA waiting 2"], "");
    expect(&mut within("locks", "BK_EXAMINATION=Other mcc"), 2, &["DO_NOT_COMPETE"], "BK_EXAMINATION is Other");
    expect(&mut within("locks", "mcc"), 2, &[], "give --examination");
    let soon = "BK_EXAMINATION=OneSafe BK_TIME_CONFINEMENT=soon mcc";
    expect(&mut within("locks", soon), 2, &["CANNOT_COMPUTE"], "BK_TIME_CONFINEMENT is soon");
    expect(
        &mut within("tank", "BK_EXAMINATION=CTLCardinality BK_MEMORY_CONFINEMENT=16 BK_TIME_CONFINEMENT=6 mcc"),
        3,
        &HALF_DONE,
        "incomplete: ",
    );
}

#[cfg(unix)]
#[test]
fn an_answer_is_written_at_once_and_outlasts_ctrl_c() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let mut command = ravel("mcc tank --examination CTLCardinality --workers 1");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut text).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    stdout.read_to_string(&mut text).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), answers(&text)), (Some(3), HALF_DONE.into()));
    assert_eq!(output.stderr, b"incomplete: the check was interrupted\n");
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_outlasts_memory_that_the_system_refuses() {
    let inner = ravel("mcc tank --examination CTLCardinality --workers 1 --memory 1T");
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 200000 && exec "$@""#, "sh"]).arg(inner.get_program()).args(inner.get_args());
    expect(shell.current_dir(NETS), 3, &HALF_DONE, "the system has no more memory to give");
}

#[test]
fn json_is_one_object() {
    let (code, stdout, stderr) = outcome(&mut ravel("mcc locks --examination UpperBounds --output json"));
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((code, &*stderr, &report["status"]), (0, "", &json!("complete")));
    assert_eq!((&report["answers"][0]["id"], &report["answers"][0]["value"]), (&json!("waiting"), &json!("2")));
    for line in ["mcc none --examination OneSafe", "mcc locks --examination None", "BK_EXAMINATION=None mcc"] {
        let (code, stdout, _) = outcome(&mut ravel(&format!("{line} --output json")));
        assert_eq!(
            (code, &serde_json::from_str::<Value>(&stdout).unwrap()["diagnostics"][0]["severity"]),
            (2, &json!("error"))
        );
    }
}

#[test]
fn bad_input_is_named() {
    expect(&mut ravel("mcc none --examination OneSafe"), 2, &["CANNOT_COMPUTE"], "there is no file none/model.pnml");
    expect(&mut ravel("mcc locks --examination LTLCardinality"), 2, &["CANNOT_COMPUTE"], "locks/LTLCardinality.xml");
    expect(&mut ravel("mcc locks --examination Livenes"), 2, &[], "Liveness");
    let folder = edited("UpperBounds.xml", "half2", "half3");
    expect(ravel("mcc --examination UpperBounds").current_dir(folder), 2, &["CANNOT_COMPUTE"], "UpperBounds.xml:6:");
    expect(&mut ravel("graph paint.pnml"), 2, &[], "`graph` does not apply to a net");
}

#[test]
fn an_id_cannot_forge_a_line() {
    let folder = edited("UpperBounds.xml", "waiting", "a 7 TECHNIQUES X\nFORMULA b");
    expect(ravel("mcc --examination UpperBounds").current_dir(folder), 2, &["CANNOT_COMPUTE"], "one word");
}

#[test]
fn a_run_is_shown_as_firings() {
    let shows = |line: &str, code: i32, parts: &[&str]| {
        let (got, stdout, stderr) = outcome(&mut ravel(line));
        assert!(got == code && parts.iter().all(|part| stdout.contains(part)), "{line}: exit {got}\n{stdout}{stderr}");
    };
    let start = "Initial marking\n  idle1 = 1, idle2 = 1, a = 1, b = 1\n\nFirings\n";
    let end = " firings\n  half1 = 1, half2 = 1\n\nviolated: deadlock: no transition is enabled in the marking after ";
    shows("check locks/model.pnml", 1, &[start, "  idle1 -1, a -1, half1 +1\n", end, "8 places, 6 transitions"]);
    shows("check paint.pnml", 1, &["brush(x = red)   tins -1'red, wall +1'red\n", "  wall = 1'red + 1'blue\n"]);
    shows("check tank/model.pnml", 0, &["holds: no deadlock\n"]);
    shows("check tank/model.pnml --formula | bound(level)", 0, &["holds: bound(level) is infinite\n"]);
    shows(
        "check tank/model.pnml --formula | EF (level >= 500)",
        0,
        &["firings, which `--output json` lists", "the witness is"],
    );
    shows("check locks/model.pnml --formula | F G (busy1 = 0)", 1, &["The loop starts here\n", "repeats firings "]);
    shows(
        "check locks/model.pnml --formula | AG (busy3 = 0)",
        2,
        &["formula:1:5", "1 | AG (busy3 = 0)\n  |     ^^^^^"],
    );
}
