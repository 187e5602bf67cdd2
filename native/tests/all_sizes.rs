//! `ravel prove --all-sizes`, with a real solver. Each proof is checked again by `ravel proof`.
#![cfg(feature = "proofs")]

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The goal is not inductive: a lemma has to say who holds the lock.
const LOCK: &str = r#"CONSTANT Clients
VARIABLES held, place
Init == held = FALSE /\ place = [c \in Clients |-> "out"]
Take(c) == place[c] = "out" /\ ~held /\ held' = TRUE /\ place' = [place EXCEPT ![c] = "in"]
Give(c) == place[c] = "in" /\ held' = FALSE /\ place' = [place EXCEPT ![c] = "out"]
Next == \E c \in Clients : Take(c) \/ Give(c)
Spec == Init /\ [][Next]_<<held, place>> /\ \A c \in Clients : WF_<<held, place>>(Give(c))
Alone == \A c, d \in Clients : place[c] = "in" /\ place[d] = "in" => c = d"#;

const COUNT: &str = r"EXTENDS Naturals
CONSTANT N
VARIABLE n
Init == n = 0
Next == n < N /\ n' = n + 1
Spec == Init /\ [][Next]_n";

/// It takes a step only if `M` is larger than `N`, by more than `Margin`.
const GAP: &str = r"EXTENDS Naturals
CONSTANTS M, N
VARIABLE b
Spec == b = FALSE /\ [][M > N + Margin /\ b' = TRUE]_b";

struct Folder(TempDir);

impl Folder {
    fn with(name: &str, body: &str) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.module(name, body);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn module(&self, name: &str, body: &str) {
        self.write(&format!("{name}.tla"), &format!("---- MODULE {name} ----\n{body}\n====\n"));
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.0.path().join("cache")).args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The report, which must go with this exit code.
    fn prove(&self, arguments: &str, code: i32) -> Value {
        let output = self.run(&format!("prove --all-sizes --output json {arguments}"));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(code), "{report:#}");
        report
    }

    fn assert_passes(&self, line: &str) {
        let output = self.run(line);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

fn says(value: &Value, words: &str) -> bool {
    value.to_string().contains(words)
}

#[test]
fn the_invariant_of_three_managers_is_proved_for_any_number() {
    let folder = Folder(TempDir::new().unwrap());
    folder.write("TwoPhaseCommit.tla", include_str!("../../examples/TwoPhaseCommit.tla"));
    folder.write("TwoPhaseCommit.cfg", include_str!("../../examples/TwoPhaseCommit.cfg"));
    let report = folder.prove("TwoPhaseCommit.tla", 0);
    assert_eq!(report["scope"]["constants"], json!({}));
    assert_eq!(report["all_sizes"]["not_covered"], json!(["deadlock"]));
    assert_eq!(report["all_sizes"]["path"], "TwoPhaseCommit_proof.tla");
    assert!(!folder.read("TwoPhaseCommit_proof.tla").unwrap().contains("OMITTED"));
    folder.assert_passes("proof check TwoPhaseCommit_proof.tla");
}

#[test]
fn junit_says_what_was_proved_and_counts_no_states() {
    let folder = Folder::with("Lock", LOCK);
    folder.write("Lock.cfg", "SPECIFICATION Spec CONSTANT Clients = {a, b} INVARIANT Alone");
    let xml = String::from_utf8(folder.run("prove Lock.tla --all-sizes --output junit").stdout).unwrap();
    assert!(xml.contains("for all constants") && xml.contains("Lock_proof.tla") && !xml.contains("distinct"), "{xml}");
}

#[test]
fn a_task_gets_a_submission_that_passes_however_it_was_saved() {
    let folder = Folder::with("Lock", LOCK);
    let task = |helpers: &str| {
        format!(
            "---- MODULE Task ----\nEXTENDS Lock, TLAPS\n{helpers}THEOREM Spec => []Alone\n\
             \\* BEGIN AGENT PROOF\nPROOF OBVIOUS\n\\* END AGENT PROOF\n===="
        )
    };
    let with_helpers = task("\\* BEGIN AGENT HELPERS\n\\* END AGENT HELPERS\n");
    for text in [format!("\u{feff}{}", with_helpers.replace('\n', "\r\n")), task("")] {
        folder.write("Task.tla", &text);
        folder.prove("Task.tla", 0);
        assert_eq!(folder.read("Task.tla").unwrap(), text);
        folder.assert_passes("proof grade Task.tla submission/Task.tla");
    }
}

#[test]
fn bounds_of_the_instance_are_widened_and_assumptions_are_cited() {
    let folder =
        Folder::with("Count", &format!("{COUNT}\nASSUME Large == N \\in Nat /\\ N > 4\nTHEOREM Spec => [](n <= N)"));
    let report = folder.prove("Count.tla --out Bounded.tla", 0);
    assert_eq!(report["all_sizes"]["instances"][0]["constants"], json!({ "N": "5" }));
    assert_eq!(report["all_sizes"]["assumptions"], json!(["Large"]));
    folder.assert_passes("proof check Bounded.tla");
}

#[test]
fn nameless_actions_local_definitions_and_a_block_for_a_configuration_are_no_obstacle() {
    let folder = Folder::with("Sets", "Has(S, e) == e \\in S");
    let spec = r"---- MODULE Move ----
CONSTANT Items
VARIABLES here, there
Lib == INSTANCE Sets
LOCAL Always == TRUE
Init == here = Items /\ there = {}
Next == \E item \in Items : \/ /\ Lib!Has(here, item) /\ Always
                               /\ here' = here \ {item} \* One way.
                               /\ there' = there \cup {item}
                            \/ /\ here' = Items
                               /\ there' = {}
item == 0
IndInv == \A it \in Items : Lib!Has(here, it) # Lib!Has(there, it)
====
---- CONFIG Move ----
INIT Init NEXT Next INVARIANT IndInv CONSTANT Items = {1, 2}
====";
    folder.write("Move.tla", spec);
    folder.prove("Move.tla --out new/Moved.tla", 0);
    folder.assert_passes("proof check new/Moved.tla --library .");
}

#[test]
fn theorems_about_finite_sets_are_cited() {
    let body = r"EXTENDS Naturals, FiniteSets
CONSTANT Guests
VARIABLE seated
Sit(g) == Cardinality(seated) < 2 /\ seated' = seated \cup {g}
Spec == seated = {} /\ [][\E g \in Guests : Sit(g)]_seated
THEOREM Spec => [](Cardinality(seated) <= 2)";
    let folder = Folder::with("Seat", body);
    assert!(says(&folder.prove("Seat.tla", 0)["all_sizes"]["library"], "FS_Union"));
    folder.assert_passes("proof check Seat_proof.tla");
}

#[test]
fn a_violation_has_its_trace_even_if_only_another_instance_shows_it() {
    let folder = Folder::with("Gap", &format!("{}\nTHEOREM Spec => [](b = FALSE)", GAP.replace("Margin", "0")));
    let report = folder.prove("Gap.tla --dump-trace trace.json", 1);
    assert_eq!(report["scope"]["constants"], json!({ "M": "4", "N": "3" }));
    assert_eq!(report["trace"]["states"].as_array().unwrap().len(), 2);
    assert_eq!(report["violation"]["location"]["line"], 6);
    assert!(folder.read("trace.json").is_some() && folder.read("Gap_proof.tla").is_none());
}

#[test]
fn what_holds_only_of_small_instances_is_unknown() {
    let rest = "TypeOK == b \\in BOOLEAN\nStill == b = FALSE\nTHEOREM Spec => []Still";
    let folder = Folder::with("Gap", &format!("{}\n{rest}", GAP.replace("Margin", "90")));
    let report = folder.prove("Gap.tla", 3);
    assert!(says(&report["reason"], "no proof was found of Still after (M > N + 90"), "{report:#}");
    assert_eq!(report["all_sizes"]["held"], json!(["TypeOK"]));
    assert!(says(&report["all_sizes"]["hint"], "ASSUME M") && folder.read("Gap_proof.tla").is_none());
}

#[test]
fn a_run_that_need_not_be_the_specs_refutes_nothing() {
    let goal = "Low == n < 2\nTHEOREM Spec => []Low";
    let folder = Folder::with("Count", &format!("{COUNT}\nASSUME N \\in 0..1\n{goal}"));
    assert!(says(&folder.prove("Count.tla --constant N=3", 3)["reason"], "an assumption is false"));

    folder.write("Other.cfg", "SPECIFICATION Spec INVARIANT Low CONSTANT N = 1 Low <- Init");
    assert!(says(&folder.prove("Count.tla --config Other.cfg", 3)["reason"], "another meaning for Low"));

    folder.module("Count", &format!("{COUNT}\nAXIOM N \\in 0..1\n{goal}"));
    let report = folder.prove("Count.tla", 0);
    assert!(says(&report["all_sizes"]["instances"][0], "may not satisfy the AXIOMs"));

    let fork = "VARIABLE x\nNext == x = 0 /\\ x' \\in {1, 2}\nSpec == x = 0 /\\ [][Next]_x /\\ WF_x(FAIR)\nTHEOREM Spec => [](x # 1)";
    for (fair, exit) in [("Next", 1), ("x = 0 /\\ Next", 1), ("x = 1 /\\ x' = 3", 3)] {
        folder.module("Fork", &fork.replace("FAIR", fair));
        folder.prove("Fork.tla", exit);
    }
}

#[test]
fn only_an_unedited_proof_of_its_own_is_replaced() {
    let folder = Folder::with("Lock", &format!("{LOCK}\nLive == <>held"));
    folder.write("Lock.cfg", "SPECIFICATION Spec INVARIANT Alone PROPERTY Live CONSTANT Clients = {a, b, c}");
    let text = String::from_utf8(folder.run("prove Lock.tla --all-sizes").stdout).unwrap();
    assert!(text.contains("holds: Spec => []Alone; for all") && text.contains("not covered: deadlock, Live"), "{text}");
    folder.prove("Lock.tla", 0);

    let edited = folder.read("Lock_proof.tla").unwrap() + "A note.\n";
    folder.write("Lock_proof.tla", &edited);
    for arguments in ["Lock.tla", "Lock.tla --out Lock.tla", "Lock.tla --out ./Lock.cfg"] {
        assert!(says(&folder.prove(arguments, 2)["diagnostics"], "would be overwritten"));
    }
    assert_eq!(folder.read("Lock_proof.tla").unwrap(), edited);
}

#[test]
fn mistakes_are_errors() {
    let folder = Folder::with("Lock", &format!("{LOCK}\nTHEOREM Spec => []Alone"));
    folder.module("Count", COUNT);
    folder.write("Typo.cfg", "SPECIFICATION Spec INVARIANT Alne CONSTANT Clients = {a}");
    for (arguments, words) in [
        ("Count.tla", "no invariant to prove"),
        ("Missing.tla", "Missing.tla"),
        ("Lock.tla --config Typo.cfg", "Alne"),
        ("Lock.tla --constant Clents=1", "Clents"),
        ("Lock.tla --out a-b.tla", "cannot hold a new module"),
        ("Lock.tla --depth 3", "cannot be used with"),
        ("net.pnml", "does not apply to a net"),
    ] {
        assert!(says(&folder.prove(arguments, 2)["diagnostics"], words), "{arguments}");
    }
}

#[test]
fn without_a_solver_the_answer_is_unknown() {
    let folder = Folder::with("Lock", &format!("{LOCK}\nTHEOREM Spec => []Alone"));
    let output = folder.command("prove Lock.tla --all-sizes").env("PATH", folder.0.path()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.code() == Some(3) && text.contains("install"), "{text}");
    assert!(folder.read("Lock_proof.tla").is_none());
}

#[test]
fn the_npm_command_refuses_the_flag() {
    use ravel_report::command_line::{Invocation, Surroundings, parse_for_npm};
    let arguments = ["prove", "Spec.tla", "--all-sizes"].map(Into::into);
    let Invocation::Reply(exit) = parse_for_npm(&arguments, &Surroundings::default()) else {
        panic!("it was accepted")
    };
    assert!(exit.code == 2 && exit.stderr.contains("`--all-sizes` needs the native ravel binary"));
}

#[test]
fn a_spec_that_depends_on_the_run_is_not_proved() {
    for value in ["RandomElement(1..1000)", "TLCGet(\"level\")"] {
        let body = format!(
            "EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = {value}\nNext == x' = {value}\nSame == x = {value}"
        );
        let folder = Folder::with("M", &body);
        folder.write("M.cfg", "INIT Init NEXT Next INVARIANT Same");
        assert!(says(&folder.prove("M.tla", 3)["reason"], "depends on the run"));
    }
}

#[test]
fn a_local_name_does_not_take_the_librarys_meaning() {
    let body = format!("{COUNT}\nLOCAL Force == n < 5");
    let configured = Folder::with("M", &body);
    configured.write("M.cfg", "CONSTANT N = 3 SPECIFICATION Spec INVARIANT Force");
    for folder in [configured, Folder::with("M", &format!("{body}\nTHEOREM Spec => []Force"))] {
        assert!(says(&folder.prove("M.tla", 3)["reason"], "`Force` is LOCAL"));
    }
}
