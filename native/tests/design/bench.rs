use serde_json::{Value, json};

use crate::stage::*;

fn stage() -> Stage {
    let (plan, sound, deadlocking) = (plan(ir()), fenced(&sound()), fenced(&deadlocking()));
    let tasks: [&[&str]; 3] = [&[&sound, APPROVAL], &[&deadlocking, &sound, APPROVAL], &[&deadlocking, "no"]];
    let stage = Stage::new(&tasks.map(|replies| [&[QUESTIONS, &plan], replies].concat()).concat());
    for name in ["a.md", "b.txt", "c.md", "README.md", "d.json"] {
        stage.write(&format!("tasks/{name}"), &format!("# Task {name}\nA cook and a waiter."));
    }
    stage
}

#[test]
fn first_tries_and_repairs_are_counted() {
    let stage = stage();
    let report = stage.json("protocol bench tasks --attempts 2");
    let counts = ["total", "passed", "first_try", "repairs"].map(|name| report[name].as_u64().unwrap());
    assert_eq!((counts, &report["verdict"]), ([3, 2, 1, 1], &json!("violated")));
    assert_eq!((&report["tasks"][1]["task"], &report["tasks"][1]["usage"]["requests"]), (&json!("b.txt"), &json!(5)));
    assert_eq!(serde_json::from_str::<Value>(&stage.read("bench/results.json")).unwrap(), report);
    assert!(stage.read("bench/b_txt/spec/summary.json").contains("\"task\": \"Task b.txt\""));
}

#[test]
fn the_table_has_a_row_for_each_task() {
    let run = stage().typing("protocol bench tasks --attempts 2", "");
    let rows: Vec<_> = run.stdout.lines().collect();
    assert!(rows[1].starts_with("a.md   first try        0         4"), "{}", run.stdout);
    assert!(rows[2].starts_with("b.txt  repaired         1") && rows[3].ends_with("deadlock, unusable-reply"));
    assert_eq!(rows[5], "failed: 2 of 3 passed, 1 at the first try");
}

#[test]
fn a_model_that_cannot_start_ends_the_bench() {
    let run = stage().ravel("protocol bench tasks --model command:./none --output json");
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.code, report["tasks"].as_array().unwrap().len()), (2, 1));
}

#[test]
fn a_folder_without_tasks_is_an_error() {
    let stage = Stage::new(&[]);
    assert_eq!(stage.json("protocol bench asked")["diagnostics"][0]["code"], "file-not-found");
    assert_eq!(stage.json("protocol bench none")["diagnostics"][0]["code"], "unreadable-file");
}
