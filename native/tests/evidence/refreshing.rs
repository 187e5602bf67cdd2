//! What a refresh withdraws, runs and leaves alone.

use super::*;

const FASTER: &str = "EXTENDS Naturals\nStep(n) == n + 2";

fn recorded() -> Project {
    let project = Project::new();
    project.record("check Counter.tla").ends(0);
    project.record("check Bit.tla").ends(0);
    project
}

#[test]
fn only_what_rests_on_a_changed_input_is_withdrawn() {
    let project = recorded();
    let (counter, bit) = (project.id("check Counter.tla"), project.id("check Bit.tla"));
    project.ledger(&format!("add --type claim --text Ship --cite {counter}")).ends(0);
    let (claim, before) = (project.id("Ship"), project.read("L.jsonl"));
    // Saving a file as it was changes nothing.
    project.write("Base.tla", BASE);
    assert_eq!(project.refresh(0)["current"], 2);

    project.write("Base.tla", FASTER);
    let dry = project.ledger("refresh --dry-run --json").ends(0).json();
    project.ledger("refresh --dry-run").says("Base.tla has changed").says("would run 1 job; 1 verdict up to date");
    assert_eq!(project.read("L.jsonl"), before);

    let refreshed = project.refresh(1);
    assert_eq!(column(&refreshed["changed"], "change"), ["Base.tla has changed"]);
    assert_eq!(column(&refreshed["withdrawn"], "entry"), [&counter, &claim]);
    assert_eq!(refreshed["withdrawn"], dry["withdrawn"]);
    assert_eq!(column(&refreshed["runs"], "verdict"), ["violated"]);
    assert_eq!(column(&refreshed["runs"], "replaces"), [&counter]);
    assert_eq!(project.id("check Bit.tla"), bit);
    assert_eq!(project.conclusion(), "changed");

    project.write("Base.tla", BASE);
    assert_eq!(column(&project.refresh(0)["runs"], "verdict"), ["holds"]);
    assert_eq!(project.conclusion(), "maintained");
}

#[test]
fn any_edits_withdraw_exactly_the_verdicts_that_read_those_files() {
    let project = Project::new();
    let mut random = fastrand::Rng::with_seed(12);
    let uses: Vec<Vec<usize>> = (0..5).map(|_| (0..4).filter(|_| random.bool()).collect()).collect();
    (0..4).for_each(|part| project.write(&format!("P{part}.tla"), ""));
    for (spec, parts) in uses.iter().enumerate() {
        let parts: String = parts.iter().map(|part| format!(", P{part}")).collect();
        project.write(&format!("S{spec}.tla"), &format!("EXTENDS Bit{parts}"));
        project.record(&format!("check S{spec}.tla --config Bit.cfg")).ends(0);
    }
    for round in 0..6 {
        let edited: Vec<usize> = (0..4).filter(|_| random.u8(..3) == 0).collect();
        edited.iter().for_each(|part| project.write(&format!("P{part}.tla"), &format!("\\* {round}")));
        let stale = (0..5).filter(|&spec| uses[spec].iter().any(|part| edited.contains(part)));
        let expected: Vec<_> = stale.map(|spec| format!("check S{spec}.tla --config Bit.cfg")).collect();
        let refreshed = project.refresh(0);
        let mut jobs = column(&refreshed["runs"], "job");
        jobs.sort_unstable();
        assert_eq!(jobs, expected);
        assert_eq!(column(&refreshed["withdrawn"], "entry").len(), expected.len());
    }
}

#[test]
fn a_deleted_input_leaves_the_question_open_until_it_is_back() {
    let project = recorded();
    fs::remove_file(project.root.join("Base.tla")).unwrap();
    let refreshed = project.refresh(2);
    assert_eq!(column(&refreshed["changed"], "change"), ["Base.tla is gone"]);
    assert_eq!(project.conclusion(), "indeterminate");
    assert_eq!(column(&project.refresh(0)["runs"], "job"), [""; 0]);
    project.write("Base.tla", BASE);
    assert_eq!(column(&project.refresh(0)["changed"], "change"), ["Base.tla now exists"]);
    assert_eq!(project.conclusion(), "maintained");
}

