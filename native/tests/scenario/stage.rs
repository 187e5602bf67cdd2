//! A scenario in a temporary folder, whose model is a shell script.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// It keeps each prompt, runs `before-N.sh` before its Nth reply, and replies with `STAGE-AGENT.json`, `STAGE.json`, or
/// else two entries.
const MODEL: &str = r#"
prompt=$(cat)
n=$(( $(ls prompts | wc -l) + 1 ))
printf '%s' "$prompt" > prompts/$n
[ -f before-$n.sh ] && . ./before-$n.sh
you=$(printf '%s\n' "$prompt" | grep -A1 '^## You$')
stage=$(echo "$you" | sed -n 's/.*"stage":"\([^"]*\)".*/\1/p')
agent=$(echo "$you" | sed -n 's/.*"agent":"\([^"]*\)".*/\1/p')
for reply in reply-$n.json $stage-$agent.json $stage.json; do [ -f $reply ] && exec cat $reply; done
echo "{\"entries\": [{\"type\": \"claim\", \"text\": \"$agent says\"}, {\"type\": \"question\", \"text\": \"$agent asks\"}]}"
"#;

const ORGAN: &str = "\n[organs.script]\nadapter = \"command\"\ncommand = \"sh model.sh\"\n";

/// After the task e1, the lenses e2 and e3, the input e4 and the skill e5, it writes e6 to e9, and then e10 to e13.
pub const PANEL: &str = r#"
[stages.analysis]
organ = "script"
outputs = ["claim", "question"]
actors = { mode = "per_agent" }

[stages.verify]
organ = "script"
inputs = ["entry_type:claim"]
outputs = ["observation"]
actors = { mode = "per_input" }
"#;

pub struct Stage(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

impl Stage {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn new(flow: &str) -> Self {
        let stage = Self::empty();
        stage.write("task.md", "Is the bridge safe?\n");
        let agents = r#"[{"id": "A", "doc": "a.md"}, {"id": "B", "doc": "b.md", "skills": ["count"]}]"#;
        stage.write("agents.json", agents);
        stage.write("private/a.md", "Secret of A\n");
        stage.write("private/b.md", "Secret of B\n");
        stage.write("skills/count/SKILL.md", "Count twice\n");
        stage.write("inputs/survey.md", "The bridge carries\n40 tonnes.\n");
        stage.write("model.sh", MODEL);
        fs::create_dir(stage.path("prompts")).unwrap();
        stage.flow(flow);
        stage
    }

    pub fn flow(&self, flow: &str) {
        self.write("flow.toml", format!("{flow}{ORGAN}"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("s").join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `ravel ledger ...`, beside the scenario `s`.
    pub fn ledger(&self, words: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.arg("ledger").args(words.split_whitespace()).current_dir(&self.0).env("NO_COLOR", "1");
        let output = command.env("RAVEL", env!("CARGO_BIN_EXE_ravel")).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }

    pub fn try_run(&self, flags: &str) -> Ran {
        self.ledger(&format!("run --scenario-dir s --json {flags}"))
    }

    /// A run that ends well, leaves no citation dangling, and after which another run changes nothing.
    #[track_caller]
    pub fn run(&self) -> Value {
        let ran = self.try_run("");
        let conclusion = &ran.json()["conclusion"];
        let is_rehearsal = self.read("ledger.jsonl").contains(r#""model":"mock""#);
        let code = match conclusion.as_str() {
            Some("changed") => 1,
            Some("indeterminate" | "no_evidence") if !is_rehearsal => 3,
            _ => 0,
        };
        assert_eq!(ran.code, Some(code), "{}{}", ran.stdout, ran.stderr);
        if self.read("flow.toml").contains("[stages.adjudication]") {
            assert_eq!(*conclusion, self.conclusion());
        }
        let ledger = self.read("ledger.jsonl");
        assert_eq!(self.try_run("").json()["conclusion"], ran.json()["conclusion"]);
        assert_eq!(self.read("ledger.jsonl"), ledger);
        let check = self.ledger("check --store s/ledger.jsonl --check dangling_incidence");
        assert_eq!(check.code, Some(0), "{}", check.stdout);
        ran.json()
    }

    /// What `aggregate` makes of the ledger alone.
    pub fn conclusion(&self) -> String {
        self.ledger("aggregate --store s/ledger.jsonl --json").json()["conclusion"].as_str().unwrap().into()
    }

    pub fn retract(&self, id: &str) {
        assert_eq!(self.ledger(&format!("retract --store s/ledger.jsonl --entry {id}")).code, Some(0));
    }

    pub fn asked(&self) -> usize {
        fs::read_dir(self.path("prompts")).unwrap().count()
    }

    pub fn entries(&self) -> Vec<Value> {
        let lines: Vec<Value> = self.read("ledger.jsonl").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        lines.into_iter().filter(|entry| entry["id"].as_str().unwrap().starts_with('e')).collect()
    }

    pub fn entry(&self, id: &str) -> Value {
        self.entries().into_iter().find(|entry| entry["id"] == id).unwrap()
    }

    /// Each active entry of a stage, as `ID AUTHOR: CITATIONS`.
    pub fn active(&self, stage: &str) -> Vec<String> {
        let entries = self.entries().into_iter().filter(|it| it["status"] == "active" && it["meta"]["stage"] == stage);
        let line = |it: Value| format!("{} {}: {}", it["id"], it["author"], it["citations"]);
        entries.map(|entry| line(entry).replace(['"', '[', ']'], "").replace(',', " ")).collect()
    }
}
