//! The JSON object and the exit code, whatever happens.

use serde_json::Value;

use super::*;

/// With `--json` these give another tool's object.
const FOREIGN: [&str; 4] = ["protocol verify", "ledger aggregate", "ledger view", "ledger check"];

/// Runs a command with `--output json`, and gives its object.
#[track_caller]
fn answer(folder: &Folder, words: &str) -> (i32, Value) {
    let help = COMMANDS.iter().find(|help| format!("{words} ").starts_with(&format!("{} ", help.name))).unwrap();
    let Ran { code, stdout, stderr } = folder.run(&format!("{words} --output json"));
    let context = format!("{words}: {code}\n{stdout}{stderr}");
    assert!(stdout.lines().count() == 1 && help.exit_codes().contains(&code), "{context}");
    let object: Value = serde_json::from_str(&stdout).expect(&context);
    let (verdict, reason) = (object.get("verdict").expect(&context), object.get("reason").expect(&context));
    let diagnostics = object["diagnostics"].as_array().expect(&context);
    assert_eq!(object["version"], 1, "{context}");
    let allowed: &[Option<&str>] = match (code, &*help.name) {
        (0, "cert-check") => &[Some("holds"), Some("violated")],
        (0, _) => &[Some("holds"), None],
        (1, _) => &[Some("violated"), None],
        (2, _) => &[Some("error")],
        _ => &[Some("unknown")],
    };
    assert!(allowed.contains(&verdict.as_str()), "{context}");
    assert!(code < 2 || reason.is_string() || !diagnostics.is_empty(), "no reason: {context}");
    assert!(diagnostics.iter().all(|it| ["severity", "code", "message"].iter().all(|key| it[key].is_string())));
    let is_snake_case = |key: &String| key.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    assert!(object.as_object().unwrap().keys().all(is_snake_case), "{context}");
    (code, object)
}

