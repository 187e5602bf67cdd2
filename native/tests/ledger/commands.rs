use std::fs;

use serde_json::{Value, json};

use crate::{line, ravel};

#[test]
fn an_investigation_from_start_to_end() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| ravel(folder.path(), &format!("{words} --store l"));
    let says = |words: &str, code: i32, expected: &str| {
        let (exit, stdout, stderr) = run(words);
        assert!(exit == code && stdout.contains(expected), "{words}: {exit}\n{stdout}{stderr}");
    };
    says("add --type corpus_chunk --text source", 0, "e1\n");
    says("add --text claim", 0, "e2\n");
    says("add --text objection --cite e1,e2 --refutes e2 --meta severity=high", 0, "e3\n");
    says("add --text ruling --cite e3 --verdict overturn --json", 0, r#""ids":["e4"]}"#);
    says("aggregate", 1, "changed: overturned by e4");
    says("structural-checks", 1, "e3 refutes e2");
    says("check --check dangling --check hg_acyclicity", 0, "findings: 0");
    says("show --entry e1", 0, "changed; without it, no evidence");
    says("structural-view --out view.json", 0, "e1     reaches e3, e4");
    assert_eq!(fs::read_to_string(folder.path().join("view.json")).unwrap(), run("view --json").1);

    says("retract --entry e1 --author auditor --reason stale", 0, "retracted e1 -> closure 2 entries");
    says("aggregate --json", 3, r#""conclusion":"no_evidence""#);
    says("check", 0, "findings: 0");
    says("show --entry e4", 0, "auditor retracted e1: stale");
    says("undo --entry e1", 0, "restored: e1, e3, e4");
    says("show --history", 0, "retracted e1 (undone): stale");
    says("supersede --entry e2 --with e3", 0, "superseded e2 with e3 -> closure 0 entries");
    says("check --check dangling", 0, "findings: 0");

    let shown: Value = serde_json::from_str(&run("show --active-only --json").1).unwrap();
    assert_eq!((&shown["entries"][1]["id"], &shown["entries"][1]["citations"]), (&json!("e3"), &json!(["e1"])));
    let time = shown["history"][0]["time"].as_str().unwrap();
    assert_eq!(time.replace(|c: char| c.is_ascii_digit(), "0"), "0000-00-00T00:00:00Z");
}

#[test]
fn a_mistake_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad) = (line(0, "active", &[]), line(0, "active", &[]) + "oops\n");
    let batch = "{\"text\":\"a\"}\n{\"text\":\"b\",\"citations\":[\"e9\"]}";
    let files = [("l", &*good), ("bad", &bad), ("batch", batch)];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let cases = [
        ("retract --store l --entry e9", "no entry `e9`"),
        ("retract --store absent --entry e1", "file-not-found"),
        ("aggregate --store absent", "file-not-found"),
        ("supersede --store l --entry e1 --with e1", "itself"),
        ("undo --store l", "nothing to undo"),
        ("add --store l --text t --refutes e9", "`e9`"),
        ("add --store l --from batch", "line 2 of batch"),
        ("add --store l --from l", "unknown field `id`"),
        ("add --store bad --text t", "bad:2"),
        ("check --store l --check danlging", "no such check"),
        ("view --store l --out ./l", "overwrite"),
    ];
    for (words, expected) in cases {
        let (code, stdout, stderr) = ravel(folder.path(), words);
        assert!(code == 2 && stdout.is_empty() && stderr.contains(expected), "{words}: {stderr}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text));
    let report: Value = serde_json::from_str(&ravel(folder.path(), "check --store bad --json").1).unwrap();
    assert_eq!(
        (&report["diagnostics"][0]["code"], &report["diagnostics"][0]["line"]),
        (&json!("bad-ledger"), &json!(2))
    );
}

#[test]
fn a_ledger_cannot_write_to_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let odd = r"\u001b[2J\nmaintained\u009b";
    let entry = format!(r#"{{"type":"decision","author":"{odd}","text":"{odd}","meta":{{"stage":"adjudication"}}}}"#);
    fs::write(folder.path().join("batch"), entry).unwrap();
    assert_eq!(ravel(folder.path(), "add --store l --from batch").1, "e1\n");
    for words in ["show", "show --entry e1", "show --json", "aggregate"] {
        let shown = ravel(folder.path(), &format!("{words} --store l")).1;
        assert!(
            shown.contains("[2J") && !shown.contains(['\x1b', '\u{9b}']) && !shown.contains("\nmaintained"),
            "{shown}"
        );
    }
}
