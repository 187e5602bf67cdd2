use serde_json::json;

use crate::stage::{PANEL, Stage};

#[test]
fn each_profile_runs_with_the_mock() {
    for profile in ["default", "consult", "deep_investigation", "meeting-support", "model-check"] {
        let stage = Stage::empty();
        let new = format!("new x --dir s --profile {profile}");
        assert_eq!(stage.ledger(&new).code, Some(0));
        let outcome = stage.run();
        assert!(outcome["stages"].as_array().unwrap().iter().all(|it| it["entries"][0].is_string()), "{outcome}");
        assert_eq!(outcome["notes"], json!([]));
        assert_ne!(outcome["conclusion"], "maintained");
        assert!(stage.read("report.md").contains("## Sources\n\n- **e1** task.md\n"));
        assert_eq!([stage.ledger(&new).code, stage.ledger(&format!("{new} --force")).code], [Some(2), Some(0)]);
    }
}

#[test]
fn a_check_is_run_again_when_its_spec_changes() {
    let stage = Stage::empty();
    stage.ledger("new x --dir s --profile model-check");
    stage.run();
    assert_eq!(stage.active("check"), ["e4 command: e2 e3"]);
    assert_eq!(stage.entry("e4")["meta"]["exit_code"], 1);
    assert!(stage.entry("e4")["text"].as_str().unwrap().contains("NeverOversold"));
    stage.write("inputs/Booking.tla", stage.read("inputs/Booking.tla").replace("free' =", "free > 0 /\\ free' ="));
    stage.run();
    assert_eq!(stage.active("check"), ["e10 command: e2 e9"]);
    assert_eq!(stage.entry("e10")["meta"]["exit_code"], 0);
}

#[test]
fn citations_are_what_was_shown_and_a_lens_is_shown_only_to_its_agent() {
    let stage = Stage::new(&PANEL.replace("[stages.analysis]", "[stages.analysis]\ninputs = [\"all\"]"));
    let meta = json!({ "stage": "verify", "kind": "task", "refutes": ["e1", "e3"] });
    stage.write("analysis-A.json", json!({ "entries": [{ "text": "x", "citations": ["e3", "e99"], "meta": meta }] }));
    stage.run();
    assert_eq!(stage.active("analysis"), ["e6 A: e1 e2 e4 e5", "e7 B: e1 e3 e5 e4", "e8 B: e1 e3 e5 e4"]);
    assert_eq!(
        stage.active("verify"),
        ["e9 A: e1 e2 e6", "e10 A: e1 e2 e6", "e11 B: e1 e3 e5 e7", "e12 B: e1 e3 e5 e7"]
    );
    assert_eq!(stage.entry("e6")["meta"]["extra"], meta);
    assert_eq!(stage.entry("e9")["type"], "observation");
    let shown =
        |n| ["Secret of A", "Secret of B", "40 tonnes"].map(|it| stage.read(&format!("prompts/{n}")).contains(it));
    assert_eq!(
        [1, 2, 3, 4].map(shown),
        [[true, false, true], [false, true, true], [true, false, false], [false, true, false]]
    );
    assert!(!stage.read("report.md").contains("Secret"));
}

#[test]
fn selectors_and_modes_deal_out_the_inputs() {
    let cases: [(&str, &str, &[&str]); 9] = [
        ("path:task.md", "count = 2", &["e1", "e1"]),
        ("entry_type:chunk", "mode = 'per_agent'", &["e1"]),
        ("path:inputs/a.md", "mode = 'per_input'", &["e1 e2", "e1 e3"]),
        ("source_url:http://x.test/", "mode = 'fixed'", &["e1 e4"]),
        ("kind:input", "mode = 'per_source'", &["e1 e2 e3", "e1 e4", "e1 e5"]),
        ("kind:input", "mode = 'per_cluster'", &["e1 e2 e3 e5", "e1 e4"]),
        ("kind:input", "mode = 'per_input', max = 3", &["e1 e2 e5", "e1 e3", "e1 e4"]),
        ("all", "mode = 'auto'", &["e1 e2 e3 e4 e5", "e1 e2 e3 e4 e5"]),
        ("all", "mode = 'none'", &[]),
    ];
    for (selector, actors, expected) in cases {
        let header = "flow.input_chunk_paragraphs = 2\nactor_scaling.max_parallel_actors = 2";
        let stage = Stage::new(&format!("{header}\n[stages.s]\ninputs = ['{selector}']\nactors = {{ {actors} }}"));
        stage.write("agents.json", "\u{feff}{\"agents\": [{\"id\": \"A\"}]}\r\n");
        stage.write("inputs/a.md", "one\r\n\r\ntwo\r\n\r\nthree");
        stage.write("inputs/more/b.md", "---\nsource_url: http://x.test/\n---\nfour");
        stage.run();
        let lines = stage.active("s");
        let cited: Vec<_> = lines.iter().step_by(2).map(|line| line.split_once(": ").unwrap().1).collect();
        assert_eq!(cited, expected, "{selector} {actors}");
    }
}

