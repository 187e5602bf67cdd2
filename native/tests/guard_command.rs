//! `ravel guard` on finished runs, and over standard input.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const POLICY: &str = r#"---- MODULE Vault ----
EXTENDS Naturals
CONSTANT Limit
VARIABLES open, taken
Init == open = FALSE /\ taken = 0
IsOpen == open
IsModest(amount) == amount <= 2
Unlock(ok) == open' = ok /\ UNCHANGED taken
Take(amount) == IsOpen /\ IsModest(amount) /\ taken' = taken + amount /\ UNCHANGED open
Next == (\E ok \in BOOLEAN : Unlock(ok)) \/ \E amount \in 1..3 : Take(amount)
WithinLimit == taken <= Limit
===="#;

const UNLOCK: &str = r#"{"action": "unlock", "ok": true}"#;

fn take(amount: u32) -> Value {
    json!({ "action": "take", "args": { "amount": amount } })
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        let config = "CONSTANT Limit = 3 INIT Init NEXT Next INVARIANT WithinLimit";
        for (name, text) in [("Vault.tla", POLICY), ("Vault.cfg", config)].iter().chain(files) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Folder(folder)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.arg("guard").args(words.split(' ')).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    /// The exit code, standard output and standard error.
    fn run(&self, words: &str, input: &[u8]) -> (i32, String, String) {
        let path = self.0.path().join(".input");
        fs::write(&path, input).unwrap();
        let output = self.command(words).stdin(fs::File::open(path).unwrap()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn report(&self, words: &str) -> (i32, Value) {
        let (code, stdout, _) = self.run(&format!("Vault.tla {words} --output json"), b"");
        (code, serde_json::from_str(&stdout).unwrap())
    }
}

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_bad_step_has_its_line_its_rules_and_what_was_legal() {
    let run = format!("\n{}\n{UNLOCK}\n{}\n{}\n", take(3), take(2), take(2));
    let folder = Folder::with(&[("run.jsonl", &run)]);
    let (code, stdout, _) = folder.run("Vault.tla --trace run.jsonl", b"");
    let lines = [
        "violated: step 1 breaks IsModest, IsOpen",
        r#"  call      take {"amount":3}"#,
        "  at        run.jsonl:2",
        "  legal     Unlock",
        "  calls     4\n",
    ];
    assert_eq!((code, stdout), (1, lines.join("\n")));

    let (_, report) = folder.report("--trace run.jsonl --all");
    let violations = &report["runs"][0]["violations"];
    assert_eq!((column(violations, "step"), column(violations, "line")), (json!([1, 4]), json!([2, 5])));
    assert_eq!(violations[1]["rules"], json!(["WithinLimit"]));
    assert_eq!(
        folder.report("--trace run.jsonl --all --constant Limit=4").1["total"]["rules"].get("WithinLimit"),
        None
    );
}

#[test]
fn a_run_may_come_on_standard_input_and_use_ignored_tools() {
    let (folder, run) = (Folder::with(&[]), format!("\"look\"\n{UNLOCK}\n{}", take(1)));
    let (code, stdout, _) = folder.run("Vault.tla --trace -", run.as_bytes());
    assert!(code == 1 && stdout.contains("step 1 breaks UnknownTool"), "{stdout}");
    let (code, stdout, _) = folder.run("Vault.tla --trace - --ignore look", run.as_bytes());
    assert!(code == 0 && stdout.starts_with("holds: <stdin> keeps to Vault"), "{stdout}");
}

#[test]
fn folders_are_added_up_side_by_side_despite_an_unreadable_run() {
    let (bad, refused) = (take(1).to_string(), r#"{"action": "take", "args": [1], "refused": true}"#);
    let folder = Folder::with(&[
        ("runs/free/a.jsonl", &bad),
        ("runs/free/b.jsonl", UNLOCK),
        ("runs/free/broken.jsonl", "{\"action\":"),
        ("runs/free/notes.txt", "not a run"),
        ("runs/free/.hidden.json", "not a run"),
        ("runs/guarded/a.jsonl", &format!("{refused}\n{UNLOCK}\n{bad}")),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.0.path().join("runs/free/circle")).unwrap();
    let (code, report) = folder.report("--trace runs --trace runs/guarded");
    assert_eq!((code, &report["version"], &report["verdict"]), (1, &json!(1), &json!("violated")));
    assert_eq!(column(&report["runs"], "verdict"), json!(["violated", "holds", "error", "holds"]));
    let groups = ["runs", "violating", "ungraded", "refused", "rules"].map(|name| column(&report["groups"], name));
    assert_eq!(json!(groups), json!([[3, 1], [1, 0], [1, 0], [0, 1], [{ "IsOpen": 1 }, {}]]));

    let (_, stdout, _) = folder.run("Vault.tla --trace runs", b"");
    let rows: Vec<_> = stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in ["violating runs 1 0 1", "refused calls 0 1 1", "runs that break IsOpen 1 0 1"] {
        assert!(rows.iter().any(|it| it == row), "{stdout}");
    }
    assert!(stdout.ends_with("violated: 1 of 4 runs broke Vault, and 1 could not be graded\n"), "{stdout}");
}

#[test]
fn a_damaged_line_hides_no_other_run_of_its_file() {
    let run = |events: Value| json!({ "trace": events }).to_string();
    let lines = [run(json!([])), "{\"trace\": [".into(), run(json!([take(1)])), UNLOCK.into(), run(json!(["unlock"]))];
    let (_, report) = Folder::with(&[("many.jsonl", &lines.join("\n"))]).report("--trace many.jsonl");
    assert_eq!(column(&report["runs"], "verdict"), json!(["holds", "error", "violated", "error", "holds"]));
    assert_eq!(
        (&report["runs"][2]["run"], &report["runs"][1]["diagnostics"][0]["line"]),
        (&json!("many.jsonl:3"), &json!(2))
    );
}

#[test]
fn what_cannot_be_graded_never_holds() {
    let folder = Folder::with(&[("good.jsonl", UNLOCK), ("empty/notes.txt", "")]);
    for path in ["missing.jsonl", "empty"] {
        let (code, report) = folder.report(&format!("--trace good.jsonl --trace {path}"));
        assert_eq!((code, column(&report["runs"], "verdict")), (2, json!(["holds", "error"])));
        assert_eq!(report["runs"][1]["diagnostics"][0]["code"], "file-not-found");
    }
}

#[test]
fn a_log_cannot_write_to_the_terminal() {
    let run = json!({ "action": "\x1b[2J\u{9b}", "args": { "a": "\u{202e}" } }).to_string();
    let folder = Folder::with(&[("runs/a.jsonl", &run), ("runs/b.jsonl", "\x1b[2J")]);
    for words in ["--trace runs", "--trace runs/a.jsonl", "--trace runs --output json"] {
        let (code, stdout, _) = folder.run(&format!("Vault.tla {words}"), b"");
        assert!(code == 1 && !stdout.contains(['\x1b', '\u{9b}', '\u{202e}']), "{stdout}");
    }
}

#[test]
fn the_outline_has_actions_rules_and_first_calls() {
    let folder = Folder::with(&[]);
    let (code, stdout, _) = folder.run("Vault.tla --describe", b"");
    assert!(code == 0 && stdout.contains("Take(amount)") && stdout.contains("rules     WithinLimit"), "{stdout}");
    let (_, outline) = folder.report("--describe");
    assert_eq!((&outline["version"], column(&outline["legal"], "text")), (&json!(1), json!(["Unlock"])));
}

#[test]
fn mistakes_stay_off_a_stream_that_carries_a_protocol() {
    let folder = Folder::with(&[]);
    let mistakes =
        ["Missing.tla", "Missing.tla -- cat", "Vault.tla --all", "Vault.tla --log a", "Vault.tla --trace a -- cat"];
    for words in mistakes.into_iter().chain(["Vault.tla -- ./no-such-server", "Vault.tla --log no/folder -- cat"]) {
        let (code, stdout, stderr) = folder.run(words, b"");
        assert!(code == 2 && stdout.is_empty() && stderr.starts_with("error"), "{words}: {stdout}{stderr}");
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let folder = Folder::with(&[]);
    let mut guard = folder.command("Vault.tla").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (guard.stdin.take().unwrap(), BufReader::new(guard.stdout.take().unwrap()).lines());
    let mut say = |request: Value| -> Value {
        writeln!(input, "{request}").unwrap();
        serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap()
    };
    let refusal = say(json!({ "id": "a", "record": take(1) }));
    assert_eq!(
        [&refusal["id"], &refusal["allowed"], &refusal["rules"]],
        [&json!("a"), &json!(false), &json!(["IsOpen"])]
    );
    assert_eq!(say(json!({ "ask": { "action": "unlock", "ok": true } }))["allowed"], true);
    assert_eq!(say(json!({ "ask": take(1) }))["allowed"], false);
    assert_eq!(say(json!({ "record": { "action": "unlock", "ok": true } }))["allowed"], true);
    assert_eq!(say(json!({ "record": take(2) }))["allowed"], true);
    assert_eq!(
        say(json!({ "state": true, "id": 7 })),
        json!({ "id": 7, "states": [{ "open": "TRUE", "taken": "2" }] })
    );
    assert_eq!(column(&say(json!("legal"))["legal"], "text"), json!(["Unlock", "Take(1)"]));
    assert_eq!(say(json!({ "reset": true })), json!({ "reset": true }));
    assert_eq!(say(json!({ "ask": take(1) }))["allowed"], false);
    drop(input);
    assert_eq!(guard.wait().unwrap().code(), Some(0));
}

// Limit: A line of a request on standard input
#[test]
fn a_bad_line_is_refused_and_the_guard_goes_on() {
    let padded = |bytes: usize| format!("{{\"ask\": \"unlock\"{}}}", " ".repeat(bytes - 17));
    let (too_long, deep) = (padded((16 << 20) + 1), "[".repeat(100_000));
    let texts =
        ["", "{", "3", r#"{"id": 1}"#, r#"{"ask": 3}"#, r#"{"reset": false}"#, r#"{"ask": "unlock", "reset": true}"#];
    let bad: Vec<&[u8]> =
        texts.into_iter().chain([&*too_long, &*deep]).map(str::as_bytes).chain([&b"\xff"[..]]).collect();
    let input = [bad.join(&b'\n'), padded(16 << 20).into_bytes(), br#"{"ask": "unlock"}"#.into()].join(&b'\n');
    let (code, stdout, _) = Folder::with(&[]).run("Vault.tla", &input);
    let answers: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((code, answers.len()), (0, bad.len() + 2));
    let (refused, allowed) = answers.split_at(bad.len());
    assert!(refused.iter().all(|it| it["allowed"] == false && it["failure"]["code"] == "bad-request"), "{stdout}");
    assert!(allowed.iter().all(|it| it["allowed"] == true) && refused[3]["id"] == 1, "{stdout}");
}
