//! What `--ledger` writes, and when it writes nothing.

use ravel_report::command_line::{Invocation, Surroundings, parse_for_npm};

use super::*;

#[test]
fn a_verdict_cites_its_files_assumptions_and_scope() {
    let project = Project::new();
    project.record("check Counter.tla").ends(0).says("recorded as e");
    let cited = project.cited("check Counter.tla: holds: Small, no deadlock; for N = 3");
    let expected = [
        "Ravel ",
        "Base.tla, with SHA-256",
        "Counter.cfg, with SHA-256",
        "Counter.tla, with SHA-256",
        "there is no Naturals.tla",
        "Counter.tla: ASSUME Positive == N > 0",
        "Counter.tla: CONSTANT N = 3",
    ];
    assert_eq!(cited.len(), expected.len(), "{cited:?}");
    assert!(cited.iter().zip(expected).all(|(text, start)| text.starts_with(start)), "{cited:?}");
    // As `sha256sum` gives it.
    let content = &project.entry("Base.tla, with")["meta"]["ravel"]["input"]["file"]["content"]["read"];
    assert_eq!(content["sha256"], "a5f0374a29fa2c2dabf7abb6e90e001cf02d36abfdc8412f30b2f757cd10b266");
}

#[test]
fn the_report_and_the_exit_code_are_as_without_a_ledger() {
    let project = Project::new();
    for (words, code) in [("check Counter.tla", 0), ("check Counter.tla --constant N=5", 1), ("check Nope.tla", 2)] {
        let words = format!("{words} --output json");
        let reports = [project.run(&words), project.record(&words)].map(|ran| {
            let mut report = ran.ends(code).json();
            report["stats"]["seconds"].take();
            report
        });
        assert_eq!(reports[0], reports[1]);
    }
}

#[test]
fn verdicts_share_their_inputs_and_a_repeat_adds_nothing() {
    let project = Project::new();
    project.record("check Counter.tla").ends(0);
    project.record("prove Counter.tla").ends(0);
    assert_eq!(project.entry("check Counter.tla")["citations"], project.entry("prove Counter.tla")["citations"]);
    let before = project.read("L.jsonl");
    let whole = project.root.join("Counter.tla");
    for words in
        ["check Counter --workers 1", "check ./Counter.tla --timeout 600", &format!("check {}", whole.display())]
    {
        project.record(words).ends(0).says("already recorded");
    }
    assert_eq!(project.read("L.jsonl"), before);
}

#[test]
fn a_new_verdict_supersedes_the_old_one_on_the_same_question() {
    let project = Project::new();
    project.record("check Counter.tla").ends(0);
    let old = project.id("check Counter.tla");
    project.write("Base.tla", "EXTENDS Naturals\nStep(n) == n + 2");
    project.record("check Counter.tla").ends(1).says(&format!("supersedes {old}"));
    assert_eq!(project.entry("check Counter.tla")["meta"]["verdict"], "overturn");
    assert_eq!(column(&project.refresh(0)["runs"], "job"), [""; 0]);
}

#[test]
fn the_aggregate_counts_recorded_verdicts() {
    let project = Project::new();
    project.record("check Bit.tla").ends(0);
    project.write("Cut.cfg", "INIT Init NEXT Next INVARIANT Small CONSTANT N = 9 CONSTRAINT Low");
    project.record("check Counter.tla --config Cut.cfg").ends(0);
    assert!(project.cited("--config Cut.cfg").iter().any(|text| text.contains("CONSTRAINT Low")));
    let aggregate = project.ledger("aggregate --json").ends(0).json();
    assert_eq!(column(&aggregate["records"], "class"), ["maintain", "conditional"]);
    project.record("check Counter.tla --max-states 1").ends(3);
    assert_eq!(project.conclusion(), "indeterminate");
    project.record("check Counter.tla").ends(0);
    assert_eq!(project.conclusion(), "maintained");
    project.record("check Counter.tla --constant N=5").ends(1);
    assert_eq!(project.conclusion(), "changed");
}