#[test]
fn cycles_build_on_each_other_until_they_run_dry() {
    let long_run = "[long_run]\nenabled = true\ncycles = 5\ncycle_stages = ['dig']\nstop_when_dry = 2";
    let stage =
        Stage::new(&format!("{long_run}\n[stages.dig]\norgan = 'script'\n[stages.end]\ninputs = ['stage:dig']"));
    stage.write("reply-2.json", json!({ "entries": [{ "text": "no more", "meta": { "dry": true } }] }));
    stage.write("reply-3.json", json!({ "entries": [] }));
    assert_eq!(stage.run()["notes"], json!(["the cycles ran dry after 3 of 5"]));
    assert_eq!((stage.asked(), &*stage.active("dig")[2]), (3, "e8 A: e1 e2 e4 e6 e7"));
    assert_eq!(stage.active("end")[0], "e10 A: e1 e2 e6 e7 e8");
}

#[test]
fn a_spent_budget_is_unfinished_and_a_larger_one_goes_on() {
    let stage = Stage::new(PANEL);
    for _ in 0..2 {
        let ran = stage.try_run("--budget 6");
        assert_eq!((ran.code, &ran.json()["stages"][1]["skipped"], stage.asked()), (Some(3), &json!(1), 3));
    }
    stage.run();
    assert_eq!((stage.asked(), stage.entries().len()), (4, 13));

    let stage = Stage::new(&PANEL.replace("[stages.analysis]", "[stages.analysis]\nbudget = 1"));
    assert_eq!((stage.try_run("").code, stage.active("analysis").len(), stage.active("verify").len()), (Some(3), 2, 2));
}

#[test]
fn a_quote_must_occur_in_what_it_cites() {
    let stage = Stage::new("[stages.read]\norgan = 'script'\ngrounded = true");
    let quoting =
        |quote: &str, id: &str| json!({ "text": "x", "citations": [id], "meta": { "evidence_quote": quote } });
    let said =
        [("carries 40 tonnes", "e4"), ("carries 60 tonnes", "e4"), ("40 tonnes", "e1"), ("Secret", "e2"), (" ", "e4")];
    stage.write("read.json", json!({ "entries": said.map(|(quote, id)| quoting(quote, id)) }));
    assert_eq!(stage.run()["notes"].as_array().unwrap().len(), 4);
    assert_eq!(stage.entry("e6")["meta"]["quoted_from"], "e4");
    assert_eq!(stage.entry("e7")["meta"]["data_quality_warnings"], json!(["evidence_quote_not_found"]));
}

#[test]
fn a_command_reads_its_inputs_and_any_exit_code_is_a_finding() {
    let command = r#"command = { program = "sh", args = ["-c", "cat \"$0\"; exit 7", "{input}"] }"#;
    let stage = Stage::new(&format!("[stages.probe]\ninputs = ['all']\n{command}"));
    stage.run();
    assert_eq!(stage.active("probe"), ["e6 command: e1 e4 e5"]);
    assert_eq!(stage.entry("e6")["text"], "Is the bridge safe?\n\nThe bridge carries\n40 tonnes.\n\n\nCount twice");
    assert_eq!(stage.entry("e6")["meta"]["exit_code"], 7);
    stage.flow("[stages.probe]\ncommand = { program = 'sleep', args = ['60'], timeout_seconds = 1 }");
    let ran = stage.try_run("");
    assert_eq!((ran.code, &ran.json()["diagnostics"][0]["code"]), (Some(3), &json!("stage-failed")));
}

#[test]
fn an_unusable_reply_is_asked_for_again_but_not_for_ever() {
    let stage = Stage::new(PANEL);
    stage.write("reply-1.json", "Let me think.");
    stage.write("analysis-A.json", "Here:\n```json\n{\"entries\": [{\"text\": \"fine\"}]}\n```");
    stage.write("analysis-B.json", r#"{"entries": [{"type": "claim"}]}"#);
    let ran = stage.try_run("");
    assert_eq!(
        (ran.code, &ran.json()["diagnostics"][0]["code"], stage.asked()),
        (Some(3), &json!("unusable-reply"), 5)
    );
    assert_eq!(stage.active("analysis"), ["e6 A: e1 e2 e4"]);
}

#[test]
fn in_a_report_an_entry_stays_text() {
    let stage = Stage::new("[stages.s]\norgan = 'script'\n[artifacts.out]\nfrom_stage = 's'\npath = 'out/a.md'");
    stage.write(
        "s.json",
        json!({ "entries": [{ "text": "<img src=x> ![a](b)\n## Sources\n- x\n1. y\n```\n\u{1b}[2J" }] }),
    );
    stage.run();
    let report = stage.read("out/a.md");
    let expected = "> \\<img src=x\\> !\\[a\\](b)\n> \\#\\# Sources\n> \\- x\n> 1\\. y\n> \\`\\`\\`\n> ␛\\[2J\n";
    assert!(report.contains(expected), "{report}");
    assert!(report.ends_with("- **e1** task.md\n- **e2** private/a.md, a private lens\n- **e4** inputs/survey.md\n"));
    assert!(stage.read("out/a.md.manifest.json").contains(r#""source_entry_ids":["e6"]"#));
}
