//! The example of each error code causes it, and its mended version does not.

#![cfg(feature = "authors")]

use std::fs;
use std::process::Command;

use ravel_codes::{Example, File, Version};

fn whole(file: &File, version: Version) -> String {
    let text: String = version.of(&file.lines).flat_map(|line| [line, "\n"]).collect();
    match file.name.split_once('.') {
        Some((name, "tla")) if !file.lines.iter().any(|line| line.contains("MODULE")) => {
            let extends = if text.starts_with("EXTENDS") { "" } else { "EXTENDS Integers, Sequences, TLC\n" };
            format!("---- MODULE {name} ----\n{extends}{text}====\n")
        }
        Some((_, "pnml")) => {
            let kind = "http://www.pnml.org/version-2009/grammar/ptnet";
            format!(r#"<pnml><net id="net" type="{kind}"><page id="page">{text}</page></net></pnml>"#)
        }
        _ => text,
    }
}

/// The exit code, and all that was written.
fn run(example: &Example, version: Version) -> (i32, String) {
    let (folder, first) = (tempfile::tempdir().unwrap(), &example.files[0]);
    let has = |words| first.lines.iter().any(|line| line.contains(words));
    let configs = [("algorithm", "SPECIFICATION Spec"), ("Init ==", "INIT Init NEXT Next")];
    fs::write(folder.path().join("Example.cfg"), configs.into_iter().find(|it| has(it.0)).map_or("", |it| it.1))
        .unwrap();
    example.files.iter().for_each(|file| fs::write(folder.path().join(file.name), whole(file, version)).unwrap());
    let words = version.of(&example.commands).next().map_or(format!("check {}", first.name), String::from);
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    let output = command.args(words.split(' ')).current_dir(&folder).env("NO_COLOR", "1").output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn each_example_shows_its_code_and_how_to_mend_it() {
    let entries = ravel_codes::entries();
    let runnable =
        entries.iter().filter_map(|it| Some((it.code, it.example.as_ref().filter(|it| !it.files.is_empty())?)));
    let (mut wrong, mut count) = (Vec::new(), 0);
    for (code, example) in runnable {
        let ([(_, faulty), (exit, mended)], mark) =
            ([Version::Faulty, Version::Mended].map(|it| run(example, it)), format!("[{code}]"));
        // A few definitions are no whole spec.
        let is_sound = exit < 2 || code != "incomplete-behavior" && mended.starts_with("error[incomplete-behavior]");
        if !faulty.contains(&mark) || mended.contains(&mark) || !is_sound {
            wrong.push(format!("{code}:\n{faulty}\n{mended}"));
        }
        count += 1;
    }
    assert!(wrong.is_empty() && count > 100, "{}", wrong.join("\n"));
}
