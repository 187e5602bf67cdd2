//! A folder with a model that gives prepared replies, and a small protocol for it to design.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const MODEL: &str = r#"n=$(($(ls asked | wc -l)))
cat > asked/$n
[ -f replies/$n.sh ] && sh replies/$n.sh
cat replies/$n"#;

pub struct Stage(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Stage {
    pub fn new(replies: &[&str]) -> Stage {
        let stage = Stage(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        stage.write("model", MODEL);
        fs::create_dir(stage.path("asked")).unwrap();
        replies.iter().enumerate().for_each(|(at, reply)| stage.write(&format!("replies/{at}"), reply));
        stage
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn requests(&self) -> usize {
        fs::read_dir(self.path("asked")).unwrap().count()
    }

    /// With no keys, and none of the caller's other settings.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(shell_words::split(arguments).unwrap()).current_dir(&self.0);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("PRIVATE", "not for models");
        command
    }

    pub fn ravel(&self, arguments: &str) -> Run {
        finish(&mut self.command(arguments), "")
    }

    pub fn typing(&self, arguments: &str, input: &str) -> Run {
        finish(&mut self.command(&format!("{arguments} --model 'command:sh model' --workers 1")), input)
    }

    /// The report, whose verdict has to fit the exit code.
    pub fn json(&self, arguments: &str) -> Value {
        let run = self.typing(&format!("{arguments} --output json"), "");
        let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
        assert_eq!(report["verdict"], ["holds", "violated", "error", "unknown"][run.code as usize], "{report:#}");
        assert_eq!(report["version"], 1);
        report
    }
}

pub fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap(), stdout, stderr }
}

/// The kind of each attempt's failure, or `passed`.
pub fn kinds(report: &Value) -> Vec<&str> {
    let attempts = report["attempts"].as_array().unwrap().iter();
    attempts.map(|attempt| attempt["failure"]["kind"].as_str().unwrap_or("passed")).collect()
}

#[track_caller]
pub fn assert_failed(report: &Value, kind: &str, words: &str) {
    let failure = &report["attempts"][0]["failure"];
    let fits = failure["kind"] == kind && failure["description"].as_str().unwrap().contains(words);
    assert!(fits && report["verdict"] == "violated", "expected {kind}: {words}\n{report:#}");
}

/// As `replace`, but the text has to be there.
#[track_caller]
pub fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replace(old, new)
}

pub fn fenced(code: &str) -> String {
    format!("I have seen to it.\n\n```\n{code}\n```\n")
}

pub const DESIGN: &str = "protocol design 'A cook and a waiter share a tray and a bell.'";

pub const QUESTIONS: &str = r#"{"questions": [{"question": "Can a dish burn?", "assumption": "It can."}]}"#;

pub const APPROVAL: &str = r#"{"items": [{"item": 1, "met": true, "evidence": "c_tray"}]}"#;

pub fn ir() -> Value {
    json!({
        "agents": [{ "id": "cook" }, { "id": "waiter" }],
        "resources": [{ "id": "tray", "type": "Lock" }, { "id": "bell", "type": "Lock" }],
        "channels": [{ "id": "pass", "from": "cook", "to": "waiter", "labels": ["ready", "burnt"] }],
    })
}

pub fn plan(ir: Value) -> String {
    let hazards = json!([{ "hazard": "Both grab the tray.", "control": "A lock." }]);
    let plan = json!({ "hazards": hazards, "ir": ir, "plan": "The cook cooks.", "checklist": ["One holds the tray."] });
    fenced(&plan.to_string())
}

pub const COOK: &str = r#"fair process (cook_proc \in {Cook})
variables msg = "", mood = 0;
{
  c_tray: acquire_lock(tray);
  c_bell: acquire_lock(bell); \* domain: cook the dish
  c_free: release_lock(bell); release_lock(tray);
  c_tell: either { send(pass, "ready"); } or { send(pass, "burnt"); };
}"#;

pub const WAITER: &str = r#"fair process (waiter_proc \in {Waiter})
variables msg = "";
{
  w_first: acquire_lock(tray);
  w_second: acquire_lock(bell); \* domain: lay the table
  w_free: release_lock(bell); release_lock(tray);
  w_hear: receive(pass, msg);
}"#;

pub fn sound() -> String {
    format!("{COOK}\n\n{WAITER}")
}

/// The waiter takes the locks in the other order.
pub fn deadlocking() -> String {
    let crossed = edit(WAITER, "w_first: acquire_lock(tray)", "w_first: acquire_lock(bell)");
    format!("{COOK}\n\n{}", edit(&crossed, "w_second: acquire_lock(bell)", "w_second: acquire_lock(tray)"))
}

/// A stage whose model has asked its question and made its plan, and then gives these replies.
pub fn planned(replies: &[&str]) -> Stage {
    Stage::new(&[&[QUESTIONS, &plan(ir())], replies].concat())
}
