//! `ravel prove`, `ravel induct` and `ravel typecheck`, each test in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// With a copy of these specs, designs and nets, and of each spec's configuration.
struct Folder(PathBuf);

impl Folder {
    fn with(files: &[&str]) -> Folder {
        let name = format!("{}-{}", std::thread::current().name().unwrap(), std::process::id());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for file in files.iter().flat_map(|file| [file.to_string(), file.replace(".tla", ".cfg")]) {
            let places = ["tests/specs", "tests/nets", "../examples", "../examples/hardware"];
            let source = places.map(|place| root.join(place).join(&file)).into_iter().find(|path| path.exists());
            fs::copy(source.unwrap(), folder.join(file)).unwrap();
        }
        Folder(folder)
    }

    fn ravel(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(shell_words::split(line).unwrap()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdout(Stdio::piped());
        command
    }

    /// The exit code and standard output.
    fn run(&self, line: &str) -> (i32, String) {
        let output = self.ravel(line).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    fn text(&self, code: i32, line: &str) -> String {
        let (actual, text) = self.run(line);
        assert_eq!(actual, code, "ravel {line}\n{text}");
        text
    }

    #[track_caller]
    fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.text(code, &format!("{line} --output json"))).unwrap()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_proof_says_what_it_covers() {
    let folder = Folder::with(&["Turns.tla", "Tally.tla"]);
    let report = folder.json(0, "prove Turns.tla --constant 'Clients={1, 2, 3, 4}'");
    assert_eq!(report["scope"]["constants"], json!({ "Clients": "{1, 2, 3, 4}" }));
    assert!(report["engine"] != "explicit" && report["proof"]["invariant"].is_string(), "{report}");
    assert!(report.get("certificate").is_none());

    let text = folder.text(0, "prove Turns.tla --solver varisat");
    let covered = "\nholds: TypeOK, Exclusive, no deadlock; for Clients = {c1, c2, c3}; proved by ";
    assert_has(&text, &[covered, ", certificate checked\n"]);
    assert!(!text.contains("distinct"), "{text}");
    for command in ["prove", "induct --invariant 'sent \\in 0..5 /\\ received \\in 0..sent'"] {
        assert_has(&folder.text(0, &format!("{command} Tally.tla")), &["; within constraint Few"]);
    }
}

#[test]
fn each_printed_invariant_can_be_pasted_and_is_inductive() {
    let specs = ["Turns.tla", "Tally.tla", "TwoPhaseCommit.tla", "TicketLock.tla"];
    let folder = Folder::with(&specs);
    for spec in specs {
        let text = folder.text(0, &format!("prove {spec} --workers 1"));
        let definition = text.rsplit("\n\n").nth(1).unwrap();
        let name = definition.split_once(" ==\n").unwrap().0;
        let source = fs::read_to_string(folder.0.join(spec)).unwrap();
        let (body, end) = source.split_at(source.rfind("\n====").unwrap());
        fs::write(folder.0.join(spec), format!("{body}\n{definition}{end}")).unwrap();
        let answer = folder.text(0, &format!("induct {spec} --invariant {name}"));
        assert_has(&answer, &["\ninductive: it implies "]);
    }
}

#[test]
fn the_certificate_of_a_proof_is_written_and_checked() {
    let folder = Folder::with(&["Turns.tla", "DieHard.tla"]);
    for (spec, code, verdict) in [("Turns.tla", 0, "holds"), ("DieHard.tla", 1, "violated")] {
        let report = folder.json(code, &format!("prove {spec} --out a.cert"));
        let bytes = fs::read(folder.0.join("a.cert")).unwrap().len();
        assert_eq!(report["certificate"], json!({ "path": "a.cert", "bytes": bytes }));
        assert_eq!(folder.json(0, &format!("cert-check a.cert --against {spec}"))["verdict"], verdict);
    }
    assert_eq!(folder.json(3, "prove Turns.tla --depth 1 --out b.cert")["certificate"], Value::Null);
    assert!(!folder.0.join("b.cert").exists());
    assert_eq!(folder.json(2, "prove Turns.tla --out none/a.cert")["diagnostics"][0]["code"], "unwritable-file");
    assert_has(&folder.json(2, "prove Turns.tla --out Turns.cfg").to_string(), &["would be overwritten"]);
}

#[test]
fn a_depth_finds_only_the_violations_within_it() {
    let folder = Folder::with(&["DieHard.tla", "Turns.tla"]);
    let text = folder.text(3, "prove DieHard.tla --depth 5");
    assert_has(&text, &["unknown: nothing is violated within 5 steps", "nothing found, and nothing proved"]);
    let report = folder.json(1, "prove DieHard.tla --depth 6 --dump-trace t.json");
    assert_eq!(report["trace"]["states"][6]["big"], json!({ "#bigint": "4" }));
    let dumped: Value = serde_json::from_slice(&fs::read(folder.0.join("t.json")).unwrap()).unwrap();
    assert_eq!(dumped["states"], report["trace"]["states"]);
    for depth in [0, 20] {
        assert_eq!(folder.json(3, &format!("prove Turns.tla --depth {depth}"))["proof"]["depth"], depth);
    }
}

#[test]
fn a_design_or_a_net_gets_its_check() {
    let folder = Folder::with(&["ring.aag", "pour.pnml"]);
    assert_eq!(folder.json(0, "prove ring.aag --property b0")["design"]["properties"][0]["id"], "b0");
    folder.text(1, "prove pour.pnml");
    folder.text(0, "prove pour.pnml --formula 'EF (cups = 2)' --out a.cert");
    folder.text(0, "cert-check a.cert --against pour.pnml");
}

#[test]
fn induction_shows_the_step_that_breaks_a_conjunct() {
    let folder = Folder::with(&["Turns.tla"]);
    assert_eq!(folder.json(0, "induct Turns.tla --invariant Strong")["inductive"], "yes");

    let weak = r"induct Turns.tla --invariant 'TypeOK /\ Exclusive'";
    let report = folder.json(1, weak);
    assert_eq!(report["counterexamples"][0]["trace"]["states"][1]["#meta"]["action"], "Enter");
    let parts = ["\nnot inductive: ", "Exclusive is broken by Enter\n", "  * free  = FALSE\n", "| Exclusive == "];
    assert_has(&folder.text(1, weak), &parts);

    assert_has(&folder.text(1, "induct Turns.tla --invariant TypeOK"), &["\ntoo weak: ", "not implied: Exclusive"]);
    assert_eq!(folder.json(2, "induct Turns.tla --invariant Strnog")["inductive"], "error");
}

#[test]
fn types_are_listed_and_a_conflict_is_an_error() {
    let folder = Folder::with(&["Turns.tla", "Clash.tla", "Typo.tla"]);
    let free = &folder.json(0, "typecheck Turns.tla")["variables"][1];
    assert_eq!([&free["name"], &free["type"], &free["domain"]["set"]], ["free", "Bool", "BOOLEAN"]);
    assert_has(&folder.text(0, "typecheck Turns.tla"), &["declared at Turns.tla:5", "well typed: 2 variables"]);
    assert_has(&folder.text(2, "typecheck Clash.tla"), &["Clash.tla:6:", "error: not well typed"]);
    assert_has(&folder.text(2, "typecheck Typo.tla"), &["error: no types"]);
}

#[test]
fn a_mistake_on_the_command_line_is_named() {
    let folder = Folder::with(&["Turns.tla", "ring.aag"]);
    for (line, cause) in [
        ("prove Turns.tla --depth -1", "--depth"),
        ("prove Turns.tla --continue", "--continue"),
        ("prove Turns.tla --property b0", "`--property` does not apply to a TLA+ spec"),
        ("prove ring.aag --depth 3", "`--depth` does not apply to a design"),
        ("check Turns.tla --depth 3", "--depth"),
        ("induct Turns.tla", "--invariant"),
        ("induct ring.aag --invariant TRUE", "`induct` does not apply to a design"),
        ("typecheck a.pnml", "`typecheck` does not apply to a net"),
    ] {
        let diagnostic = &folder.json(2, line)["diagnostics"][0];
        assert_eq!(diagnostic["code"], "usage", "{line}");
        assert_has(diagnostic["message"].as_str().unwrap(), &[cause]);
    }
}

#[test]
fn a_check_that_reaches_a_limit_points_to_prove() {
    let text = Folder::with(&["Turns.tla"]).text(3, "check Turns.tla --max-states 2");
    assert_has(&text, &["  hint      `ravel prove` applies"]);
}

#[test]
fn a_limit_ends_in_unknown() {
    let folder = Folder::with(&["Pigeons.tla"]);
    for (command, field) in [("prove", "verdict"), ("induct --invariant TypeOK", "inductive")] {
        for (limit, reason) in [("--timeout 0.3", "time limit"), ("--memory 1K", "memory")] {
            let report = folder.json(3, &format!("{command} Pigeons.tla {limit}"));
            assert_eq!(report[field], "unknown");
            assert_has(report["reason"].as_str().unwrap(), &[reason]);
        }
    }
}

/// The spec is a pipe, so the command is known to have taken over the signal once it has opened that.
#[cfg(unix)]
#[test]
fn an_interrupt_ends_in_the_commands_own_report() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::with(&["Turns.tla"]);
    assert!(Command::new("mkfifo").arg(folder.0.join("Pipe.tla")).status().unwrap().success());
    let commands = [("prove", "verdict"), ("induct --invariant TRUE", "inductive"), ("typecheck", "variables")];
    for (command, field) in commands {
        let child = folder.ravel(&format!("{command} Pipe.tla --output json")).spawn().unwrap();
        let _open = fs::File::create(folder.0.join("Pipe.tla")).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let output = child.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &report["reason"]), (Some(3), &json!("the check was interrupted")));
        assert!(report.get(field).is_some(), "{report}");
    }
}

#[test]
fn no_escape_character_of_a_spec_reaches_the_terminal() {
    let folder = Folder::with(&["Turns.tla"]);
    let source = fs::read_to_string(folder.0.join("Turns.tla")).unwrap();
    fs::write(folder.0.join("Turns.tla"), source.replace("inside", "\x1b[2J")).unwrap();
    for (code, command) in [(0, "prove"), (1, "induct --invariant TypeOK"), (0, "typecheck")] {
        let text = folder.text(code, &format!("{command} Turns.tla"));
        assert!(text.contains("␛[2J") && !text.contains('\x1b'), "{text}");
    }
}
