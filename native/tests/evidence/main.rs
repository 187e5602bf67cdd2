//! Verdicts as evidence: `--ledger`, and `ravel ledger refresh`.

#![cfg(feature = "agents")]

mod inputs;
#[path = "../support/ran.rs"]
mod ran;
mod recording;
mod refreshing;
mod strangers;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use self::ran::Ran;

const BASE: &str = "EXTENDS Naturals\nStep(n) == n + 1";

const COUNTER: &str = r"EXTENDS Base
CONSTANT N
ASSUME Positive == N > 0
VARIABLE x
Init == x = 0
Next == x' = IF x < N THEN Step(x) ELSE 0
Small == x <= 3
Low == x <= 1";

const BIT: &str = "VARIABLE b\nInit == b = FALSE\nNext == b' = ~b\nTyped == b \\in BOOLEAN";

/// A folder for a test, with room beside it.
struct Project {
    outside: TempDir,
    root: PathBuf,
}

impl Ran {
    #[track_caller]
    fn ends(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Ran {
        assert!(self.stdout.contains(words) || self.stderr.contains(words), "{}{}", self.stdout, self.stderr);
        self
    }
}

/// One field of each element of a list.
fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap_or("null")).collect()
}

impl Project {
    /// It has the specs `Counter`, which extends `Base`, and `Bit`. Both hold.
    fn new() -> Project {
        let outside = TempDir::new().unwrap();
        let project = Project { root: outside.path().join("project"), outside };
        project.write("Base.tla", BASE);
        project.write("Counter.tla", COUNTER);
        project.write("Counter.cfg", "INIT Init NEXT Next INVARIANT Small CONSTANT N = 3");
        project.write("Bit.tla", BIT);
        project.write("Bit.cfg", "INIT Init NEXT Next INVARIANT Typed");
        project
    }

    /// A `.tla` file gets its first and last line here.
    fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        let stem = path.file_stem().unwrap().display();
        let text = if name.ends_with(".tla") { format!("---- MODULE {stem} ----\n{text}\n====") } else { text.into() };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    fn run_with(&self, words: &str, variables: &[(&str, &str)]) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(words.split(' ')).current_dir(&self.root).env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
        command.envs(variables.iter().copied()).output().unwrap().into()
    }

    fn run(&self, words: &str) -> Ran {
        self.run_with(words, &[])
    }

    fn record(&self, words: &str) -> Ran {
        self.run(&format!("{words} --ledger L.jsonl"))
    }

    fn ledger(&self, words: &str) -> Ran {
        self.run(&format!("ledger {words} --store L.jsonl"))
    }

    /// Also sees that the ledger has no dangling citation afterwards.
    #[track_caller]
    fn refresh(&self, code: i32) -> Value {
        let refreshed = self.ledger("refresh --json").ends(code).json();
        self.ledger("check").ends(0);
        refreshed
    }

    fn conclusion(&self) -> String {
        self.ledger("aggregate --json").json()["conclusion"].as_str().unwrap().into()
    }

    fn active(&self) -> Vec<Value> {
        let entries = self.read("L.jsonl");
        let entries = entries.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        entries.filter(|entry| entry["status"] == "active" && entry["type"] != "audit").collect()
    }

    /// The one active entry whose text has these words.
    #[track_caller]
    fn entry(&self, words: &str) -> Value {
        let mut found = self.active();
        found.retain(|entry| entry["text"].as_str().unwrap().contains(words));
        assert_eq!(found.len(), 1, "{words} in {}", self.read("L.jsonl"));
        found.remove(0)
    }

    #[track_caller]
    fn id(&self, words: &str) -> String {
        self.entry(words)["id"].as_str().unwrap().into()
    }

    /// The texts of what that entry cites.
    #[track_caller]
    fn cited(&self, words: &str) -> Vec<String> {
        let citations = self.entry(words)["citations"].as_array().unwrap().clone();
        let cited = self.active().into_iter().filter(|entry| citations.contains(&entry["id"]));
        cited.map(|entry| entry["text"].as_str().unwrap().into()).collect()
    }
}
