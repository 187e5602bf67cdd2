//! The evidence ledger: its kernel against naive versions, its file under stress, and its commands.

#![cfg(feature = "agents")]

mod commands;
mod format;
mod structure;
mod verdicts;
mod withdrawals;
mod writers;

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use ravel_ledger::{Ledger, Stamp};

fn stamp() -> Stamp {
    Stamp { author: "auditor".into(), time: "2030-01-02T03:04:05Z".into(), reason: Some("wrong".into()) }
}

fn parse(text: &str) -> Ledger {
    Ledger::parse(text.as_bytes()).unwrap()
}

/// Node 0 is `e1`.
fn id(node: usize) -> String {
    format!("e{}", node + 1)
}

fn line(node: usize, status: &str, cited: &[usize]) -> String {
    let citations = serde_json::to_string(&cited.iter().map(|&it| id(it)).collect::<Vec<_>>()).unwrap();
    let id = id(node);
    format!(r#"{{"id":"{id}","type":"claim","status":"{status}","author":"A","text":"t","citations":{citations}}}"#)
        + "\n"
}

fn text_of(graph: &[Vec<usize>]) -> String {
    graph.iter().enumerate().map(|(node, cited)| line(node, "active", cited)).collect()
}

/// What each node cites: mostly earlier nodes, so that some graphs have cycles and some have none.
fn random_graph(rng: &mut Rng) -> Vec<Vec<usize>> {
    let (size, degree) = (rng.usize(2..14), rng.usize(1..4));
    let mut cited = |node: usize| {
        let picks = (0..rng.usize(0..=degree)).map(|_| (rng.usize(0..size), rng.u8(0..10) == 0));
        picks.filter_map(|(to, anywhere)| if anywhere { Some(to) } else { to.checked_rem(node) }).collect()
    };
    (0..size).map(&mut cited).collect()
}

/// The text without the lines of the history.
fn without_history(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.contains("ravel_history")).collect()
}

fn command(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    command.arg("ledger").args(words.split(' ')).current_dir(folder).env("NO_COLOR", "1");
    command
}

/// The exit code, standard output and standard error.
fn ravel(folder: &Path, words: &str) -> (i32, String, String) {
    let output = command(folder, words).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}
