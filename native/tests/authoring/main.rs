//! The commands for spec authors, and the forms for continuous integration.

#![cfg(feature = "authors")]

mod ci;
mod evaluating;
mod init;
mod lint;
mod parse;
#[path = "../support/ran.rs"]
mod ran;
mod watch;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use self::ran::Ran;

struct Folder(TempDir);

impl Ran {
    fn codes(&self) -> Vec<String> {
        self.json()["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().into()).collect()
    }
}

impl Folder {
    /// A `.tla` file gets its first and last line here, so its own first line is the second.
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let module = name.strip_suffix(".tla").map(|stem| format!("---- MODULE {stem} ----\n{text}\n===="));
        fs::write(self.path(name), module.as_deref().unwrap_or(text)).unwrap();
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(words).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, words: &[&str], input: &str) -> Ran {
        let mut child = self.command(words).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    fn run(&self, words: &str) -> Ran {
        self.feed(&words.split(' ').collect::<Vec<_>>(), "")
    }
}

/// The project's examples with this extension.
fn examples(extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    assert!(paths.len() > 10);
    paths
}

const COUNTER: &str = "EXTENDS Naturals
CONSTANT Top
VARIABLE n
Init == n = 0
Up(by) == n + by <= Top /\\ n' = n + by
Reset == n = Top /\\ n' = 0
Next == Reset \\/ \\E by \\in 1..2 : Up(by)
Typed == n \\in 0..Top
Small == n < 3";

fn counter(invariants: &str) -> Folder {
    let config = format!("CONSTANT Top = 4 INIT Init NEXT Next INVARIANTS {invariants}");
    Folder::with(&[("Counter.tla", COUNTER), ("Counter.cfg", &config)])
}
