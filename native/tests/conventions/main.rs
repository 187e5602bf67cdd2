//! Walks every command that the help names, and holds it to the conventions of docs/cli.md.

#![cfg(all(feature = "agents", feature = "authors", feature = "proofs"))]

mod answers;
mod help;
#[path = "../support/ran.rs"]
mod ran;
mod slips;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use ran::Ran;
use tempfile::TempDir;

/// They have the flags, output and exit codes of other tools.
const IMITATIONS: [&str; 4] = ["tlc", "pcal", "aiger", "btor2"];

/// Every command that is not a group of others.
static COMMANDS: LazyLock<Vec<Help>> = LazyLock::new(|| below(&Folder::new(), ""));

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// With a copy of these files of the gallery.
    fn with(files: &[&str]) -> Folder {
        let (folder, gallery) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples"));
        for file in files.iter().map(Path::new) {
            fs::copy(gallery.join(file), folder.0.path().join(file.file_name().unwrap())).unwrap();
        }
        folder
    }

    fn run(&self, words: &str) -> Ran {
        self.feed(words, b"")
    }

    /// With no variables, so that it finds no key, no solver and no agent.
    fn feed(&self, words: &str, input: &[u8]) -> Ran {
        let path = self.0.path().join(".input");
        fs::write(&path, input).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(words.split_whitespace()).current_dir(&self.0).env_clear().env("PATH", self.0.path());
        command.stdin(fs::File::open(path).unwrap()).output().unwrap().into()
    }
}

struct Help {
    /// Such as `ledger add`.
    name: String,
    text: String,
}

impl Help {
    /// Each with the name of its value, which is empty for a switch.
    fn flags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.lines().filter_map(|line| {
            let (start, rest) = line.split_at_checked(6)?;
            let is_listed = rest.starts_with("--") && (start.trim().is_empty() || start.ends_with(", "));
            let spelling = rest.split("  ").next().filter(|_| is_listed)?;
            Some(
                spelling.split_once(['<', '[']).map_or((spelling, ""), |(flag, value)| {
                    (flag.trim_end(), value.trim_matches(['=', '<', '>', ']']))
                }),
            )
        })
    }

    fn has(&self, flag: &str) -> bool {
        self.flags().any(|(name, _)| name == flag)
    }

    fn exit_codes(&self) -> Vec<i32> {
        let (_, lines) = self.text.split_once("\nExit codes:\n").expect(&self.name);
        lines.lines().map(|line| line.split_whitespace().next().unwrap().parse().expect(&self.name)).collect()
    }
}

/// The names in a help's lists of commands.
fn listed(text: &str) -> Vec<&str> {
    let names = text.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase()) && *name != "help").collect()
}

fn below(folder: &Folder, name: &str) -> Vec<Help> {
    let Ran { code, stdout: text, stderr } = folder.run(&format!("help {name}"));
    assert_eq!((code, &*stderr), (0, ""), "{name}");
    if !text.lines().any(|line| line.starts_with("Usage: ") && line.ends_with("<COMMAND>")) {
        return vec![Help { name: name.into(), text }];
    }
    listed(&text).iter().flat_map(|inner| below(folder, format!("{name} {inner}").trim())).collect()
}

/// The commands that are Ravel's own design.
fn own() -> impl Iterator<Item = &'static Help> {
    COMMANDS.iter().filter(|help| !IMITATIONS.contains(&&*help.name))
}
