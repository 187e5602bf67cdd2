//! The commands beside a plain check, each run in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

struct Folder(PathBuf);

impl Folder {
    /// With a copy of the spec, and of its configuration if it has one. `spec` has no extension.
    fn with(spec: &str) -> Folder {
        let name = format!("{}-{}", std::thread::current().name().unwrap(), std::process::id());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        let spec = Path::new(env!("CARGO_MANIFEST_DIR")).join(spec);
        for file in ["tla", "cfg"].map(|extension| spec.with_extension(extension)).iter().filter(|it| it.exists()) {
            fs::copy(file, folder.join(file.file_name().unwrap())).unwrap();
        }
        Folder(folder)
    }

    /// The exit code, standard output and standard error.
    fn run(&self, words: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(words.split(' ')).current_dir(&self.0).env_remove("CLICOLOR_FORCE").env("FIRST", "ab");
        let (output, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn report(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --output json")).1).unwrap()
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.join(name)).ok()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name).unwrap()).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.join(name), bytes).unwrap();
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn only_a_sweeping_elevator_serves_every_call() {
    let folder = Folder::with("../examples/Elevator");
    let (code, stdout, _) = folder.run("check Elevator.tla");
    assert!(code == 1 && stdout.contains("The loop starts here") && stdout.contains("Back to state"), "{stdout}");
    let (code, stdout, _) = folder.run("check Elevator.tla --constant Sweeps=TRUE --coverage");
    assert!(code == 0 && stdout.contains("  Move  at Elevator.tla:"), "{stdout}");
    let (code, stdout, stderr) = folder.run("graph Elevator.tla --trace --format mermaid");
    assert!(
        code == 1 && stdout.contains("Move") && !stdout.contains("(repeats)") && stderr.starts_with("violated"),
        "{stdout}{stderr}"
    );
}

#[test]
fn continuing_finds_each_violated_formula() {
    let folder = Folder::with("../examples/Elevator");
    let spec = String::from_utf8(folder.read("Elevator.tla").unwrap()).unwrap();
    folder.write("Elevator.tla", spec.replace("Served ==", "Low == at < 3\nServed =="));
    folder.write("Elevator.cfg", [folder.read("Elevator.cfg").unwrap(), b"INVARIANT Low".into()].concat());
    let (code, stdout, _) = folder.run("check Elevator.tla --continue");
    assert!(code == 1 && stdout.contains("invariant Low") && stdout.contains("property Served"), "{stdout}");
}

#[test]
fn a_simulation_shows_the_seed_that_repeats_it() {
    let folder = Folder::with("../examples/DieHard");
    let (code, stdout, _) = folder.run("simulate DieHard.tla");
    assert_eq!(code, 1);
    let seed = stdout.lines().last().unwrap().strip_prefix("  seed      ").unwrap();
    let trace = |text: &str| text.split("violated").next().unwrap().to_owned();
    assert_eq!(trace(&folder.run(&format!("simulate DieHard.tla --seed {seed}")).1), trace(&stdout));
    let report = folder.report("simulate DieHard.tla --depth 3 --walks 20");
    assert_eq!((&report["verdict"], &report["stats"]["walks"]), (&json!("unknown"), &json!(20)));
}

#[test]
fn a_trace_is_dumped_in_either_format() {
    let folder = Folder::with("../examples/DieHard");
    folder.run("check DieHard.tla --dump-trace itf.json");
    assert_eq!(folder.json("itf.json")["#meta"]["format"], "ITF");
    assert_eq!(folder.json("itf.json")["states"][6]["big"], json!({ "#bigint": "4" }));
    folder.run("check DieHard.tla --dump-trace tlc.json --trace-format tlc");
    assert_eq!(folder.json("tlc.json")["counterexample"]["state"][6][1]["big"], 4);
    let (code, _, stderr) = folder.run("check DieHard.tla --dump-trace no/such.json");
    assert!(code == 1 && stderr.contains("cannot write no/such.json"), "{stderr}");
}

