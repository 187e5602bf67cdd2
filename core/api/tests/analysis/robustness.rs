//! A text that is being written can be in any state.

use std::fs;

use ravel_api::report::Cursor;
use ravel_api::{analyse, completions, meaning};

use crate::{ALGORITHM, CHANNEL, analysis, at_cursor, host, module, request};

const PIECES: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<<",
    "!",
    ".",
    ",",
    ":",
    ";",
    "==",
    "\"",
    "(*",
    "*)",
    "\\*",
    "\n",
    " ",
    "é",
    "😀",
    "∈",
    "@",
    "'",
    "LET ",
    " IN ",
    "\\E ",
    "INSTANCE ",
    "LAMBDA ",
    "RECURSIVE ",
    "----",
    "====",
    "end ",
    "with ",
    "process ",
];

const TANGLE: &str = "EXTENDS Sequences
CONSTANT Data \\* é
VARIABLE wire
C(k) == INSTANCE Channel WITH Data <- {k}
RECURSIVE R(_)
R(n) ≜ LET f[i ∈ n] == @ IN l(n):: C(n)!Send([f EXCEPT ![1].a = @])
THEOREM T == ASSUME NEW p PROVE R(p)!l(p)!1 BY DEF R";

fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let mut text = text.to_string();
    for _ in 0..random.usize(1..4) {
        let at = text.floor_char_boundary(random.usize(..=text.len()));
        match random.u8(..5) {
            0 => text.truncate(at),
            1 | 2 => text.replace_range(at..text.ceil_char_boundary(at + random.usize(..20)), ""),
            _ => text.insert_str(at, PIECES[random.usize(..PIECES.len())]),
        }
    }
    text
}

/// Asks at one in `stride` of the positions, those just outside the text included. Gives the number of answers.
fn ask(path: &str, text: &str, stride: usize, random: &mut fastrand::Rng) -> usize {
    let (request, host) = (request(path), host(&[(path, text), ("Channel.tla", CHANNEL)]));
    analyse(&request, host.clone());
    let lines = [""].into_iter().chain(text.split('\n')).chain([""]).zip(0..);
    let cursors = lines.flat_map(|(text, line)| (0..text.chars().count() as u32 + 3).map(move |column| (line, column)));
    let mut answers = 0;
    for (line, column) in cursors.skip(random.usize(..stride)).step_by(stride) {
        let cursor = Cursor { file: path.into(), line, column };
        completions(&request, &cursor, host.clone());
        if let Some(found) = meaning(&request, &cursor, host.clone()) {
            assert!(found.name.line == line && found.name.column <= column, "{cursor:?} in {text}");
            answers += 1;
        }
    }
    answers
}

#[test]
fn every_position_of_a_damaged_spec() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in [ALGORITHM, &module("T", TANGLE)] {
        let answers: usize = (0..2).map(|_| ask("T.tla", &damage(text, &mut random), 1, &mut random)).sum();
        assert!(answers > 100);
        (0..300).for_each(|_| _ = ask("T.tla", &damage(text, &mut random), 200, &mut random));
    }
}

// Limit: Names listed for a module, or offered as completions
// Limit: A line whose names can be jumped to
// Limit: Constants, and formulas, in a proposed configuration
#[test]
fn one_line_with_very_many_names() {
    let names: Vec<_> = (0..20_000).map(|number| format!("c{number}")).collect();
    let found = analysis(&[("T.tla", &module("T", &format!("CONSTANTS {}", names.join(", "))))]);
    assert_eq!((found.symbols.len(), found.proposal.unwrap().constants.len()), (5000, 500));
    assert!(found.symbols.iter().all(|symbol| symbol.location.is_none()));
}

// Limit: Names listed for a module, or offered as completions
// Limit: Constants, and formulas, in a proposed configuration
#[test]
fn very_many_definitions() {
    let with = |count, rest: &str| {
        let invariants: String = (0..count).map(|number| format!("Inv{number} == x # {number}\n")).collect();
        module("T", &format!("VARIABLE x\n{invariants}{rest}"))
    };
    let proposal = analysis(&[("T.tla", &with(501, ""))]).proposal.unwrap();
    assert_eq!(proposal.rest.matches("INVARIANT Inv").count(), 500);
    let (request, cursor, host) = at_cursor(&[("T.tla", &with(6000, "A == ¦"))]);
    let offered = completions(&request, &cursor, host);
    // The keywords come on top of the names.
    let is_own = |name: &str| name.starts_with("Inv") || ["x", "A"].contains(&name);
    assert_eq!(offered.iter().filter(|symbol| is_own(&symbol.name)).count(), 5000);
}

// Limit: A line whose names can be jumped to
#[test]
fn a_name_has_a_place_on_a_line_of_4000_bytes() {
    for (bytes, has_place) in [(4000, true), (4001, false)] {
        let found = analysis(&[("T.tla", &module("T", &format!("{:bytes$}", "CONSTANT c")))]);
        assert_eq!(found.symbols[0].location.is_some(), has_place);
    }
}

#[test]
fn damaged_examples() {
    let mut random = fastrand::Rng::with_seed(2);
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut answers = 0;
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "tla")) {
        let (name, text) = (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(path).unwrap());
        for _ in 0..8 {
            answers += ask(name, &damage(&text, &mut random), text.len() / 8 + 1, &mut random);
        }
    }
    assert!(answers > 20);
}
