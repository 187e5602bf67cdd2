//! `ravel proof check`, with the z3 that `./dev` installs, and with scripts that stand in for solvers and for tlapm.

#![cfg(all(feature = "proofs", unix))]

mod solvers;
mod tlapm;
mod verdicts;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder with the module `M` in `work`, and a cache of its own.
struct Stage(TempDir);

impl Stage {
    /// The body starts on line 3.
    fn new(body: &str) -> Self {
        let stage = Self(tempfile::tempdir().unwrap());
        fs::create_dir(stage.path("work")).unwrap();
        stage.module("M", body);
        stage
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn module(&self, name: &str, body: &str) {
        let text = format!("---- MODULE {name} ----\nEXTENDS Integers, TLAPS, NaturalsInduction\n{body}\n====\n");
        fs::write(self.path(&format!("work/{name}.tla")), text).unwrap();
    }

    /// A shell script, at `../NAME`. Another process makes the file, since one that a test has open cannot be run.
    fn script(&self, name: &str, version: &str, body: &str) {
        let text = format!("#!/bin/sh\nif [ \"$1\" = --version ]; then echo '{version}'; exit; fi\n{body}\n");
        fs::write(self.path("draft"), text).unwrap();
        assert!(Command::new("install").args([self.path("draft"), self.path(name)]).status().unwrap().success());
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(["proof", "check", "M.tla"]).args(words.split_whitespace()).current_dir(self.path("work"));
        command.env("XDG_CACHE_HOME", self.path("cache")).env("NO_COLOR", "1").env("STAGE", self.0.path());
        command
    }

    fn text(&self, words: &str) -> (i32, String) {
        let output = self.command(words).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn json(&self, words: &str) -> Value {
        report(self.command(words))
    }
}

/// Also sees that the exit code is the verdict's.
fn report(mut command: Command) -> Value {
    let output = command.args(["--output", "json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let code = ["holds", "violated", "error", "unknown"].iter().position(|it| report["verdict"] == *it);
    assert_eq!(output.status.code(), code.map(|code| code as i32), "{report}");
    report
}

/// Each of the `leaves` or `theorems` as its line and its status.
fn statuses(report: &Value, list: &str) -> String {
    let all = report[list].as_array().unwrap().iter();
    all.map(|it| format!("{} {}", it["line"], it["status"].as_str().unwrap())).collect::<Vec<_>>().join(", ")
}

fn reason(report: &Value) -> &str {
    report["reason"].as_str().unwrap_or_else(|| panic!("{report}"))
}

/// For what must be proved on a busy machine too.
const PATIENT: &str = "--step-timeout 300";
