//! Input past the limits of `docs/limits.md`, where no test of the feature itself goes that far.

#![cfg(all(feature = "agents", feature = "authors", feature = "proofs"))]

mod authoring;
mod explanations;
mod guards;
mod hardware;
mod input;
mod page;
mod proofs;
mod search;

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const STEPS: &str = "INIT Init NEXT Next";
const SAFE: &str = "INIT Init NEXT Next INVARIANT Ok";
const LIVE: &str = "INIT Init NEXT Next PROPERTY P";

/// A refusal that does not come would end at this time limit, with another reason.
const BOUNDED: &str = "--workers 1 --timeout 300";

struct Folder(TempDir);

impl Folder {
    fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// With the module `T`, whose body starts on line 3.
    fn with(body: &str, config: &str) -> Folder {
        let (folder, extends) = (Folder::empty(), "EXTENDS Integers, Sequences, FiniteSets, TLC");
        let extends = if body.starts_with("EXTENDS") { "" } else { extends };
        folder.write("T.tla", &format!("---- MODULE T ----\n{extends}\n{body}\n====\n"));
        folder.write("T.cfg", config);
        folder
    }

    /// With the one variable `x`. The definitions start on line 4.
    fn machine(definitions: &str, start: &str, next: &str, config: &str) -> Folder {
        Folder::with(&format!("VARIABLE x\n{definitions}\nInit == x = {start}\nNext == {next}"), config)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// A file of zeros, which takes no room on the disk.
    fn sparse(&self, name: &str, bytes: u64) {
        File::create(self.0.path().join(name)).unwrap().set_len(bytes).unwrap();
    }

    /// Standard output and standard error.
    #[track_caller]
    fn run(&self, code: i32, line: &str) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(shell_words::split(line).unwrap()).current_dir(&self.0);
        let output = command.env("NO_COLOR", "1").env("XDG_CACHE_HOME", self.0.path()).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "ravel {line:.200}\n{:.2000}{:.2000}", texts[0], texts[1]);
        texts
    }

    #[track_caller]
    fn says(&self, code: i32, line: &str, parts: &[&str]) {
        let text = self.run(code, line).concat().split_whitespace().collect::<Vec<_>>().join(" ");
        parts.iter().for_each(|part| assert!(text.contains(part), "ravel {line:.200}: no {part:?} in\n{text:.2000}"));
    }

    #[track_caller]
    fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.run(code, &format!("{line} --output json"))[0]).unwrap()
    }

    /// The report of a command on `T`, which gives up for this reason.
    #[track_caller]
    fn unknown(&self, command: &str, words: &str) -> Value {
        let report = self.json(3, &format!("{command} T.tla {BOUNDED}"));
        assert!(text(&report["reason"]).contains(words), "{}", report["reason"]);
        report
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// `form` for each number from 1, which stands for `#`, while `%` stands for the one before.
fn repeated(count: usize, form: &str, gap: &str) -> String {
    let one = |at: usize| form.replace('#', &at.to_string()).replace('%', &(at - 1).to_string());
    (1..=count).map(one).collect::<Vec<_>>().join(gap)
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}
