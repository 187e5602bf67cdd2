//! A ledger may come from anywhere, so a refresh takes no permission and no program from it.

use super::*;

fn edit(project: &Project, from: &str, to: &str) {
    let text = project.read("L.jsonl");
    assert!(text.contains(from), "{text}");
    project.write("L.jsonl", &text.replace(from, to));
}

#[test]
fn a_spec_writes_and_runs_commands_only_if_the_refresh_allows_it() {
    let project = Project::new();
    let body = "EXTENDS Base, Json\nASSUME JsonSerialize(\"made.json\", <<Step(1)>>)";
    project.write("Maker.tla", body);
    project.write("Maker.cfg", "");
    project.record("check Maker.tla --allow-write --allow-exec").ends(0);
    fs::remove_file(project.root.join("made.json")).unwrap();
    project.write("Base.tla", "EXTENDS Naturals\nStep(n) == n");

    project.ledger("refresh").ends(3).says("--allow-write").says("left 1 pending");
    project.ledger("refresh --allow-write").ends(3).says("--allow-exec");
    assert!(!project.root.join("made.json").exists());
    assert_eq!(project.conclusion(), "indeterminate");

    project.ledger("refresh --allow-write --allow-exec").ends(0);
    assert!(project.root.join("made.json").exists());
    assert_eq!(project.conclusion(), "maintained");
}

#[test]
fn retracting_a_pending_entry_closes_its_question() {
    let project = Project::new();
    project.record("check Counter.tla --allow-exec").ends(0);
    project.write("Base.tla", "EXTENDS Naturals\nStep(n) == n");
    project.refresh(3);
    project.ledger(&format!("retract --entry {}", project.id("pending: Base.tla has changed"))).ends(0);
    assert_eq!(column(&project.refresh(0)["runs"], "job"), [""; 0]);
}

#[test]
fn a_stored_path_replaces_only_a_certificate_in_the_checkout() {
    for target in ["notes.txt", "../Other.cert", "New.cert"] {
        let project = Project::new();
        project.write("notes.txt", "These are my notes.");
        project.run("certify Bit.tla --out ../Other.cert").ends(0);
        project.record("certify Counter.tla --out Counter.cert").ends(0);
        edit(&project, "\"Counter.cert\"", &format!("{target:?}"));
        project.write("Base.tla", "EXTENDS Naturals\nStep(n) == n");
        let before = fs::read(project.root.join(target)).ok();
        project.ledger("refresh").ends(0).says(&format!("{target} was not written"));
        assert_eq!(fs::read(project.root.join(target)).ok(), before);
    }
}

#[test]
fn a_job_that_this_ravel_does_not_know_is_refused_and_nothing_changes() {
    for (from, to, why) in [
        (r#""command":"check""#, r#""command":"repair""#, "unknown variant `repair`"),
        (r#""command":"check""#, r#""command":"check","program":"server""#, "unknown field `program`"),
        (r#""command":"check""#, r#""command":"guard""#, "it grades no trace"),
        (r#""version":1"#, r#""version":2"#, "it has version 2"),
    ] {
        let project = Project::new();
        project.record("check Bit.tla").ends(0);
        edit(&project, from, to);
        project.write("Bit.cfg", "INIT Init NEXT Next");
        let before = project.read("L.jsonl");
        project.ledger("refresh").ends(2).says("cannot use `meta.ravel` of entry e").says(why);
        assert_eq!(project.read("L.jsonl"), before);
    }
}
