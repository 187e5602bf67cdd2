use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::{PATIENT, Stage, reason, report, statuses};

const SUM: &str = "THEOREM \\A n \\in Nat : n + 1 > n OBVIOUS";
const Z3: &str = "Z3 version 4.0.0";
const MOCK: &str = "--solver ../mock --no-counterexamples";

/// Starts a child that outlives it unless its whole group is killed.
const HANGS: &str = "sleep 600 & echo $! >>\"$STAGE/pids\"; wait";

#[test]
fn with_no_solver_only_what_needs_none_is_decided() {
    let stage = Stage::new(&format!(
        "VARIABLE x\n{SUM}\nTHEOREM [](x = 1) => <>(x = 1) BY PTL\nTHEOREM ASSUME x = 1 PROVE x = 1 OBVIOUS"
    ));
    let mut command = stage.command("");
    command.env("PATH", stage.path("nowhere"));
    let found = report(command);
    assert_eq!(statuses(&found, "theorems"), "4 undecided, 5 proved, 6 proved");
    assert!(reason(&found).contains("apt install z3") && found["engine"] == "none", "{found}");
    stage.script("mock", "cat 9.1", "echo unsat");
    assert!(reason(&stage.json(MOCK)).contains("is neither z3 nor cvc5"));
}

#[test]
fn cvc5_is_taken_where_there_is_no_z3() {
    let stage = Stage::new(SUM);
    stage.script("cvc5", "This is cvc5 version 1.0.3", "[ \"$1\" = --lang=smt2 ] && echo unsat");
    let mut command = stage.command(PATIENT);
    command.env("PATH", stage.path(""));
    let found = report(command);
    assert_eq!([&found["verdict"], &found["engine"], &found["engine_version"]], ["holds", "cvc5", "1.0.3"]);
}

#[test]
fn only_a_clean_unsat_is_a_proof() {
    let stage = Stage::new(SUM);
    let replies =
        ["echo unsat; exit 1", "echo '(error x)'; echo unsat", "echo unsat >&2", "kill -9 $$", "echo unknown"];
    for reply in replies {
        stage.script("mock", Z3, reply);
        assert_eq!(statuses(&stage.json(MOCK), "leaves"), "3 undecided", "{reply}");
    }
    stage.script("mock", Z3, "echo sat");
    assert_eq!(stage.json(MOCK)["verdict"], "violated");
    assert!(!stage.path("cache").exists());
}

fn entries(stage: &Stage) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    inside(stage.path("cache/ravel/proofs-1")).flat_map(inside).collect()
}

#[test]
fn a_proof_is_remembered_by_its_content_and_its_solver() {
    let stage = Stage::new(SUM);
    let runs = |words: &str| {
        let report = stage.json(&format!("{MOCK} {PATIENT} {words}"));
        assert_eq!(report["verdict"], "holds");
        ["queries", "cached"].map(|it| report["stats"][it].as_u64().unwrap())
    };
    stage.script("mock", Z3, "echo unsat");
    assert_eq!([runs("--no-cache"), runs(""), runs(""), runs("--no-cache")], [[1, 0], [1, 0], [0, 1], [1, 0]]);
    stage.module("M", &format!("Unrelated == 1\n\n{SUM}"));
    assert_eq!(runs(""), [0, 1]);
    fs::write(&entries(&stage)[0], "prov").unwrap();
    assert_eq!([runs(""), runs("")], [[1, 0], [0, 1]]);
    stage.module("M", &SUM.replace("+ 1", "+ 2"));
    assert_eq!(runs(""), [1, 0]);
    // Attempts that came to nothing are not made again.
    stage.script("mock", "Z3 version 4.0.1", "case \"$*\" in *mbqi=true*) echo unsat ;; *) echo unknown ;; esac");
    assert_eq!([runs(""), runs("")], [[3, 0], [0, 1]]);
}

#[test]
fn the_cache_is_never_beside_the_spec_and_never_in_the_way() {
    let stage = Stage::new(SUM);
    let mut command = stage.command(PATIENT);
    command.env("XDG_CACHE_HOME", "here").env("HOME", ".").env_remove("LOCALAPPDATA");
    assert_eq!(report(command)["verdict"], "holds");
    assert_eq!(fs::read_dir(stage.path("work")).unwrap().count(), 1);
    fs::write(stage.path("cache"), "a file").unwrap();
    assert_eq!(stage.json(PATIENT)["verdict"], "holds");
}

