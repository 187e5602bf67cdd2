//! `ravel tlc`, run as a script or an editor runs it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

const SUCCESS: &str = "Model checking completed. No error has been found.";

const SPEC: &str = r#"---- MODULE Ring ----
EXTENDS Integers, TLC
VARIABLES x, y
Init == x = 0 /\ y = (<<1, 2>> :> {"s"})
Step(n) == x' = (x + n) % 3 /\ UNCHANGED y
Next == \E n \in {1} : Step(n)
Once == x < 1 /\ x' = x + 1 /\ y' = y
Boom == Assert(x < 1, "too big") /\ x' = x + 1 /\ y' = y
Grow == x' = x + 1 /\ y' = y
Talk == PrintT(<<"at", x>>) /\ Next
Spec == Init /\ [][Next]_<<x, y>>
Fair == Spec /\ WF_x(Next)
Zero == x = 0
Low == x < 2
High == x > 0
Never == <>(x = 5)
Up == [][x' > x]_x
Broken == x < 1 \/ y.z = 1
Wrong == 1 = 2
===="#;

/// A folder of one test's own, with the spec in it.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let folder = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("tlc-{name}")));
        let _ = fs::remove_dir_all(&folder.0);
        folder.write("Ring.tla", SPEC);
        folder
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    /// The exit code and standard output.
    fn tlc(&self, words: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        let output = command.arg("tlc").args(words.split_whitespace()).current_dir(&self.0).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    fn expect(&self, config: &str, flags: &str, code: i32, text: &str) -> String {
        self.write("Ring.cfg", config);
        let (actual, output) = self.tlc(&format!("Ring {flags}"));
        assert!(actual == code && output.contains(text), "{config} {flags} exits with {actual}:\n{output}");
        assert!(code == 0 || !output.contains(SUCCESS), "{output}");
        output
    }
}

/// The code of each message, once it is certain that each is closed before the next.
fn codes(output: &str) -> Vec<u32> {
    let markers: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("@!@!@")).collect();
    let code = |pair: &[&str]| {
        let code = pair[0].strip_prefix("STARTMSG ").unwrap().split(':').next().unwrap();
        assert_eq!(pair[1], format!("ENDMSG {code} @!@!@"));
        code.parse().unwrap()
    };
    markers.chunks(2).map(code).collect()
}

#[test]
fn each_outcome_has_its_line_and_its_exit_code() {
    let folder = Folder::new("outcomes");
    for (config, code, text) in [
        ("SPECIFICATION Spec", 0, SUCCESS),
        ("SPECIFICATION Spec", 0, "\n4 states generated, 3 distinct states found, 0 states left on queue.\n"),
        ("SPECIFICATION Spec", 0, "\nThe depth of the complete state graph search is 3.\n"),
        ("SPECIFICATION Spec POSTCONDITION Wrong", 10, "Error: Postcondition Wrong at line 19"),
        ("INIT Init NEXT Once", 11, "Error: Deadlock reached.\nError: The behavior up to this point is:\nState 1: <"),
        ("SPECIFICATION Spec INVARIANT Low", 12, "Error: Invariant Low is violated.\n"),
        ("SPECIFICATION Spec INVARIANT Low", 12, "\nState 3: <Step(1) line 5, col "),
        ("SPECIFICATION Spec INVARIANT High", 12, "Invariant High is violated by the initial state:\n/\\ x = 0\n"),
        ("SPECIFICATION Spec PROPERTY Wrong", 13, "Property Wrong is violated by the initial state:\n"),
        ("SPECIFICATION Spec PROPERTY Up", 13, "Error: Action property Up is violated.\n"),
        ("SPECIFICATION Spec PROPERTY Never", 13, "\nState 2: Stuttering\n"),
        ("SPECIFICATION Fair PROPERTY Never", 13, "\nBack to state 1: <"),
        ("INIT Init NEXT Boom", 14, "the second argument was:\ntoo big\n"),
        ("SPECIFICATION Spec INVARIANT Broken", 76, "\nState 2: <Step(1)"),
        ("SPECIFICATION Spec INVARIANT Never", 76, "[wrong-formula-level]"),
        ("SPECIFICATION Nothing", 151, "[unknown-config-name]"),
        ("SPECIFICATION {", 255, "Error: "),
    ] {
        folder.expect(config, "", code, text);
    }
    folder.expect("INIT Init NEXT Once", "-deadlock", 0, SUCCESS);
    folder.expect("", "-inv TRUE", 1, "Error: Ravel does not support -inv");
    assert_eq!(folder.tlc("Absent").0, 255);
    folder.write("Ring.tla", "---- MODULE Ring ----\nASSUME 1 = 2\n====");
    folder.expect("", "", 10, "Error: Assumption line 2, col ");
}

#[test]
fn the_editor_gets_its_messages_in_order() {
    let folder = Folder::new("editor");
    let flags = "-tool -modelcheck -config Ring.cfg -workers 1 -coverage 1 -fp 7 -dumptrace tlc Ring.tlc -nowarning";
    let output = folder.expect("SPECIFICATION Spec", flags, 0, "of module Ring>: 2:3\n");
    let mut order = codes(&output);
    order.retain(|&code| code != 2221);
    assert_eq!(order, [2262, 2187, 2220, 2219, 2185, 2189, 2190, 2193, 2201, 2773, 2772, 2202, 2200, 2199, 2194, 2186]);
    let path = output.lines().find_map(|line| line.strip_prefix("Parsing file ")).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), SPEC);

    let flags = "-tool -dumptrace tlc Ring.tlc";
    let output = folder.expect("SPECIFICATION Fair PROPERTY Never", flags, 13, "Ring.tlc is not written");
    assert!(codes(&output).windows(6).any(|codes| codes == [2116, 2264, 2217, 2217, 2217, 2122]), "{output}");
}