#[test]
fn the_graph_has_the_states_that_a_check_counts() {
    let folder = Folder::with("../examples/Resend");
    let states = |text: &str| text.lines().filter(|line| line.contains("[label") && !line.contains(" -> s")).count();
    assert_eq!(states(&folder.run("graph Resend.tla").1), 2046);
    let (code, stdout, stderr) = folder.run("graph Resend.tla --max-states 2045");
    assert!(code == 3 && stdout.is_empty() && stderr.contains("limit of 2045 states"), "{stderr}");
    folder.write("Resend.cfg", "SPECIFICATION Spec CONSTANT Bound = 2 CONSTRAINT Bounded VIEW Init");
    assert_eq!(states(&folder.run("graph Resend.tla").1), 2);
    assert_eq!(folder.run("graph Nowhere.tla").0, 2);
}

#[test]
fn a_translation_keeps_the_encoding_and_the_line_endings() {
    let folder = Folder::with("tests/specs/Count");
    let text = |name| String::from_utf8(folder.read(name).unwrap()).unwrap();
    folder.write("Count.tla", text("Count.tla").replace("n < 3", "n < 3 /\\ \"a\" # \"b\"") + "é\n");
    let old = text("Count.tla");
    assert_eq!(folder.run("pcal -termination Count").1, "wrote Count.old, Count.tla, Count.cfg\n");
    assert_eq!(folder.report("check Count.tla")["scope"]["checked"], json!(["Termination"]));
    let new = text("Count.tla");
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        folder.write("Count.tla", encode(&old));
        assert_eq!(folder.run("pcal -nocfg -termination Count.tla").0, 0);
        assert_eq!((folder.read("Count.old"), folder.read("Count.tla")), (Some(encode(&old)), Some(encode(&new))));
    }
}

#[test]
fn a_stale_translation_is_named_and_can_be_refused() {
    let folder = Folder::with("tests/specs/Count");
    assert_eq!(folder.run("pcal -noold Count.tla").1, "wrote Count.tla, Count.cfg\n");
    folder.write("Count.tla", String::from_utf8(folder.read("Count.tla").unwrap()).unwrap().replacen("3", "5", 1));
    assert!(folder.run("check Count.tla").1.contains("STALE"));
    assert_eq!(folder.run("check Count.tla --deny-warnings").0, 2);
    assert_eq!(folder.report("check Count.tla --translate")["stats"]["distinct"], 7);
}

#[test]
fn a_failed_translation_changes_nothing() {
    let folder = Folder::with("tests/specs/Count");
    let old = folder.read("Count.tla");
    for words in ["pcal -fast Count.tla", "pcal Count.tla -wf", "pcal Nowhere", "pcal"] {
        let (code, _, stderr) = folder.run(words);
        assert!(code == 2 && stderr.starts_with("error"), "{stderr}");
    }
    fs::create_dir(folder.0.join("Count.old")).unwrap();
    assert_eq!(folder.run("pcal Count.tla").0, 2);
    assert_eq!((folder.read("Count.tla"), fs::read_dir(&folder.0).unwrap().count()), (old, 2));
}

#[test]
fn a_spec_writes_files_only_if_allowed() {
    let folder = Folder::with("tests/specs/Outside");
    folder.write("in.json", r#"["a"]"#);
    assert_eq!((folder.run("check Outside.tla").0, folder.read("out/copy.json")), (2, None));
    assert_eq!(
        folder.report("check Outside.tla --allow-write --workers 2")["trace"]["states"][2]["seen"],
        json!(["a"])
    );
    assert_eq!(folder.json("out/copy.json"), json!(["a"]));
}

#[test]
#[cfg(unix)]
fn a_spec_runs_commands_only_if_allowed() {
    let folder = Folder::with("tests/specs/Shell");
    assert_eq!(folder.run("check Shell.tla").0, 2);
    let out = &folder.report("check Shell.tla --allow-exec")["trace"]["states"][0]["out"];
    assert_eq!((&out["stdout"], &out["exitValue"]), (&json!("abab"), &json!({ "#bigint": "4" })));
}