#[test]
fn runs_can_share_a_cache() {
    let stage = Stage::new(&Vec::from_iter((1..=8).map(|it| SUM.replace("+ 1", &format!("+ {it}")))).join("\n"));
    stage.script("mock", Z3, "echo unsat");
    let runs = [(); 3].map(|()| stage.command(&format!("{MOCK} {PATIENT}")).stdout(Stdio::null()).spawn().unwrap());
    assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 3]);
    assert_eq!((entries(&stage).len(), &stage.json(MOCK)["stats"]["cached"]), (8, &8.into()));
}

#[test]
fn solvers_run_side_by_side() {
    let stage = Stage::new(&format!("{SUM}\n{}", SUM.replace("+ 1", "+ 2")));
    let meets = "echo >>\"$STAGE/here\"; until [ $(wc -l <\"$STAGE/here\") -ge 2 ]; do sleep 0.05; done; echo unsat";
    stage.script("mock", Z3, meets);
    let report = stage.json(&format!("{MOCK} {PATIENT} --workers 2"));
    assert_eq!((&report["verdict"], &report["stats"]["queries"]), (&"holds".into(), &2.into()));
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    assert!((0..3000).any(|_| is_so() || (sleep(Duration::from_millis(20)), false).1), "{what}");
}

fn assert_none_is_left(stage: &Stage) {
    for pid in fs::read_to_string(stage.path("pids")).unwrap_or_default().lines() {
        // A killed process stays listed until its new parent waits for it, but has no command line.
        wait_until(pid, || fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty());
    }
}

// Limit: Time for one obligation
#[test]
fn a_solver_that_overruns_is_killed() {
    let stage = Stage::new(SUM);
    stage.script("mock", Z3, HANGS);
    let report = stage.json(&format!("{MOCK} --step-timeout 0.01"));
    assert_eq!(report["leaves"][0]["reason"], "the solver found no proof in time");
    let report = stage.json(&format!("{MOCK} {PATIENT} --timeout 0.5"));
    assert_eq!(reason(&report), "the time limit of 0.5 s was reached");
    assert_none_is_left(&stage);
}

#[test]
fn an_interruption_ends_the_solvers_and_gives_a_report() {
    let stage = Stage::new(SUM);
    stage.script("mock", Z3, HANGS);
    let run = stage.command(&format!("{MOCK} {PATIENT}")).stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the solver starts", || stage.path("pids").exists());
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap().success());
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stdout).unwrap().contains("unknown: the check was interrupted"));
    assert_none_is_left(&stage);
}

// Limit: Time for one obligation
#[test]
fn the_attempts_at_an_obligation_share_ten_seconds() {
    let stage = Stage::new(SUM);
    stage.script("mock", Z3, "echo \"$*\" >>\"$STAGE/flags\"; echo unknown");
    assert_eq!(statuses(&stage.json(MOCK), "leaves"), "3 undecided");
    let flags = fs::read_to_string(stage.path("flags")).unwrap();
    let times = flags.split_whitespace().filter_map(|flag| flag.strip_prefix("-t:")?.parse::<u32>().ok());
    assert_eq!(times.sum::<u32>(), 10_000, "{flags}");
}

// Limit: Memory of one z3
#[test]
fn a_solver_that_runs_out_of_its_memory_decides_nothing() {
    let stage = Stage::new(SUM);
    let is_limited = r#"case " $* " in *" -memory:2000 "*) echo '(error "out of memory")' >&2; exit 101;; esac"#;
    stage.script("mock", Z3, &format!("{is_limited}; echo unsat"));
    let report = stage.json(&format!("{MOCK} {PATIENT}"));
    assert_eq!(statuses(&report, "leaves"), "3 undecided");
    assert!(report["leaves"][0]["reason"].as_str().unwrap().contains("out of memory"), "{report}");
}

// Limit: Output of a solver or of tlapm
#[test]
fn an_answer_after_a_flood_of_output_is_not_heard() {
    for (spaces, status) in [(1 << 20, "3 proved"), (64 << 20, "3 undecided")] {
        let stage = Stage::new(SUM);
        stage.script("mock", Z3, &format!("head -c {spaces} /dev/zero | tr '\\0' ' '; echo unsat"));
        assert_eq!(statuses(&stage.json(&format!("{MOCK} {PATIENT}")), "leaves"), status);
    }
}
