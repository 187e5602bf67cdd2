//! A folder with a task about a tank, and ways to answer it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const TANK: &str = r"---- MODULE Tank ----
EXTENDS Integers
CONSTANT Size
ASSUME Roomy == Size \in Nat
VARIABLE level
Init == level = 0
Next == level < Size /\ level' = level + 1
Spec == Init /\ [][Next]_level
Fits == level \in 0..Size
====
";

pub const GOAL: &str = "THEOREM Safe == Spec => []Fits";
pub const HELPER: &str = "LEMMA Step == Fits /\\ [Next]_level => Fits'\nBY Roomy DEF Fits, Next";
pub const PROOF: &str = "<1>1. Init => Fits BY Roomy DEF Init, Fits\n<1>2. QED BY <1>1, Step, PTL DEF Spec";

pub struct Stage(TempDir);

pub struct Graded {
    pub code: i32,
    pub json: Value,
}

/// The module `name`, which extends Tank.
pub fn module(name: &str, helpers: &str, goal: &str, proof: &str) -> String {
    let helpers = if helpers.is_empty() { String::new() } else { format!("{helpers}\n") };
    format!(
        "---- MODULE {name} ----\nEXTENDS Tank\nLOCAL INSTANCE TLAPS\n\\* BEGIN AGENT HELPERS\n{helpers}\\* END AGENT HELPERS\n\
         {goal}\n\\* BEGIN AGENT PROOF\n{proof}\n\\* END AGENT PROOF\n====\n"
    )
}

pub fn task(goal: &str) -> String {
    module("Goal", "", goal, "PROOF OBVIOUS")
}

pub fn answer(helpers: &str, proof: &str) -> String {
    module("Goal", helpers, GOAL, proof)
}

impl Stage {
    /// The task is `tasks/Goal.tla`.
    pub fn new() -> Self {
        let stage = Self(TempDir::new().unwrap());
        stage.write("tasks/Tank.tla", TANK).write("tasks/Goal.tla", &task(GOAL));
        stage
    }

    pub fn path(&self, name: &str) -> PathBuf {
        fs::canonicalize(self.0.path()).unwrap().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Adds to the context.
    pub fn extend_tank(&self, units: &str) -> &Self {
        self.write("tasks/Tank.tla", &TANK.replace("====", &format!("{units}\n====")))
    }

    pub fn ravel(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.arg("proof").args(arguments).current_dir(self.path("")).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Graded {
        Graded::of(self.ravel(arguments).args(["--output", "json"]).output().unwrap())
    }

    /// Hands in the folder `work`, with this text as the task's file.
    pub fn grade_with(&self, text: &str, flags: &[&str]) -> Graded {
        self.write("work/Goal.tla", text);
        self.run(&[&["grade", "tasks/Goal.tla", "work"], flags].concat())
    }

    pub fn grade(&self, text: &str) -> Graded {
        self.grade_with(text, &["--no-search", "--step-timeout", "60"])
    }

    /// For what no solver can prove, however long it has.
    pub fn grade_briefly(&self, text: &str) -> Graded {
        self.grade_with(text, &["--no-search", "--step-timeout", "0.5"])
    }
}

impl Graded {
    pub fn of(output: Output) -> Self {
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        Self { code: output.status.code().unwrap(), json }
    }

    #[track_caller]
    pub fn is(&self, verdict: &str, code: i32) -> &Self {
        assert_eq!((self.json["verdict"].as_str(), self.code), (Some(verdict), code), "{:#}", self.json);
        self
    }

    #[track_caller]
    pub fn passes(&self) -> &Self {
        self.is("pass", 0)
    }

    /// For this cause, and for no other.
    #[track_caller]
    pub fn fails(&self, gate: &str, cause: &str) -> &Self {
        let findings = self.is("fail", 1).json["findings"].as_array().unwrap();
        let is_expected = |it: &Value| it["gate"] == gate && it["cause"] == cause;
        assert!(!findings.is_empty() && findings.iter().all(is_expected), "{:#}", self.json);
        assert_eq!(self.json["gates"][gate], "fail");
        self
    }

    #[track_caller]
    pub fn says(&self, field: &str, words: &str) -> &Self {
        assert!(self.json[field].to_string().contains(words), "{:#}", self.json);
        self
    }
}
