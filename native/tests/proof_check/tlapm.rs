use std::fs;

use serde_json::Value;

use crate::{Stage, reason, statuses};

const BODY: &str = "LEMMA One == 1 = 1\n  OBVIOUS\nTHEOREM Two == 2 = 2\n<1>1. 3 = 3\n  BY One\n<1> QED\n  OBVIOUS";

fn block(fields: &[String]) -> String {
    let lines: String = fields.iter().map(|field| format!("@!!{field}\n")).collect();
    format!("@!!BEGIN\n{lines}@!!END\n\n")
}

/// Announces `count` obligations, and gives each of `news`, which is a line and a status with perhaps a reason.
fn messages(count: usize, news: &[(u32, &str)]) -> String {
    let obligation = |&(line, status): &(u32, &str)| {
        let status = format!("status:{}", status.replace('/', "\n@!!reason:"));
        let text = "obl:ASSUME NEW x\nPROVE x = x".into();
        block(&["type:obligation".into(), format!("id:{line}"), format!("loc:{line}:3:{line}:9"), status, text])
    };
    block(&["type:obligationsnumber".into(), format!("count:{count}")])
        + &String::from_iter(news.iter().map(obligation))
}

fn check(stage: &Stage, stderr: &str, code: u8) -> Value {
    fs::write(stage.path("stderr"), stderr).unwrap();
    let body = format!("echo \"$* in\" * >\"$STAGE/call\"; mkdir .tlacache; cat \"$STAGE/stderr\" >&2; exit {code}");
    stage.script("tlapm", "1.6.0", &body);
    stage.json("--tlapm=../tlapm --workers 3")
}

const PROVED: [(u32, &str); 5] =
    [(4, "to be proved"), (4, "trivial"), (7, "failed/timeout"), (7, "proved"), (9, "proved")];

#[test]
fn its_results_go_to_the_steps() {
    let stage = Stage::new(BODY);
    let report = check(&stage, &messages(3, &PROVED), 0);
    assert_eq!([&report["verdict"], &report["engine"], &report["leaves"][0]["method"]], ["holds", "tlapm", "tlapm"]);
    assert_eq!(fs::read_to_string(stage.path("call")).unwrap(), "--toolbox 0 0 --threads 3 ./M.tla in M.tla\n");
    assert!(!stage.path("work/.tlacache").exists());

    let report = check(&stage, &messages(3, &[(4, "failed/false"), (7, "proved"), (9, "proved")]), 0);
    assert_eq!(statuses(&report, "leaves"), "3 failed, 6 proved, 8 proved");
    assert_eq!(statuses(&report, "theorems"), "3 failed, 5 undecided");
}

#[test]
fn its_exit_status_alone_proves_nothing() {
    let stage = Stage::new(BODY);
    let error = block(&["type:error".into(), "msg:cannot\nparse".into()]);
    let cases = [
        (String::new(), 0, "tlapm failed: it reported no obligations"),
        (messages(0, &[]), 0, "2 of 2 theorems not proved"),
        (messages(4, &PROVED), 0, "tlapm failed: it announced 4 obligations, and reported on 3"),
        (messages(3, &[(4, "proved"), (7, "proved"), (9, "being proved")]), 0, "1 of 2 theorems not proved"),
        (messages(2, &[(4, "proved"), (7, "proved")]), 0, "1 of 2 theorems not proved"),
        (messages(3, &PROVED) + &error, 0, "tlapm failed: cannot parse"),
        (format!("FATAL: out of memory\n{}", messages(3, &PROVED)), 3, "tlapm failed: FATAL: out of memory"),
    ];
    for (stderr, code, expected) in cases {
        let report = check(&stage, &stderr, code);
        assert!(reason(&report).starts_with(expected), "{report}");
    }
    stage.module("M", &BODY.replacen("OBVIOUS", "OMITTED", 1));
    assert_eq!(statuses(&check(&stage, &messages(2, &PROVED[2..]), 0), "theorems"), "3 omitted, 5 undecided");
    assert!(reason(&stage.json("--tlapm=../missing")).contains("install the TLA+ Proof System"));
}