/// What the usage line demands, with a name that no file has for each value.
fn without_files(help: &Help) -> String {
    let usage = help.text.lines().find_map(|line| line.strip_prefix("Usage: ravel ")).unwrap();
    let required = usage.split(" [-- ").next().unwrap().split(' ').filter(|word| !word.starts_with('['));
    required.map(|word| if word.starts_with('<') { "Nowhere" } else { word }).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_mistake_on_the_command_line_is_told_the_same_way_everywhere() {
    let folder = Folder::new();
    for help in own() {
        let words = format!("{} --nonsense", without_files(help));
        let Ran { code, stdout, stderr } = folder.run(&words);
        assert!(code == 2 && stdout.is_empty(), "{words}: {stdout}");
        let message = format!("`ravel {}` has no flag `--nonsense`", help.name);
        assert!(stderr.starts_with(&format!("error[usage]: {message}")) && stderr.contains("hint: "), "{stderr}");
        if help.has("--json") {
            let (code, object) = answer(&folder, &words);
            assert_eq!((code, &object["diagnostics"][0]["message"]), (2, &message.into()));
            for spelling in ["--json", "--format json", "--output=json"] {
                assert_eq!(folder.run(&format!("{words} {spelling}")).json(), object);
            }
        }
    }
}

#[test]
fn a_missing_input_is_an_error_in_one_object() {
    for help in own().filter(|help| help.has("--json")) {
        let (name, words) = (&*help.name, without_files(help));
        let (more, expected) = match name {
            // These read nothing.
            "init" | "doctor" | "protocol init" | "ledger new" => ("", 0),
            // As in TLAPS-Bench, it "could not run".
            "proof grade" => ("", 3),
            "proof bench" => ("--list", 3),
            "mcc" => ("--examination OneSafe", 2),
            "ledger add" => ("--from Nowhere", 2),
            "ledger web-input" => ("--url-file Nowhere", 2),
            _ => ("", 2),
        };
        assert_eq!(answer(&Folder::new(), &format!("{words} {more}")).0, expected, "{words}");
    }
}

#[test]
fn every_answer_has_the_shared_fields() {
    let specs = ["DieHard.tla", "DieHard.cfg", "nets/cell/Cell.pnml", "proofs/Parity.tla"];
    let policy = ["agents/Release.tla", "agents/Release.cfg", "agents/calls.jsonl"];
    let protocol = ["agents/booking/Protocol.tla", "agents/booking/Protocol.cfg", "agents/booking/ir.json"];
    let folder = Folder::with(&[&specs[..], &policy, &protocol].concat());
    for (code, words) in [
        (1, "check DieHard --workers 1"),
        (3, "simulate DieHard --depth 2 --walks 1 --workers 1"),
        (3, "prove DieHard --depth 1 --workers 1"),
        (1, "induct DieHard --invariant NotSolved"),
        (0, "typecheck DieHard"),
        (1, "certify DieHard --out a.cert --workers 1"),
        (0, "cert-check a.cert --workers 1"),
        (2, "cert-check DieHard.tla --workers 1"),
        (0, "mcc Cell.pnml --examination OneSafe --workers 1"),
        (0, "parse DieHard.tla"),
        (0, "lint DieHard.tla"),
        (0, "eval 1"),
        (1, "explain DieHard --workers 1"),
        (0, "explain unknown-name"),
        (0, "codegen DieHard --workers 1"),
        (3, "proof check Parity --no-cache --workers 1"),
        (1, "guard Release.tla --trace calls.jsonl"),
        (2, "guard Release.tla --trace Nowhere"),
        (0, "guard Release.tla --describe"),
        (0, "protocol validate"),
        (0, "protocol scaffold --out other"),
        (0, "protocol verify --workers 1 --no-files"),
        (0, "protocol extract-states"),
        (0, "protocol prompts"),
        (0, "ledger add --store l --text a"),
        (0, "ledger add --ledger l --text b"),
        (0, "ledger show --store l"),
        (0, "ledger show --store l --entry e1"),
        (0, "ledger show --store l --history"),
        (0, "ledger retract --store l --entry e1"),
        (0, "ledger undo --store l"),
        (0, "ledger supersede --store l --entry e1 --with e2"),
        (3, "ledger aggregate --store l"),
        (0, "ledger view --store l"),
        (0, "ledger check --store l"),
        (0, "ledger refresh --store l --workers 1"),
        (0, "ledger new s --out s"),
        (3, "ledger run --scenario-dir s --budget 1"),
        (0, "ledger run --scenario-dir s"),
    ] {
        let (found, object) = answer(&folder, words);
        assert_eq!(found, code, "{words}: {object}");
        if FOREIGN.iter().any(|name| words.starts_with(name)) {
            let Ran { code: same, stdout, .. } = folder.run(&format!("{words} --json"));
            assert!(same == code && stdout.parse::<Value>().unwrap().get("diagnostics").is_none(), "{stdout}");
        }
    }
}

#[test]
fn a_failed_induction_is_no_violation() {
    let folder = Folder::with(&["TwoPhaseCommit.tla", "TwoPhaseCommit.cfg"]);
    let (code, object) = answer(&folder, "induct TwoPhaseCommit --invariant Agreement");
    assert_eq!((code, &object["inductive"], &object["verdict"]), (1, &"no".into(), &Value::Null));
}

#[test]
fn a_dash_stands_for_standard_input() {
    let folder = Folder::with(&["DieHard.tla", "DieHard.cfg"]);
    let report = folder.run("certify DieHard --out a.cert --workers 1 --json").stdout;
    let explained = folder.feed("explain DieHard --trace - --workers 1", report.as_bytes());
    assert!(explained.code == 1 && explained.stdout.contains("NotSolved"), "{}", explained.stdout);
    let certificate = fs::read(folder.0.path().join("a.cert")).unwrap();
    assert_eq!(folder.feed("cert-check - --workers 1", &certificate).code, 0);
}