#[test]
fn a_retracted_assumption_keeps_its_verdicts_out_until_that_is_undone() {
    let project = recorded();
    let assumption = project.id("ASSUME Positive");
    project.ledger(&format!("retract --entry {assumption} --author operator --reason measured")).ends(0);
    project.write("Counter.tla", &format!("\\* A comment moves the assumption.\n{COUNTER}"));
    assert_eq!(column(&project.refresh(0)["runs"], "job"), [""; 0]);
    let refusal = format!("rests on {assumption}, which operator has retracted (measured)");
    project.record("check Counter.tla").ends(0).says(&refusal);
    assert_eq!(project.ledger("aggregate --json").json()["total"], 1);

    project.ledger(&format!("undo --entry {assumption}")).ends(0);
    assert_eq!(column(&project.refresh(0)["runs"], "job"), ["check Counter.tla"]);
    assert_eq!(project.ledger("aggregate --json").json()["total"], 2);
}

#[test]
fn a_rerun_that_comes_to_rest_on_a_retracted_entry_is_not_recorded() {
    let project = recorded();
    project.record("check Counter.tla --constant N=2").ends(0);
    project.ledger(&format!("retract --entry {}", project.id("CONSTANT N = 2"))).ends(0);
    project.write("Counter.cfg", "INIT Init NEXT Next INVARIANT Small CONSTANT N = 2");
    project.ledger("refresh").ends(3).says("not recorded: it rests on");
    assert_eq!(project.conclusion(), "indeterminate");

    // The question is not lost: an edit answers it.
    project.write("Counter.cfg", "INIT Init NEXT Next INVARIANT Small CONSTANT N = 9");
    assert_eq!(column(&project.refresh(1)["runs"], "verdict"), ["violated"]);
    assert_eq!(project.conclusion(), "changed");
}

#[test]
fn a_pending_entry_that_an_undo_brings_back_is_settled_by_the_next_refresh() {
    let project = recorded();
    project.write("Base.tla", "EXTENDS Naturals\nStep(n) == 1 + n");
    project.refresh(0);
    project.ledger("undo").ends(0);
    assert_eq!(project.conclusion(), "indeterminate");
    assert_eq!(column(&project.refresh(0)["runs"], "verdict"), ["holds"]);
    assert_eq!(project.conclusion(), "maintained");
    assert_eq!(column(&project.refresh(0)["runs"], "job"), [""; 0]);
}

#[test]
fn a_retracted_verdict_is_not_revived_by_changing_a_file_and_changing_it_back() {
    let project = recorded();
    let verdict = project.id("check Counter.tla");
    project.ledger(&format!("retract --entry {verdict}")).ends(0);
    for text in [FASTER, BASE] {
        project.write("Base.tla", text);
        assert_eq!(column(&project.refresh(0)["runs"], "job"), [""; 0]);
    }
    project.record("check Counter.tla").ends(0).says(&format!("it is the same as {verdict}"));
}

#[test]
fn a_moved_checkout_refreshes_from_any_folder() {
    let mut project = Project::new();
    project.write("notes/readme", "");
    project.write("lib/Base.tla", BASE);
    fs::remove_file(project.root.join("Base.tla")).unwrap();
    let whole = |name| project.root.join(name).display().to_string();
    project.run(&format!("check {} --library {} --ledger notes/L.jsonl", whole("Counter.tla"), whole("lib"))).ends(0);
    assert!(!project.read("notes/L.jsonl").contains("project"));

    let moved = project.outside.path().join("moved");
    fs::rename(&project.root, &moved).unwrap();
    project.root = moved.join("lib");
    let refresh = "ledger refresh --store ../notes/L.jsonl --json";
    assert_eq!(project.run(refresh).ends(0).json()["current"], 1);
    project.write("Base.tla", FASTER);
    assert_eq!(column(&project.run(refresh).ends(1).json()["changed"], "change"), ["../lib/Base.tla has changed"]);
}

#[test]
fn a_refresh_renews_a_certificate() {
    let project = Project::new();
    project.record("certify Counter.tla --out Counter.cert").ends(0);
    project.record("prove Counter.tla --out Proof.cert").ends(0);
    project.write("Base.tla", "EXTENDS Naturals\nStep(n) == 1 + n");
    project.run("cert-check Counter.cert --against Counter.tla").ends(1);
    assert_eq!(column(&project.refresh(0)["runs"], "verdict"), ["holds", "holds"]);
    project.run("cert-check Counter.cert --against Counter.tla").ends(0);
    project.run("cert-check Proof.cert --against Counter.tla").ends(0);
}

#[test]
fn a_ledger_of_format_1_refreshes() {
    let project = Project::new();
    project.write("L.jsonl", include_str!("format-1.jsonl"));
    let refreshed = project.refresh(0);
    // Its version of Ravel is no release.
    assert_eq!(column(&refreshed["changed"], "entry"), ["e1"]);
    assert_eq!(column(&refreshed["runs"], "job"), ["check Counter.tla"]);
    assert_eq!(project.id("ASSUME Positive"), "e6");
}
