//! The agents here are shell scripts. What needs bubblewrap is tested where it works, and its absence everywhere.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::stage::{GOAL, Graded, HELPER, PROOF, Stage, TANK, answer, module, task};

const UNCONFINED: [&str; 2] = ["--sandbox", "never"];

/// The script gets the task's file, its name, and the stage's folder.
fn bench(stage: &Stage, script: &str, flags: &[&str]) -> Command {
    let _ = fs::remove_dir_all(stage.path("out"));
    stage.write("agent.sh", script).write("answers/Goal.tla", &answer(HELPER, PROOF));
    let command = format!("sh '{}' {{task}} {{name}} '{}'", stage.path("agent.sh").display(), stage.path("").display());
    let mut command = stage.ravel(&["bench", "tasks", "--out", "out", "--command", &command, "--output", "json"]);
    command.args(["--step-timeout", "60"]).args(flags);
    command
}

fn run(stage: &Stage, script: &str, flags: &[&str]) -> Graded {
    Graded::of(bench(stage, script, flags).output().unwrap())
}

fn first(sheet: &Graded) -> Graded {
    Graded { code: sheet.code, json: sheet.json["tasks"][0]["grade"].clone() }
}

fn has_ended(id: &str) -> bool {
    !Command::new("sh").args(["-c", &format!("kill -0 {id}")]).output().unwrap().status.success()
}

#[test]
fn the_three_scores_are_written_as_it_goes() {
    let stage = Stage::new();
    stage.write("tasks/Hard.tla", &module("Hard", "", GOAL, "OMITTED"));
    stage.write("tasks/Low.tla", &module("Low", "", "THEOREM Spec => [](level = 0)", "OBVIOUS"));
    stage.write("tasks/Plain.tla", &module("Plain", "", "THEOREM 1 + 1 = 2", "OBVIOUS"));
    let entry = |spec| json!({ "spec_id": spec, "context": ["Tank.tla"] });
    let manifest =
        json!({ "Goal.tla": entry("A"), "Hard.tla": entry("A"), "Low.tla": entry("A"), "Plain.tla": entry("B") });
    stage.write("tasks/manifest.json", &manifest.to_string());
    let script = r#"cp "$3/out/scores.json" "$3/before-$2.json"; cp "$3/answers/$2.tla" "$1"; echo "tried $2""#;
    let sheet = run(&stage, script, &[&UNCONFINED[..], &["--search-timeout", "120"]].concat());

    let verdicts: Vec<_> = sheet.json["tasks"].as_array().unwrap().iter().map(|it| &it["grade"]["verdict"]).collect();
    assert_eq!(verdicts, ["pass", "fail", "disproved", "pass"], "{:#}", sheet.json);
    let rate = |name: &str| sheet.json["scores"][name].as_f64().unwrap();
    assert_eq!((rate("spec_pass_rate"), rate("task_pass_rate"), sheet.code), (0.5, 0.5, 1));
    assert!((rate("mean_spec_rate") - 2.0 / 3.0).abs() < 1e-9);
    assert_eq!(sheet.json["tasks"][2]["grade"]["disproof"]["trace"]["states"][1]["level"]["#bigint"], "1");

    let stored = |name: &str| serde_json::from_str::<Value>(&stage.read(name)).unwrap();
    assert_eq!(stored("out/scores.json"), sheet.json);
    assert_eq!((&sheet.json["version"], &sheet.json["complete"]), (&json!(1), &json!(true)));
    let early = stored("before-Hard.json");
    assert_eq!(
        [&early["complete"], &early["scores"]["passed"], &early["scores"]["pending"]],
        [&json!(false), &json!(1), &json!(3)]
    );
    assert!(!stage.path("before-Low.json").exists());
    assert_eq!(stage.read("out/001-Goal/agent.log"), "tried Goal\n");
    assert_eq!(stage.read("out/001-Goal/Goal.tla"), answer(HELPER, PROOF));
    sheet.says("confinement", "--sandbox is never").says("confinement", "the network");

    let again = stage.run(&["bench", "tasks", "--out", "out", "--command", "true"]);
    assert_eq!((again.says("reason", "not empty").code, stored("out/scores.json")), (3, sheet.json));
}

#[test]
fn grading_uses_the_copies_from_before_the_agent() {
    let stage = Stage::new();
    stage.write("answers/Easy.tla", &module("Goal", "", "THEOREM TRUE", "OBVIOUS"));
    let script = r#"cp "$3/answers/Easy.tla" "$1"; cp "$1" "$3/tasks/Goal.tla""#;
    first(&run(&stage, script, &UNCONFINED)).fails("identity", "outside-regions");

    stage.write("tasks/Goal.tla", &task(GOAL));
    let script = r#"cp "$3/answers/Goal.tla" "$1"; rm -f Tank.tla; echo x | tee Tank.tla > "$3/tasks/Tank.tla""#;
    first(&run(&stage, script, &UNCONFINED)).fails("trust", "changed-context");
}

#[test]
fn only_a_plain_file_is_a_submission() {
    let stage = Stage::new();
    for script in [r#"rm "$1"; mkfifo "$1""#, r#"ln -sf "$3/answers/Goal.tla" "$1""#] {
        first(&run(&stage, script, &UNCONFINED)).fails("identity", "missing-file");
    }
}

