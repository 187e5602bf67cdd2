//! Heavy runs of the binary: on a real disk, with real signals, and over real sockets.

#![cfg(unix)]

mod checkpoints;
#[cfg(feature = "cluster")]
mod cluster;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

/// Over 600,000 states.
const LARGE: &str = "Dials.tla --constant N=59";

/// A copy of `kept`, in which the commands run.
struct Folder(tempfile::TempDir);

/// A process that ends with the test.
struct Running(Option<Child>);

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &to)
        } else {
            fs::copy(entry.path(), to).unwrap();
        }
    }
}

impl Folder {
    fn new() -> Folder {
        let folder = tempfile::tempdir().unwrap();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/heavy/kept"), folder.path());
        Folder(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn spawn(&self, command: &mut Command) -> Running {
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(Some(command.spawn().unwrap()))
    }

    fn ravel(&self, words: &str) -> Running {
        self.spawn(Command::new(env!("CARGO_BIN_EXE_ravel")).args(words.split_whitespace()))
    }

    fn start(&self, words: &str) -> Running {
        self.ravel(&format!("check {words} --output json"))
    }

    fn check(&self, words: &str) -> Value {
        self.start(words).report()
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
    }

    /// The number of the last checkpoint.
    fn saved(&self, folder: &str) -> Option<u64> {
        let number = |name: String| name.strip_prefix("checkpoint-")?.strip_suffix(".ravel")?.parse().ok();
        self.files(folder).into_iter().filter_map(number).max()
    }
}

impl Running {
    /// Tells whether the process is still running by then.
    fn until(&mut self, mut condition: impl FnMut(&Running) -> bool) -> bool {
        while self.0.as_mut().unwrap().try_wait().unwrap().is_none() {
            if condition(self) {
                return true;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        false
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(self.0.as_ref().unwrap()), signal).unwrap();
    }

    fn output(mut self) -> Output {
        self.0.take().unwrap().wait_with_output().unwrap()
    }

    fn text(self) -> String {
        String::from_utf8(self.output().stdout).unwrap()
    }

    fn report(self) -> Value {
        let output = self.output();
        let report: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"));
        let code = ["holds", "violated", "error", "unknown"].iter().position(|&verdict| report["verdict"] == verdict);
        assert_eq!(output.status.code(), code.map(|code| code as i32), "{report}");
        report
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = (child.kill(), child.wait());
        }
    }
}

#[track_caller]
fn assert_same(report: &Value, expected: &Value) {
    let plain = |report: &Value| {
        let mut report = report.clone();
        (report["stats"]["seconds"], report["storage"]) = (Value::Null, Value::Null);
        report
    };
    assert!(expected["verdict"] == "holds" || expected["verdict"] == "violated", "{expected}");
    assert_eq!(plain(report), plain(expected));
}

#[track_caller]
fn assert_ends(report: &Value, verdict: &str, words: &str) {
    let said = report["reason"].as_str().or(report["diagnostics"][0]["message"].as_str());
    assert!(report["verdict"] == verdict && said.is_some_and(|said| said.contains(words)), "{report}");
}

#[test]
fn a_search_that_outgrows_memory_makes_a_folder_and_removes_it() {
    let folder = Folder::new();
    fs::create_dir(folder.path("Dials.ravel")).unwrap();
    let (before, mut run) = (folder.files("."), folder.start(&format!("{LARGE} --memory 4M --workers 2")));
    assert!(run.until(|_| folder.saved("Dials.ravel-2").is_some()));
    let report = run.report();
    assert!(report["storage"]["disk_peak"].as_u64() > Some(4 << 20), "{report}");
    assert_same(&report, &folder.check(LARGE));
    assert_eq!(folder.files("."), before);
    assert_ends(&folder.check(&format!("{LARGE} --memory 4M --no-disk")), "unknown", "memory ran out");
}

#[test]
fn other_files_in_the_folder_are_left_alone() {
    let folder = Folder::new();
    let names = ["draft-1", "checkpoint-2.txt", "notes.ravel"];
    names.iter().for_each(|name| fs::write(folder.path(name), "mine").unwrap());
    let before = folder.files(".").len();
    assert_eq!(folder.check("Dials.tla --workdir . --checkpoint 0.000001")["verdict"], "holds");
    assert_eq!(folder.files(".").len(), before);
    assert_ends(&folder.check("Dials.tla --workdir draft-1"), "error", "cannot use the folder draft-1");
}

#[test]
fn progress_comes_as_lines_of_json() {
    let run = Folder::new();
    let output = run.start("Dials.tla --constant N=9999 --memory 4M --workers 2 --timeout 2 --progress json").output();
    let lines: Vec<Value> =
        output.stderr.split_inclusive(|&byte| byte == b'\n').map(|it| serde_json::from_slice(it).unwrap()).collect();
    for field in ["/rate", "/memory", "/disk", "/stats/queued", "/stats/distinct"] {
        assert!(
            !lines.is_empty() && lines.iter().all(|line| line.pointer(field).is_some_and(Value::is_u64)),
            "{lines:?}"
        );
    }
    assert!(run.files(".").iter().all(|name| !name.contains(".ravel")));
}
