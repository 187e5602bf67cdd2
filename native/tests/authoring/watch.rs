use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use ravel_report::command_line::{Invocation, Surroundings, parse_for_npm};
use serde_json::Value;

use crate::{Folder, counter};

struct Watching {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

fn lines(stream: impl std::io::Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
    receiver
}

fn wait_for(lines: &Receiver<String>, is_wanted: impl Fn(&Value) -> bool) {
    while !is_wanted(&serde_json::from_str(&lines.recv_timeout(Duration::from_secs(120)).unwrap()).unwrap()) {}
}

impl Watching {
    fn new(folder: &Folder, spec: &str) -> Self {
        let words = ["check", spec, "--watch", "--output", "json", "--progress", "json", "--workers", "1"];
        let mut child = folder.command(&words).spawn().unwrap();
        Self { stdout: lines(child.stdout.take().unwrap()), stderr: lines(child.stderr.take().unwrap()), child }
    }

    /// A check may catch a file half written, so other reports may come first.
    fn expect(&self, verdict: &str) {
        wait_for(&self.stdout, |report| report["verdict"] == verdict);
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn a_file_that_is_written_replaced_removed_or_made_starts_a_check() {
    let folder = counter("Typed");
    let config = fs::read_to_string(folder.path("Counter.cfg")).unwrap();
    folder.write("Top.tla", "EXTENDS Counter, Later");
    folder.write("Top.cfg", &config);
    let watching = Watching::new(&folder, "Top.tla");
    watching.expect("error");
    folder.write("Later.tla", "");
    watching.expect("holds");
    folder.write("draft", &config.replace("Typed", "Small"));
    fs::rename(folder.path("draft"), folder.path("Top.cfg")).unwrap();
    watching.expect("violated");
    folder.write("Counter.tla", &crate::COUNTER.replace("n < 3", "n < 9"));
    watching.expect("holds");
    fs::remove_file(folder.path("Later.tla")).unwrap();
    watching.expect("error");
}

#[test]
fn a_save_cancels_the_check_under_way() {
    let spec = |top| format!("EXTENDS Naturals\nASSUME \\A a, b \\in 1..{top} : a + b > 0");
    let folder = Folder::with(&[("Slow.tla", &spec(1_000_000)), ("Slow.cfg", "")]);
    let watching = Watching::new(&folder, "Slow.tla");
    wait_for(&watching.stderr, |line| line["stats"].is_object());
    folder.write("Slow.tla", &spec(2));
    watching.expect("holds");
}

#[test]
fn what_cannot_be_watched_is_refused() {
    for flags in ["--resume", "--output sarif"] {
        assert_eq!(counter("Typed").run(&format!("check Counter.tla --watch {flags}")).code, 2);
    }
    let words = ["check", "A.tla", "--watch"].map(Into::into);
    let Invocation::Reply(exit) = parse_for_npm(&words, &Surroundings::default()) else {
        panic!("the npm package's command would run it");
    };
    assert!(exit.code == 2 && exit.stderr.contains("`--watch` needs the native"), "{}", exit.stdout);
}
