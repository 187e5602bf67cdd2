//! The help, the flags that it lists, and the completions.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// A flag that one command has in another sense, since another tool or standard has fixed it.
const BORROWED: [(&str, &str); 2] = [("protocol run", "--model"), ("graph", "--output")];

/// Flags that name a thing of the command's own kind.
const OF_ANY_KIND: [&str; 2] = ["--out", "--solver"];

/// Their standard output is a dialogue, a protocol or a document, and not a report.
const WITHOUT_JSON: [&str; 8] =
    ["graph", "repl", "tutorial", "lsp", "mcp", "completions", "protocol connect", "protocol guide"];

#[test]
fn the_overview_fits_a_screen_and_has_every_command_under_a_job() {
    let folder = Folder::new();
    let (overview, bare, full) = (folder.run("--help"), folder.run(""), folder.run("help"));
    assert_eq!((overview.code, bare.code, &bare.stderr), (0, 2, &overview.stdout));
    // A prompt takes the last of 24 lines.
    assert!(overview.stdout.lines().count() < 24, "{}", overview.stdout);
    for text in [&overview.stdout, &full.stdout] {
        assert!(text.lines().all(|line| line.len() <= 80), "{text}");
        assert!(!text.contains("Other") && !text.contains("full build"), "{text}");
    }
    let words: BTreeSet<_> = overview.stdout.split([' ', ',', '\n']).collect();
    assert!(listed(&full.stdout).iter().all(|name| words.contains(name)));
    assert!(!overview.stdout.contains('\x1b') && folder.run("--help --color always").stdout.contains('\x1b'));
}

#[test]
fn completions_have_every_command_and_flag() {
    let script = Folder::new().run("completions elvish").stdout;
    let blocks = script.split("&'ravel;").skip(1).filter_map(|block| block.split_once("'= {"));
    let blocks: BTreeMap<_, _> = blocks.map(|(path, block)| (path.replace(';', " "), block)).collect();
    let is_leaf = |name: &&String| !blocks.keys().any(|other| other.starts_with(&format!("{name} ")));
    let aliases = ["petri", "ledger structural-view", "ledger structural-checks"];
    let leaves = blocks.keys().filter(is_leaf).filter(|name| !name.contains("help") && !aliases.contains(&&***name));
    assert_eq!(leaves.collect::<BTreeSet<_>>(), COMMANDS.iter().map(|help| &help.name).collect());
    for help in own() {
        for (flag, _) in help.flags() {
            assert!(blocks[&help.name].contains(&format!("cand {flag} ")), "{} {flag}", help.name);
        }
    }
}

#[test]
fn each_help_fits_80_columns_and_lists_exit_codes() {
    let folder = Folder::new();
    for help in own() {
        let Help { name, text } = help;
        assert_eq!(&folder.run(&format!("{name} --help")).stdout, text);
        let is_usage = |line: &str| line.starts_with("Usage: ");
        assert!(text.lines().all(|line| line.chars().count() <= 80 || is_usage(line)), "{text}");
        assert!(text.starts_with(char::is_uppercase) && !text.lines().next().unwrap().ends_with('.'), "{text}");
        let codes = help.exit_codes();
        assert!(codes.is_sorted() && codes.contains(&2) && codes.iter().all(|code| (0..=3).contains(code)), "{name}");
    }
}

#[test]
fn a_flag_takes_the_same_kind_of_value_everywhere() {
    let mut seen = BTreeMap::new();
    for help in own() {
        for (flag, value) in help.flags().filter(|(flag, _)| !BORROWED.contains(&(&help.name, flag))) {
            // A command that can read a folder of them says PATH.
            let kind = if value == "PATH" { "FILE" } else { value };
            let (first, expected) = *seen.entry(flag).or_insert((&help.name, kind));
            assert!(kind == expected || OF_ANY_KIND.contains(&flag), "{flag} of {first} and of {}", help.name);
            assert_eq!(flag.contains("timeout") || ["--wait", "--checkpoint"].contains(&flag), value == "SECONDS");
            assert!(!flag.contains("memory") || value == "SIZE", "{flag} of {}", help.name);
        }
    }
    for synonym in ["--format", "--threads", "--time-limit", "--cfg", "--colour", "--outfile"] {
        assert!(!seen.contains_key(synonym), "{synonym}");
    }
}

#[test]
fn flags_that_belong_together_come_together() {
    for help in own() {
        let (name, has_report) = (&help.name, !WITHOUT_JSON.contains(&&*help.name));
        assert!(help.has("--color"), "{name}");
        assert_eq!(help.has("--json"), has_report, "{name}");
        assert!(help.has("--output") || !has_report, "{name}");
        assert!(help.has("--timeout") || !help.has("--workers"), "{name}");
        assert!(help.has("--config") && help.has("--library") || !help.has("--constant"), "{name}");
        assert_eq!(help.has("--library"), help.text.contains("-I, --library"), "{name}");
    }
}

#[test]
fn a_bad_limit_gets_the_same_advice_everywhere() {
    let folder = Folder::new();
    for help in own() {
        for (flag, value) in help.flags() {
            let advice = match (flag, value) {
                (_, "SECONDS") => "write a number of seconds",
                (_, "SIZE") => "such as 512M or 4G",
                ("--workers", _) => "from 1 to 1024",
                ("--constant", _) => "such as N=3",
                _ => continue,
            };
            let bad = if flag == "--constant" { "N" } else { "-1" };
            let Ran { code, stdout, stderr } = folder.run(&format!("{} {flag} {bad}", help.name));
            assert!(code == 2 && stdout.is_empty() && stderr.contains(advice), "{} {flag}: {stderr}", help.name);
        }
    }
}

#[test]
fn the_reference_has_a_row_for_every_command() {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/cli.md")).unwrap();
    for Help { name, .. } in COMMANDS.iter() {
        let (first, last) = name.split_once(' ').unwrap_or((name, name));
        let is_row =
            |line: &&str| [format!("| `{first} "), format!("| `{first}`")].iter().any(|it| line.starts_with(it));
        assert!(page.lines().filter(is_row).any(|row| row.contains(last)), "{name}");
    }
}
