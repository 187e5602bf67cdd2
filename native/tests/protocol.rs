//! `ravel protocol`, from an empty folder to prompts.

#![cfg(feature = "agents")]

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// The exit code, and all that was written.
fn run(folder: &Path, words: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
    let output = command
        .arg("protocol")
        .args(words.split(' '))
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn line(folder: &Path, words: &str) -> (i32, Value) {
    let (code, text) = run(folder, words);
    assert_eq!(text.lines().count(), 1, "{text}");
    (code, serde_json::from_str(&text).unwrap())
}

fn example(name: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in ["ir.json", "Protocol.tla", "Protocol.cfg"] {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/agents").join(name).join(file);
        fs::copy(original, folder.path().join(file)).unwrap();
    }
    folder
}

fn edit(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{text}");
    fs::write(path, text.replace(old, new)).unwrap();
}

#[test]
fn the_guides_example_goes_from_init_to_prompts_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (root, spec) = (folder.path().join("review"), folder.path().join("review/spec"));
    assert_eq!(run(folder.path(), "init review --task Write. --agents author,critic").0, 0);
    assert_eq!(run(folder.path(), "init review").0, 2);
    let guide = run(&root, "guide").1;
    let block = |language: &str| guide.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    fs::write(spec.join("ir.json"), format!("\u{feff}{}", block("json").replace('\n', "\r\n"))).unwrap();
    assert_eq!(run(&root, "validate spec/ir.json"), (0, "VALID\n".into()));
    assert_eq!(run(&root, "scaffold"), (0, "wrote spec/Protocol.tla\nwrote spec/Protocol.cfg\n".into()));

    let text = fs::read_to_string(spec.join("Protocol.tla")).unwrap();
    let written =
        [&text[..text.find("fair process").unwrap()], block("tla"), &text[text.find("} *)").unwrap()..]].concat();
    fs::write(spec.join("Protocol.tla"), &written).unwrap();
    assert_eq!(run(&root, "scaffold").0, 2);
    assert_eq!(fs::read_to_string(spec.join("Protocol.tla")).unwrap(), written);

    let (code, verdict) = line(&spec, "verify --json");
    assert_eq!((code, &verdict["verdict"], &verdict["violation_type"]), (0, &json!("pass"), &Value::Null));
    assert!(verdict["distinct_states"].as_u64().unwrap() > 20);
    assert!(
        fs::read_to_string(spec.join(verdict["files"]["translated"].as_str().unwrap())).unwrap().contains("Spec ==")
    );

    fs::write(root.join("tools.json"), r#"[{"type": "function", "function": {"name": "mine"}}]"#).unwrap();
    assert_eq!(run(folder.path(), "extract-states review/spec --strict").0, 0);
    fs::write(root.join("tools_impl.py"), "mine").unwrap();
    assert_eq!(run(&root, "extract-states").1, "wrote spec/states.json\nwrote tools.json\n");
    let tools: Value = serde_json::from_slice(&fs::read(root.join("tools.json")).unwrap()).unwrap();
    assert_eq!(
        [&tools[0]["function"]["name"], &tools[1]["function"]["agent_ids"][0], &tools[2]],
        [&json!("mine"), &json!("critic"), &Value::Null]
    );

    assert_eq!(run(&root, "prompts").0, 0);
    edit(&root.join("prompts/runtime_b/critic.md"), "Write.", "Write well.");
    assert_eq!([run(&root, "prompts").0, run(&root, "prompts --force").0], [2, 0]);
}

#[test]
fn a_failure_is_kept_in_the_history_and_its_mend_passes() {
    let folder = example("handbook");
    let root = folder.path();
    let (code, text) = run(root, "verify --no-files");
    assert!(
        code == 1 && text.contains("violated: deadlock: writer waits for indexer, which waits for writer"),
        "{text}"
    );
    assert_eq!(fs::read_dir(root).unwrap().count(), 3);
    for attempt in ["attempt_1", "attempt_2"] {
        let (code, verdict) = line(root, "verify --json");
        assert_eq!((code, &verdict["verdict"], &verdict["violation_type"]), (1, &json!("fail"), &json!("deadlock")));
        let archived = root.join(verdict["archived"].as_str().unwrap());
        assert!(
            archived.ends_with(attempt)
                && archived.join("Protocol.tla").exists()
                && archived.join("tlc_error.md").exists()
        );
    }
    assert_eq!(line(root, "verify --json --no-history").1["archived"], Value::Null);

    edit(
        &root.join("Protocol.tla"),
        "acquire_lock(index);\n    acquire_lock(chapters);",
        "acquire_lock(chapters);\n    acquire_lock(index);",
    );
    assert_eq!(line(root, "verify --output json").1["verdict"], "holds");
    assert!(!root.join("tlc_error.md").exists());
}

#[test]
fn faulty_files_get_tracefixs_verdicts() {
    let folder = example("booking");
    let root = folder.path();
    assert_eq!(run(root, "verify").0, 0);
    edit(&root.join("Protocol.tla"), "p_second:", "p_second: if (");
    let (code, verdict) = line(root, "verify --json");
    assert_eq!((code, &verdict["violation_type"]), (2, &json!("pcal_error")));

    edit(&root.join("ir.json"), "\"Lock\"", "\"Latch\"");
    let (code, verdict) = line(root, "verify --json");
    assert_eq!((code, &verdict["verdict"], verdict["ir_errors"].as_array().unwrap().len()), (2, &json!("error"), 2));
    let (code, text) = run(root, "validate");
    assert!(code == 1 && text.starts_with("INVALID\n  - resources[0].type must be"), "{text}");
    assert_eq!(line(root, "verify nowhere --json").1["verdict"], "error");
}
