//! `ravel doctor`, and the presets for coding agents.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use serde_json::{Value, json};

use crate::stage::*;

const KEY: &str = "sk-test-Hn47cQp1Ze58WdK3";

fn run(stage: &Stage, arguments: &str, programs: &[(&str, &str)]) -> Run {
    for (name, script) in programs {
        stage.write(&format!("{name}.sh"), &format!("#!/bin/sh\n{script}\n"));
        // Another process writes the program: a file that a thread here has open could not be run.
        let install = format!("mkdir -p bin && cp {name}.sh bin/{name} && chmod +x bin/{name}");
        assert!(Command::new("sh").args(["-c", &install]).current_dir(stage.path("")).status().unwrap().success());
    }
    let mut command = stage.command(arguments);
    let run =
        finish(command.env("PATH", stage.path("bin")).env("OPENAI_API_KEY", KEY).env("STAGE", stage.path("")), "");
    assert!(!run.stdout.contains(KEY) && !run.stderr.contains(KEY));
    run
}

#[test]
fn keys_and_programs_are_listed() {
    let stage = Stage::new(&[]);
    let programs = [("claude", "echo 1.2.3; echo more"), ("codex", "echo bad $OPENAI_API_KEY >&2; exit 1")];
    let report: Value = serde_json::from_str(&run(&stage, "doctor --output json", &programs).stdout).unwrap();
    assert_eq!(report["keys"][0], json!({ "variable": "ANTHROPIC_API_KEY", "set": false }));
    assert_eq!(report["keys"][1], json!({ "variable": "OPENAI_API_KEY", "set": true }));
    assert_eq!((&report["programs"][0]["version"], &report["programs"][2]["path"]), (&json!("1.2.3"), &Value::Null));
    assert!(report["programs"][1]["problem"].as_str().unwrap().ends_with("bad [key]"));
    assert_eq!((&report["version"], &report["model"]), (&json!(1), &Value::Null));

    let text = run(&stage, "doctor", &[]);
    assert!(text.code == 0 && text.stdout.contains("opencode            not on PATH"), "{}", text.stdout);
}

#[test]
fn a_server_is_tried_if_it_is_named() {
    for (status, code, words) in [(200, 0, "lists only other names: tiny"), (503, 1, "answered 503")] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let arguments = format!("doctor --model openai:large --base-url http://{}/v1", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, mut head) = (BufReader::new(listener.accept().unwrap().0), String::new());
            while stream.read_line(&mut head).unwrap() > 2 {}
            write!(stream.get_mut(), "HTTP/1.0 {status} X\r\n\r\n{}", json!({ "data": [{ "id": "tiny" }] })).unwrap();
            head
        });
        let run = run(&Stage::new(&[]), &arguments, &[]);
        assert!(run.code == code && run.stdout.contains(words), "{}", run.stdout);
        let head = server.join().unwrap();
        assert!(head.starts_with("GET /v1/models ") && !head.contains(KEY));
    }
    assert_eq!(run(&Stage::new(&[]), "doctor --model claude", &[]).code, 1);
    assert_eq!(run(&Stage::new(&[]), "doctor --model anthropic:any", &[]).code, 2);
}

#[test]
fn a_coding_agent_runs_in_an_empty_folder_with_only_its_own_key() {
    let script = r#"{ printf '%s|' "$@"; echo * "${OPENAI_API_KEY:+key}"; } > "$STAGE/seen"; exit 1"#;
    for (name, seen) in [
        ("claude", "--print|--strict-mcp-config|--no-session-persistence|--tools||--model=m|* \n"),
        ("codex", "exec|--sandbox|read-only|--skip-git-repo-check|--ephemeral|--model=m|-|* key\n"),
    ] {
        let stage = Stage::new(&[]);
        assert_eq!(run(&stage, &format!("{DESIGN} --model {name}:m"), &[(name, script)]).code, 3);
        assert_eq!(stage.read("seen"), seen);
    }
}
