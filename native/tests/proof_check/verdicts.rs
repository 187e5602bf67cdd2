use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::{PATIENT, Stage, reason, statuses};

const MUTEX: &str = include_str!("../../../examples/proofs/Mutex.tla");

fn example(text: &str, name: &str) -> Stage {
    let stage = Stage::new("");
    fs::write(stage.path("work/M.tla"), text.replacen(name, "M", 1)).unwrap();
    stage
}

#[test]
fn the_examples_are_proved_however_they_are_saved() {
    let saved = format!("\u{feff}{}", MUTEX.trim_end().replace('\n', "\r\n"));
    let report = example(&saved, "Mutex").json(PATIENT);
    assert_eq!(statuses(&report, "theorems"), "35 proved, 55 proved");
    assert_eq!((&report["verdict"], &report["stats"]["steps"]["proved"]), (&"holds".into(), &10.into()));

    let report = example(include_str!("../../../examples/proofs/Parity.tla"), "Parity").json(PATIENT);
    assert_eq!(report["verdict"], "holds", "{report}");
    assert_eq!(report["theorems"][0]["library"][0]["name"], "NatInduction");
    let leaves = report["leaves"].as_array().unwrap();
    assert_eq!(Vec::from_iter(leaves.iter().filter(|it| it["kind"] == "side").map(|it| &it["line"])), [13]);
}

#[test]
fn a_false_step_fails_with_a_counterexample() {
    let stage = Stage::new("CONSTANT N\nASSUME Size == N \\in Nat\nTHEOREM Large == N > 1 BY Size");
    let report = stage.json("--step-timeout 0.2");
    assert_eq!((&report["verdict"], &*statuses(&report, "theorems")), (&"violated".into(), "5 failed"));
    let value = &report["leaves"][0]["counterexample"]["values"][0];
    assert!(value["name"] == "N" && (value["value"] == "0" || value["value"] == "1"), "{report}");
    let (_, text) = stage.text("--step-timeout 0.2");
    assert!(text.contains("error[step-failed]: Large fails") && text.contains("5 | THEOREM Large"), "{text}");
}

#[test]
fn the_hint_names_what_is_not_cited() {
    let stage = Stage::new(
        "CONSTANTS N, K\nASSUME Size == N \\in Nat\nASSUME Other == K \\in Nat\n\
         Low == 0\nGood == N >= Low\nTHEOREM Good BY DEF Good",
    );
    let report = stage.json("--step-timeout 0.2");
    let hint = "closed in the goal, until DEF names them: Low\nassumptions that BY does not cite: Size";
    assert_eq!(report["leaves"][0]["hint"], hint);
}

const LEMMAS: &str = r"CONSTANTS N, K
ASSUME Size == N \in Nat
AXIOM Same == K = N
LEMMA Open == N = 10 OMITTED
LEMMA Between == N < 11 BY Open
THEOREM Last == N < 12 BY Between, Size
THEOREM Apart == K >= 0
<1>1. N >= 0
  BY Size
<1> QED BY <1>1, Same
THEOREM Bare == N = N";

#[test]
fn a_theorem_on_an_unproved_lemma_is_not_proved() {
    let stage = Stage::new(LEMMAS);
    let report = stage.json(PATIENT);
    assert_eq!(statuses(&report, "theorems"), "6 omitted, 7 undecided, 8 undecided, 9 proved, 13 omitted");
    assert_eq!(reason(&report), "4 of 5 theorems not proved");
    let apart = &report["theorems"][3];
    assert_eq!([&apart["assumptions"][0]["name"], &apart["axioms"][0]["name"]], ["Size", "Same"]);
    let (_, text) = stage.text(&format!("{PATIENT} --steps"));
    assert!(text.contains("    8  Last     undecided  1 proved; rests on the unproved Open\n"), "{text}");
    assert!(text.contains("proved     M.tla:10:1  step <1>1 of Apart\n"), "{text}");
}

#[test]
fn a_part_can_be_chosen_by_name_or_by_line() {
    let stage = Stage::new(LEMMAS);
    let leaves = |words: &str| {
        let report = stage.json(&format!("{PATIENT} {words}"));
        format!("{}: {}", report["verdict"].as_str().unwrap(), statuses(&report, "leaves"))
    };
    assert_eq!(leaves("--theorem Apart"), "holds: 10 proved, 12 proved");
    assert_eq!(leaves("--lines 9"), "holds: 10 proved, 12 proved");
    assert_eq!(leaves("--theorem Last"), "unknown: 6 omitted, 7 proved, 8 proved");
    assert_eq!(leaves("--lines 11"), "unknown: 10 proved");
    for mistake in ["--theorem Size", "--lines 3-5", "--lines 9-3", "--lines 0", "--step-timeout -1"] {
        assert_eq!(stage.json(mistake)["diagnostics"][0]["code"], "usage", "{mistake}");
    }
}

#[test]
fn what_is_not_checked_does_not_hold() {
    assert_eq!(reason(&Stage::new("One == 1").json("")), "the module has no theorem");
    let inner = Stage::new("---- MODULE Inner ----\nTHEOREM FALSE OBVIOUS\n====\nTHEOREM TRUE OBVIOUS");
    assert!(reason(&inner.json(PATIENT)).starts_with("the theorem on line 4 is not checked"));
    assert_ne!(
        Stage::new("THEOREM ASSUME NEW P, P PROVE P OBVIOUS\nUSE 1 = 2").json("--step-timeout 0.2")["verdict"],
        "holds"
    );
    assert_eq!(Stage::new("THEOREM TRUE BY Missing").json("")["diagnostics"][0]["code"], "unknown-name");
}

#[test]
fn a_lemma_from_another_module_is_checked_too() {
    let stage = Stage::new("INSTANCE Base\nTHEOREM FALSE BY Wrong");
    stage.module("Base", "LEMMA Wrong == FALSE OBVIOUS\nLEMMA Unused == FALSE OBVIOUS");
    let report = stage.json("--step-timeout 0.2");
    assert_eq!(report["theorems"][0]["unproved"][0]["name"], "Wrong");
    let files = report["leaves"].as_array().unwrap().iter().map(|it| format!("{} {}", it["file"], it["imported"]));
    assert_eq!(Vec::from_iter(files), ["\"Base.tla\" true", "\"M.tla\" false"]);
    assert_ne!(report["verdict"], "holds");
}

#[test]
fn the_printed_obligations_are_a_script_for_a_solver() {
    let (code, script) = Stage::new(LEMMAS).text("--print-smt --theorem Apart");
    assert!(code == 0 && script.starts_with("; M.tla:10, obligation 1 of 1\n"), "{script}");
    let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    z3.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert_eq!(z3.wait_with_output().unwrap().stdout, b"unsat\nunsat\n");
}
