use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::stage::{PANEL, Stage};

/// The diagnostic of a run that is refused before it writes anything.
#[track_caller]
pub fn refusal(stage: &Stage) -> Value {
    let ran = stage.try_run("");
    assert_eq!((ran.code, stage.path("ledger.jsonl").exists()), (Some(2), false), "{}", ran.stdout);
    ran.json()["diagnostics"][0].clone()
}

#[test]
fn what_a_flow_cannot_have_is_refused_by_name_and_line() {
    let cases = [
        ("[flow]\nspeed = 1", "unsupported key `speed`"),
        ("[flow]\npolicy = 'best_first'", "unsupported value `best_first`"),
        ("\n[feedback]", "`feedback`"),
        ("\n[stages.a.context]", "`context`"),
        ("[organs.o]\nadapter = 'codex-app-server'", "`codex-app-server`"),
        ("[organs.o]\nsend_key = true", "`send_key`"),
        ("[organs.o]\ncommand = 'cursor-agent'\nadapter = 'cli'", "`cursor-agent`"),
        ("\n[organs.o]\nadapter = 'ollama'\n[stages.b]\norgan = 'o'", "needs a `model`"),
        ("[stages.b]\norgan = 'liver'", "`liver`"),
        ("[stages.b]\ninputs = ['near:x']", "`near:x`"),
        ("[stages.b]\ninputs = ['stage:typo']", "`typo`"),
        ("[stages.b]\ninputs = ['path:private/a.md']", "private lens"),
        ("[stages.b]\noutputs = ['poem']", "`poem`"),
        ("[stages.b]\nactors.count = 99999999999", "`99999999999`"),
        ("\n[stages.b]\nactors = { mode = 'per_agent', count = 2 }", "`count`"),
        ("[stages.b]\nstructural_checks.checks = ['vibes']", "`vibes`"),
        ("[stages.b]\ncommand = { program = 'true', cwd = '..' }", "`..`"),
        ("[long_run]\ncycle_stages = ['typo']", "`typo`"),
        ("[artifacts.r]\nformat = 'contested_map'\nfrom_stage = 'z'\npath = 'r.md'", "`contested_map`"),
        ("[artifacts.r]\npath = '../r.md'\nfrom_stage = 'z'", "leads out"),
        ("[artifacts.r]\npath = 'inputs/r.md'\nfrom_stage = 'z'", "that the scenario reads"),
    ];
    for (flow, words) in cases {
        let diagnostic = refusal(&Stage::new(&format!("{flow}\n[stages.z]\n")));
        assert!(diagnostic["message"].as_str().unwrap().contains(words), "{flow}: {diagnostic}");
        assert_eq!((&diagnostic["file"], &diagnostic["line"]), (&json!("s/flow.toml"), &json!(2)), "{flow}");
    }
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let stage = Stage::new(PANEL);
    stage.write("../outside/SKILL.md", "not for the agents");
    let outside = stage.path("../outside/SKILL.md").canonicalize().unwrap();
    symlink(&outside, stage.path("private/link.md")).unwrap();
    symlink(outside.parent().unwrap(), stage.path("skills/link")).unwrap();
    let docs =
        [json!("../../outside/SKILL.md"), json!(outside), json!("link.md")].map(|doc| json!({ "id": "A", "doc": doc }));
    for agent in docs.into_iter().chain(["../../outside", "link"].map(|skill| json!({ "id": "A", "skills": [skill] })))
    {
        stage.write("agents.json", json!([agent]));
        assert!(refusal(&stage)["message"].as_str().unwrap().contains("leads out"), "{agent}");
    }
    stage.write("agents.json", r#"[{"id": "A"}]"#);
    for name in ["report.md", "ledger.jsonl", "inputs/link.md"] {
        symlink(
            stage.path("../outside").join(if name == "ledger.jsonl" { "new" } else { "SKILL.md" }),
            stage.path(name),
        )
        .unwrap();
        assert!(refusal(&stage)["message"].as_str().unwrap().contains("leads out"), "{name}");
        std::fs::remove_file(stage.path(name)).unwrap();
    }
    assert_eq!(stage.ledger("new ../x").code, Some(2));
}

#[test]
fn a_report_replaces_only_a_report() {
    for path in ["task.md", "flow.toml", "ledger.jsonl", "private/../task.md", "."] {
        let stage = Stage::new(&format!("{PANEL}[artifacts.r]\nfrom_stage = 'verify'\npath = '{path}'"));
        assert!(refusal(&stage)["message"].as_str().unwrap().contains(path));
    }
}

#[test]
fn a_mistake_in_the_agents_is_named() {
    let stage = Stage::new(PANEL);
    let cases =
        [("[]", "no agent"), (r#"[{"id": "A"}, {"id": "A"}]"#, "twice"), (r#"[{"id": "A", "mood": 1}]"#, "`mood`")];
    for (agents, words) in cases.into_iter().chain([(r#"[{"id": "A", "doc": "c.md"}]"#, "c.md"), ("[", "EOF")]) {
        stage.write("agents.json", agents);
        assert!(refusal(&stage)["message"].as_str().unwrap().contains(words), "{agents}");
    }
}

#[test]
fn a_result_replaces_only_a_result() {
    let stage = Stage::new(PANEL);
    for out in ["task.md", "new/../task.md", "flow.toml", "model.sh", "ledger.jsonl", "report.md", "inputs/a/b.json"] {
        let ran = stage.try_run(&format!("--out s/{out}"));
        assert_eq!((ran.code, stage.asked()), (Some(2), 0), "{out}");
    }
    for _ in 0..2 {
        let ran = stage.try_run("--out s/out/result.json");
        assert_eq!((ran.code, ran.stdout), (Some(0), stage.read("out/result.json")));
    }
}

#[test]
fn the_chat_profile_is_refused_by_name() {
    let stage = Stage::empty();
    let ran = stage.ledger("new x --dir s --profile chat");
    assert!(ran.code == Some(2) && ran.stderr.contains("`chat` is unsupported") && !stage.path("").exists());
}