#[test]
fn no_answer_displaces_a_verdict_on_the_same_inputs_and_a_slip_leaves_nothing() {
    let project = Project::new();
    project.record("check Counter.tla").ends(0);
    let before = project.read("L.jsonl");
    project.record("check Counter.tla --max-states 1").ends(3).says("has a verdict for the same inputs");
    project.record("check Countr.tla").ends(2).says("an error is no verdict");
    assert_eq!(project.read("L.jsonl"), before);
}

#[test]
fn a_ledger_that_cannot_take_the_verdict_is_reported_before_the_run() {
    let project = Project::new();
    project.write("Loud.tla", "EXTENDS TLC\nASSUME PrintT(\"it ran\")");
    project.write("Loud.cfg", "");
    project.run("check Loud.tla").says("it ran");
    project.write("Bad.jsonl", "not JSON\n{}\n");
    project.write("Locked.jsonl", "");
    let mut permissions = fs::metadata(project.root.join("Locked.jsonl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.root.join("Locked.jsonl"), permissions).unwrap();
    for (words, code) in [
        ("check Loud.tla --ledger Bit.cfg/L.jsonl", "unwritable-file"),
        ("check Loud.tla --ledger Locked.jsonl", "unwritable-file"),
        ("check Loud.tla --ledger Bad.jsonl", "bad-ledger"),
        ("check Loud.tla --ledger L.jsonl --dump-trace ./L.jsonl", "usage"),
        ("certify Loud.tla --ledger L.jsonl --out L.jsonl", "usage"),
    ] {
        let ran = project.run(&format!("{words} --output json")).ends(2);
        assert_eq!(column(&ran.json()["diagnostics"], "code"), [code], "{words}");
        assert!(!ran.stderr.contains("it ran"));
    }
}

#[test]
fn modes_with_no_verdict_to_cite_are_refused_by_name() {
    let project = Project::new();
    project.record("check Bit.tla --watch").ends(2).says("`--watch`");
    project.record("check Bit.tla --hosts hosts.txt --process 0").ends(2).says("`--hosts`");
    project.record("simulate Bit.tla").ends(2).says("--ledger");
    project.record("guard Bit.tla").ends(2).says("`--ledger` needs `--trace`");
    project.run("guard Bit.tla --ledger L.jsonl -- server").ends(2).says("`--ledger` needs `--trace`");
    project.record("guard Bit.tla --trace -").ends(2).says("`--trace -`");
    project.record("guard Bit.tla --trace .").ends(2).says("cannot be its ledger");
    assert!(!project.root.join("L.jsonl").exists());
}

#[test]
fn the_npm_command_says_that_it_keeps_no_ledger() {
    for words in ["check A.tla", "prove A.tla", "prove a.aag", "certify A.tla --out A.cert"] {
        let words: Vec<_> = words.split(' ').chain(["--ledger", "L.jsonl"]).map(Into::into).collect();
        let Invocation::Reply(exit) = parse_for_npm(&words, &Surroundings::default()) else {
            panic!("{words:?} was accepted")
        };
        assert_eq!(exit.code, 2);
        assert!(exit.stderr.contains("`--ledger` needs the native ravel binary"));
    }
}

#[test]
fn a_resumed_run_cites_what_the_first_part_read() {
    let project = Project::new();
    let next = "Next == x' = IF x = 0 THEN JsonDeserialize(\"first\" \\o ToString(x) \\o \".json\") ELSE x + 1";
    project.write(
        "Long.tla",
        &format!("EXTENDS Naturals, Sequences, Json, TLC\nVARIABLE x\nInit == x = 0\n{next}\nFew == x < 50"),
    );
    project.write("Long.cfg", "INIT Init NEXT Next CONSTRAINT Few");
    project.write("first0.json", "1");
    project.run("check Long.tla --workdir work --max-states 10 --checkpoint 0.000001").ends(3);
    let report = project.record("check Long.tla --workdir work --resume --output json").ends(0).json();
    assert!(report["storage"]["resumed"].as_u64() > Some(1), "{report}");
    assert!(project.cited("check Long.tla").iter().any(|text| text.starts_with("first0.json")));
}