#[test]
fn a_parse_error_stands_where_the_editor_looks_for_it() {
    let folder = Folder::new("parse");
    folder.write("Ring.tla", "---- MODULE Ring ----\nA == missing\n====");
    let output = folder.expect("", "-tool", 150, "*** Errors: 1\n\nline 2, col 6 to line 2, col 12 of module Ring\n");
    assert_eq!(codes(&output), [2262, 2187, 2220, 2219, 2185, 3002, 2186]);
    assert!(output.find("*** Errors") < output.find("SANY finished."));
}

#[test]
fn continuing_shows_each_formula_and_exits_with_the_violation() {
    let output = Folder::new("continue").expect("SPECIFICATION Spec INVARIANTS Low Zero", "-continue", 12, "Zero is");
    assert!(output.contains("Invariant Low is violated."));
}

#[test]
fn only_a_finished_simulation_passes_without_an_answer() {
    let (folder, endless) = (Folder::new("unknown"), "INIT Init NEXT Grow");
    folder.expect(endless, "-Dtlc2.TLC.stopAfter=1", 255, "Error: The check has no answer: the time limit");
    folder.expect(endless, "-simulate -Dtlc2.TLC.stopAfter=1", 255, "Error: The check has no answer");
    let output = folder.expect(endless, "-simulate num=3 -workers 2 -depth 5 -seed -7", 0, " 6 traces generated");
    assert!(output.contains("Simulation using seed -7 ") && !output.contains(SUCCESS) && !output.contains("Error"));
    folder.expect("INIT Init NEXT Grow INVARIANT Low", "-simulate num=3", 12, "Invariant Low is violated.");
}

#[test]
fn a_difftrace_leaves_out_what_is_unchanged() {
    let output = Folder::new("diff").expect("SPECIFICATION Spec INVARIANT Low", "-difftrace", 12, ">\n/\\ x = 2\n\n");
    assert_eq!(output.matches("/\\ y = ").count(), 1);
}

#[test]
fn traces_are_written_in_each_format() {
    let folder = Folder::new("traces");
    let flags = "-dumpTrace json out/t.json -dumpTrace tla Whole.tla -dumpTrace tlcplain Plain.tla";
    folder.expect("SPECIFICATION Fair PROPERTY Never", flags, 13, "\"CounterExample written: out/t.json\"");
    let trace: Value = serde_json::from_str(&folder.read("out/t.json")).unwrap();
    assert_eq!(trace["counterexample"]["state"][2], json!([3, { "x": 2, "y": { "<<1, 2>>": ["s"] } }]));
    assert_eq!(trace["counterexample"]["action"][0][1]["name"], "Step");
    assert_eq!(trace["counterexample"]["action"][2][2][0], 1);

    let claim =
        r"Trace[3].x = 2 /\ <<3, Trace[3]>> \in CounterExample.state /\ \E s \in CounterExample.action : s[3][1] = 1";
    folder.write("Ring.tla", &format!("---- MODULE Ring ----\nEXTENDS Whole, Plain\nASSUME {claim}\n===="));
    folder.expect("", "", 0, SUCCESS);
}

#[test]
fn states_and_the_graph_are_dumped() {
    let folder = Folder::new("dump");
    let output = folder.expect("INIT Init NEXT Talk", "-dump states", 0, SUCCESS);
    assert_eq!(output.matches("<<\"at\", 2>>").count(), 1);
    assert!(folder.read("states.dump").ends_with("State 3:\n/\\ x = 2\n/\\ y = (<<1, 2>> :> {\"s\"})\n\n"));

    folder.expect("SPECIFICATION Spec INVARIANT Low", "-dump dot,actionlabels graph", 12, "Low is violated");
    let dot = folder.read("graph.dot");
    assert!(dot.contains(r#"0 [label="/\\ x = 0\n/\\ y = (<<1, 2>> :> {\"s\"})",style = filled]"#), "{dot}");
    assert!(dot.contains("\n2 -> 0 [label=\"Step"), "{dot}");

    folder.write("Ring.cfg", "SPECIFICATION Spec");
    let (code, output) = folder.tlc("Ring -dump Ring.tla/states");
    assert!(code == 255 && output.contains("Ring.tla/states.dump cannot be written"), "{output}");
}

#[test]
fn printing_can_go_to_a_file() {
    let folder = Folder::new("print");
    assert!(!folder.expect("INIT Init NEXT Talk", "-userFile user.txt", 0, SUCCESS).contains("\"at\""));
    assert_eq!(folder.read("user.txt"), "<<\"at\", 0>>\n<<\"at\", 1>>\n<<\"at\", 2>>\n");
}

#[test]
fn a_java_command_line_finds_its_library_and_configuration() {
    let folder = Folder::new("java");
    folder.write("models/Top.tla", "---- MODULE Top ----\nEXTENDS Ring\n====");
    folder.write("models/Small.cfg", "SPECIFICATION Spec");
    let (code, output) = folder.tlc("-Xmx1g -cp tla2tools.jar -DTLA-Library=. tlc2.TLC -note models/Top -config Small");
    assert!(code == 0 && output.contains(SUCCESS), "{output}");
}
