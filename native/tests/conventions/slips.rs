//! What a new user types by mistake, and what they are told.

use super::*;

#[test]
fn a_slip_gets_a_hint_at_what_was_meant() {
    let folder = Folder::new();
    for (words, hint) in [
        ("chek A.tla", "did you mean `ravel check`?"),
        ("A.tla", "did you mean `ravel check A.tla`?"),
        ("verify A.tla", "did you mean `ravel check`?"),
        ("retract", "did you mean `ravel ledger retract`?"),
        ("version", "did you mean `ravel --version`?"),
        ("help lnt", "has no command `lnt`"),
        ("proof A.tla", "did you mean `ravel proof check A.tla`?"),
        ("protocol verfy", "did you mean `ravel protocol verify`?"),
        ("docs", "needs the npm package"),
        ("check", "write `ravel check <FILE>`"),
        ("check A.tla --worker 2", "did you mean `--workers`?"),
        ("check A.tla -workers 2", "did you mean `--workers`?"),
        ("check A.tla -deadlock", "which `ravel tlc` takes"),
        ("check A.tla --invariant I", "it is a flag of `induct`"),
        ("check A.tla A.cfg", "write `--config A.cfg`"),
        ("check A.tla --output a.json", "`> a.json` saves the report"),
        ("certify A.tla -o a.cert", "did you mean `--out`?"),
        ("--workers 2 check A.tla", "after the name of the command"),
        ("--color never tlc A", "has to be the first argument"),
        ("ledger show l.jsonl", "--store <FILE>"),
        ("check A.cfg", "that is a configuration"),
        ("check a.cert", "`ravel cert-check` reads"),
        ("check .", "that is a folder"),
        ("check -", "not standard input"),
        ("lint a.pnml", "`ravel check` reads nets and designs"),
        ("codegen a.aag", "`ravel check` reads nets and designs"),
        ("eval 1 + 1", "in quotes"),
        ("eval 1 A.cfg", "that is a configuration"),
        ("proof check a.txt", "ends in .tla"),
    ] {
        let Ran { code, stdout, stderr } = folder.run(words);
        assert_eq!((code, &*stdout), (2, ""), "{words}");
        assert!(stderr.starts_with("error[usage]: ") && stderr.contains(hint), "{words}: {stderr}");
    }
}

#[test]
fn a_mistyped_word_stays_text() {
    let Ran { code, stderr, .. } = Folder::new().run("check A.tla --color always --a\x1b[2J\x07");
    assert!(code == 2 && !stderr.contains("\x1b[2J") && !stderr.contains('\x07'), "{stderr:?}");
}

#[test]
fn a_command_that_judges_nothing_fails_on_standard_error() {
    let folder = Folder::with(&["DieHard.tla", "DieHard.cfg"]);
    for words in ["init DieHard", "codegen Nowhere", "protocol scaffold", "doctor --model x", "ledger show --store x"] {
        let Ran { code, stdout, stderr } = folder.run(words);
        assert!(code == 2 && stdout.is_empty() && !stderr.contains("no verdict"), "{words}: {stdout}{stderr}");
    }
}