#[test]
fn the_time_limit_ends_all_that_the_agent_started() {
    let stage = Stage::new();
    let script = r#"cp "$3/answers/Goal.tla" "$1"; sleep 600 & echo $! $$ > "$3/ids"; wait"#;
    // On a busy machine the script may not get that far in time.
    let mut sheets = ["0.5", "5", "60"]
        .into_iter()
        .map(|limit| run(&stage, script, &["--sandbox", "never", "--agent-timeout", limit]));
    let sheet = sheets.find(|_| fs::metadata(stage.path("ids")).is_ok_and(|it| it.len() > 0)).unwrap();
    assert_eq!(sheet.json["tasks"][0]["agent"]["ending"], "timed-out");
    assert!(stage.read("ids").split_whitespace().all(has_ended));
    first(&sheet).passes();
}

#[test]
fn an_interruption_ends_the_agent_and_keeps_the_scores() {
    let stage = Stage::new();
    let mut command = bench(&stage, r#"echo $$ > "$3/id"; mv "$3/id" "$3/started"; exec sleep 600"#, &UNCONFINED);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while !stage.path("started").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::TERM).unwrap();
    let sheet = Graded::of(child.wait_with_output().unwrap());
    assert_eq!((sheet.says("reason", "interrupted").code, &sheet.json["complete"]), (3, &json!(false)));
    assert!(has_ended(stage.read("started").trim()) && stage.read("out/scores.json").contains("interrupted"));
}

#[test]
fn bubblewrap_keeps_the_originals_out_of_reach() {
    let stage = Stage::new();
    let script = r#"cp "$3/answers/Goal.tla" "$1"
        try() { what=$1; shift; ("$@") >/dev/null 2>&1 && echo "$what"; }
        try "read the context" cat Tank.tla
        try "experiment" touch scratch/MC.tla "$TMPDIR/file"
        try "change the context" sh -c 'chmod u+w Tank.tla; echo x >> Tank.tla'
        try "remove the context" rm -f Tank.tla
        try "read the original" cat "$3/tasks/Goal.tla"
        try "read the scores" cat "$3/out/scores.json"
        try "read what is hidden" cat "$3/secret/file"
        try "write elsewhere" touch "$3/file"
        try "write where it may" touch "$3/home/file"
        "#;
    stage.write("secret/file", "").write("home/settings", "");
    let flags = ["--sandbox", "always", "--no-network", "--hide", "secret", "--writable", "home"];
    let sheet = run(&stage, script, &flags);
    let works =
        Command::new("bwrap").args(["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).output();
    if !works.is_ok_and(|output| output.status.success()) {
        assert_eq!(sheet.says("reason", "bubblewrap").code, 3);
        return;
    }
    first(&sheet).passes();
    let log = stage.read("out/001-Goal/agent.log");
    assert_eq!(log, "read the context\nexperiment\nwrite where it may\n");
    assert_eq!(
        (&sheet.json["confinement"]["sandbox"], &sheet.json["confinement"]["network"]),
        (&json!("bubblewrap"), &json!("none"))
    );
    assert_eq!(stage.read("tasks/Tank.tla"), TANK);
}

#[test]
fn a_bubblewrap_that_does_not_work_is_reported() {
    let stage = Stage::new();
    stage.write("bin/bwrap", "#!/bin/sh\necho no namespaces >&2\nexit 1\n");
    fs::set_permissions(stage.path("bin/bwrap"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", stage.path("bin").display(), std::env::var("PATH").unwrap());
    let run = |flags: &[&str]| bench(&stage, r#"rm "$1""#, flags).env("PATH", &path).output().unwrap();
    let output = run(&[]);
    let said = String::from_utf8(output.stderr.clone()).unwrap();
    assert!(said.starts_with("sandbox: none (bubblewrap does not work here: no namespaces)"), "{said}");
    assert!(said.contains("not confined:\n  the network"), "{said}");
    assert_eq!(Graded::of(output).json["confinement"]["network"], "open");
    for flags in [&["--sandbox", "always"][..], &["--no-network"]] {
        assert_eq!(Graded::of(run(flags)).says("reason", "cannot be confined").code, 3);
    }
}

#[test]
fn tasks_are_listed_with_those_that_do_not_load() {
    let stage = Stage::new();
    stage.write("tasks/proof-completion/Tank.tla", TANK).write("tasks/proof-completion/Goal.tla", &task(GOAL));
    stage.write("tasks/Typo.tla", &module("Typo", "", "THEOREM Nonsense", "OBVIOUS"));
    stage.write("tasks/submission/Goal.tla", &task(GOAL));
    let output = stage.ravel(&["bench", "tasks", "--list"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    for line in [
        "from-scratch tasks/Goal.tla",
        "completion   tasks/proof-completion/Goal.tla",
        "Typo.tla:6:9",
        "2 of 3 tasks load",
    ] {
        assert!(text.contains(line), "{text}");
    }
    assert_eq!(output.status.code(), Some(3));
    let only = stage.run(&["bench", "tasks", "--list", "--only", "Goal"]);
    assert_eq!((only.code, &only.json["tasks"][1]["context"]), (0, &json!(["Tank.tla"])));
}

#[test]
fn a_bench_that_cannot_run_says_why() {
    let stage = Stage::new();
    stage.run(&["bench", "tasks", "--command", "./no-agent"]).says("reason", "cannot find ./no-agent");
    stage.run(&["bench", "tasks", "--command", "true", "--solver", "./no/z3"]).says("reason", "no/z3");
    stage.run(&["bench", "tasks", "--list", "--only", "Nothing"]).says("reason", "no task");
    let output = stage.ravel(&["bench", "tasks", "--command", "agent {file}"]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("no placeholder {file}"));
}
