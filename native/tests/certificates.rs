//! `ravel certify` and `ravel cert-check`, each run in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

/// With a copy of an example and its configuration.
fn folder(example: &str) -> PathBuf {
    let name = format!("{}-{}", std::thread::current().name().unwrap(), std::process::id());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    for file in ["tla", "cfg"].map(|extension| format!("{example}.{extension}")) {
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(&file), folder.join(file)).unwrap();
    }
    folder
}

/// The exit code and standard output.
fn run(folder: &Path, words: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    let output = command.args(words.split(' ')).current_dir(folder).env_remove("CLICOLOR_FORCE").output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn report(folder: &Path, words: &str) -> (i32, Value) {
    let (code, stdout) = run(folder, &format!("{words} --output json"));
    (code, serde_json::from_str(&stdout).unwrap())
}

#[test]
fn a_certificate_is_written_and_checked() {
    let folder = &folder("DieHard");
    let (code, certified) = report(folder, "certify DieHard.tla --out a.cert");
    let bytes = fs::read(folder.join("a.cert")).unwrap();
    assert_eq!((code, &certified["certificate"]), (1, &json!({ "path": "a.cert", "bytes": bytes.len() })));

    let (code, text) = run(folder, "cert-check a.cert --against DieHard.tla");
    assert!(code == 0 && text.starts_with("accepted: Module DieHard violates invariant NotSolved.\n"), "{text}");
    assert!(text.contains("DieHard.cfg (the same as DieHard.cfg)") && text.contains("reference evaluator"), "{text}");

    fs::write(folder.join("DieHard.cfg"), "").unwrap();
    assert_eq!(report(folder, "cert-check a.cert").1["verdict"], "violated");
    let (code, other) = report(folder, "cert-check a.cert --against DieHard.tla");
    assert_eq!((code, &other["standing"], &other["verdict"]), (1, &json!("refused"), &Value::Null));

    fs::write(folder.join("half.cert"), &bytes[..bytes.len() / 2]).unwrap();
    assert_eq!(run(folder, "cert-check half.cert"), (2, "unreadable: it is cut short or damaged\n".into()));
    assert_eq!(run(folder, "cert-check none.cert").0, 2);
    assert_eq!(run(folder, "cert-check a.cert --timeout 0.000000001").0, 3);
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn without_a_certificate_no_file_changes() {
    let folder = &folder("Peterson");
    let (code, stopped) = report(folder, "certify Peterson.tla --out a.cert --max-states 2");
    assert_eq!((code, &stopped["certificate"]), (3, &Value::Null));
    let (code, unwritable) = report(folder, "certify Peterson.tla --out none/a.cert");
    assert_eq!((code, &unwritable["diagnostics"][0]["code"]), (2, &json!("unwritable-file")));
    assert_eq!(run(folder, "certify Peterson.tla --out Peterson.cfg").0, 2);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
    assert_eq!(run(folder, "check Peterson.tla").0, 0);
    fs::remove_dir_all(folder).unwrap();
}
