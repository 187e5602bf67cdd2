//! `ravel codegen`. The modules are compiled by rustc and run.

#![cfg(feature = "authors")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// With a copy of the examples and of the specs for these tests.
struct Folder(TempDir);

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

impl Folder {
    fn new() -> Folder {
        let folder = Folder(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        for file in [files("../examples"), files("tests/specs/codegen")].concat() {
            fs::copy(&file, folder.0.path().join(file.file_name().unwrap())).unwrap();
        }
        folder
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The exit code, and standard output followed by standard error.
    fn run(&self, program: impl AsRef<Path>, line: &str) -> (i32, String) {
        let mut command = Command::new(program.as_ref());
        let output = command.args(line.split(' ')).current_dir(&self.0).env_remove("CLICOLOR_FORCE").output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    #[track_caller]
    fn ravel(&self, code: i32, line: &str) -> String {
        let (actual, text) = self.run(env!("CARGO_BIN_EXE_ravel"), line);
        assert_eq!(actual, code, "ravel {line}\n{text}");
        text
    }

    /// Gives a way to run the program.
    #[track_caller]
    fn compile(&self, name: &str, edition: u32) -> impl Fn(&str) -> String {
        let (code, text) = self.run("rustc", &format!("--edition {edition} -D warnings {name}.rs"));
        assert_eq!(code, 0, "{text}");
        let program = self.0.path().join(name);
        move |line| self.run(&program, line).1
    }

    /// `Next` may use the variables `x` and `y`.
    fn spec(&self, next: &str) {
        let start = "---- MODULE T ----\nEXTENDS Integers, Sequences, TLC\nVARIABLES x, y\nInit == x = 1 /\\ y = 1";
        self.write("T.tla", &format!("{start}\nNext == {next}\n===="));
        self.write("T.cfg", "INIT Init NEXT Next");
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[test]
fn each_module_finds_the_states_that_a_check_finds() {
    let folder = Folder::new();
    let configs = [files("../examples"), files("tests/specs/codegen")].concat();
    let configs = configs.iter().filter(|it| it.extension().unwrap() == "cfg" && it.with_extension("tla").exists());
    let specs: Vec<_> = configs.map(|it| it.file_stem().unwrap().to_str().unwrap()).collect();
    let (mut modules, mut arms) = (String::new(), String::new());
    for spec in &specs {
        let name = spec.to_lowercase();
        folder.ravel(0, &format!("codegen {spec}.tla --out {name}"));
        modules += &format!("pub mod {name};\n");
        arms += &format!("{spec:?} => print!(\"{{:?}}\", {name}::harness::explore()),\n");
    }
    folder.write(
        "all.rs",
        &format!("{modules}fn main() {{ match &*std::env::args().nth(1).unwrap() {{ {arms} _ => {{}} }} }}"),
    );
    let explore = folder.compile("all", 2021);
    assert!(specs.len() > 15);
    for spec in specs {
        let (_, report) =
            folder.run(env!("CARGO_BIN_EXE_ravel"), &format!("check {spec}.tla --workers 1 --output json"));
        let report: Value = serde_json::from_str(report.lines().next().unwrap()).unwrap();
        let violation = match report["violation"]["kind"].as_str() {
            Some("invariant") => format!("Some(Invariant({}", report["violation"]["name"]),
            Some("deadlock") => "Some(Deadlock".into(),
            _ => "None".into(),
        };
        let found = format!("{spec}: {}", explore(spec));
        assert_has(&found, &[&format!("distinct: {}, violation: {violation}", report["stats"]["distinct"])]);
    }
}

// Limit: Nesting in a trace that the harness reads
#[test]
fn the_harness_passes_a_right_implementation_and_fails_a_wrong_one() {
    let folder = Folder::new();
    folder.ravel(0, "codegen TwoPhaseCommit.tla --traces 10 --depth 11");
    folder.ravel(0, "codegen Names.tla --traces 30");
    let replay = folder.compile("replay", 2024);
    assert_eq!(replay("right two_phase_commit/traces"), "Ok(100)");
    assert_has(&replay("wrong two_phase_commit/traces"), &["walk-00", "VoteYes", "parts from the spec\n  sent\n"]);

    let spec = folder.read("TwoPhaseCommit.tla");
    folder.write("TwoPhaseCommit.tla", &spec.replace("Agreement ==", "Agreement == counted = {}\nOld =="));
    folder.ravel(1, "check TwoPhaseCommit.tla --dump-trace dump.json");
    assert_eq!(replay("right dump.json"), "Ok(2)");
    let parting = "at step 1, VoteYes { m: 1 }, the implementation parts from the spec";
    assert_has(&replay("wrong dump.json"), &[parting, "spec:           {1}", "implementation: {}"]);

    let dump = folder.read("dump.json");
    folder.write("other.json", &dump.replace("\"promised\"", "\"aborted\""));
    assert_has(&replay("right other.json"), &["step 1 is no step of the spec"]);
    folder.write("cut.json", &dump[..dump.len() / 2]);
    assert_has(&replay("right cut.json"), &["cut.json", "is not JSON"]);
    let deep = |depth| dump.replacen('{', &format!("{{\"more\": {}{},", "[".repeat(depth), "]".repeat(depth)), 1);
    for (depth, words) in [(300, "Ok(2)"), (301, "is not JSON"), (1_000_000, "is not JSON")] {
        folder.write("deep.json", &deep(depth));
        assert_has(&replay("right deep.json"), &[words]);
    }
    assert_has(&replay("names dump.json"), &["`type` is missing"]);

    // Strings that are also model values, and an ALIAS in place of the variables.
    assert_eq!(replay("names names/traces"), "Ok(60)");
    folder.write("Alias.cfg", &(folder.read("Names.cfg") + "INVARIANT Early ALIAS Shown"));
    folder.ravel(1, "check Names.tla --config Alias.cfg --dump-trace alias.json");
    assert_eq!(replay("names alias.json"), "Ok(2)");
}

#[test]
fn an_evaluation_error_is_a_panic() {
    let folder = Folder::new();
    let cases = [
        ("x' = x * 4000000000", "integer overflow"),
        ("x' = 1 % (1 - x)", "has no value"),
        ("x' = <<2>>[x]", "not in 1..1"),
        // The types decide these tests, and these ways lead nowhere.
        ("x' = x /\\ Head(Tail(<<x>>)) \\in Int", ""),
        ("x' = x /\\ {1 \\div (1 - x)} \\subseteq Int", "divide by zero"),
        ("(x' = x \\/ (Assert(x > 1, \"too small\") /\\ FALSE /\\ x' = x))", "too small"),
        ("(x' = x \\/ (x' = 1 \\div (1 - x) /\\ FALSE))", "divide by zero"),
    ];
    let (mut modules, mut arms) = (String::new(), String::new());
    for (at, (action, _)) in cases.iter().enumerate() {
        folder.spec(&format!("{action} /\\ y' = y"));
        folder.ravel(if action.contains("Assert") { 1 } else { 2 }, "check T.tla");
        folder.ravel(0, &format!("codegen T.tla --out m{at}"));
        modules += &format!("pub mod m{at};");
        arms += &format!("\"{at}\" => drop(m{at}::harness::explore()),");
    }
    folder.write(
        "fails.rs",
        &format!("{modules} fn main() {{ match &*std::env::args().nth(1).unwrap() {{ {arms} _ => {{}} }} }}"),
    );
    let explore = folder.compile("fails", 2024);
    cases.iter().enumerate().for_each(|(at, case)| assert_has(&explore(&at.to_string()), &["panicked", case.1]));
}

#[test]
fn a_lasso_is_replayed_once_round_also_under_a_view() {
    let folder = Folder::new();
    let body = "VARIABLES x, y\nNext == x' = (x + 1) % 3 /\\ y' = y + 1\nSpec == x = 0 /\\ y = 0 /\\ [][Next]_<<x, y>> /\\ WF_x(Next)";
    folder.write(
        "T.tla",
        &format!("---- MODULE T ----\nEXTENDS Integers\n{body}\nSettles == <>[](x = 2)\nShown == x\n===="),
    );
    folder.write("T.cfg", "SPECIFICATION Spec PROPERTY Settles VIEW Shown");
    folder.ravel(1, "check T.tla --dump-trace lasso.json");
    folder.ravel(0, "codegen T.tla");
    let main = "pub mod t; struct Own(t::State);
        impl t::harness::Implementation for Own {
            fn start(initial: &t::State) -> Own { Own(initial.clone()) }
            fn apply(&mut self, _: &t::Action, _: &t::State) -> Result<(), String> {
                self.0 = t::State { x: (self.0.x + 1) % 3, y: self.0.y + 1 };
                Ok(())
            }
            fn state(&self) -> t::State { self.0.clone() }
        }
        fn main() { print!(\"{:?}\", t::harness::replay_path::<Own>(\"lasso.json\")) }";
    folder.write("lasso.rs", main);
    assert_eq!(folder.compile("lasso", 2024)(""), "Ok(3)");
}

// Limit: Nesting of expressions, assignments and calls
// Limit: Parts of one type
// Limit: Times that the type of a recursion or a fold grows
// Limit: Permutations in a `SYMMETRY`
#[test]
fn what_cannot_be_translated_is_refused_by_name_and_place() {
    let folder = Folder::new();
    let chain: String = (0..150).map(|at| format!("LET a{} == 1 + a{at} IN ", at + 1)).collect();
    for (next, words) in [
        ("x' \\in Nat /\\ y' = y", "the infinite set `Nat`"),
        ("x' = RandomElement({1, 2}) /\\ y' = y", "`RandomElement({1, 2})`"),
        ("x' = Len(ToString(x)) /\\ y' = y", "`ToString(x)`"),
        ("x' = Len(\"a\" \\o \"b\") /\\ y' = y", "takes a string apart or makes one"),
        ("UNCHANGED <<x, y>> /\\ \\E n : n > x", "ranges over all values"),
        ("x' = y' /\\ y' = 1", "a use of `y` where it may have no value yet"),
        ("x' = 2", "`Next`, which may leave `y` without a value"),
        (
            "y' = y /\\ LET RECURSIVE A(_) A(n) == IF n = 0 THEN x' = 1 ELSE A(n - 1) IN A(2)",
            "the recursive action `A`",
        ),
        (&format!("y' = y /\\ LET a0 == y' IN {chain}x' = a150"), "nest so deeply"),
    ] {
        folder.spec(next);
        assert_has(&folder.ravel(2, "codegen T.tla"), &["untranslatable", words, "T.tla:5"]);
    }
    folder.spec("x' = <<x>> /\\ y' = y");
    assert_has(&folder.ravel(2, "codegen T.tla"), &["the variable `x`", "T.tla:3"]);
    let doubled: String = (0..12).map(|at| format!("LET a{} == <<a{at}, a{at}>> IN ", at + 1)).collect();
    folder.spec(&format!("UNCHANGED <<x, y>> /\\ LET a0 == 1 IN {doubled}a12 = a12"));
    assert_has(&folder.ravel(2, "codegen T.tla"), &["so many parts"]);
    let grow = "LET RECURSIVE G(_, _) G(n, v) == IF n = 0 THEN 0 ELSE G(n - 1, {v}) IN G(x, 1) = 0";
    folder.spec(&format!("UNCHANGED <<x, y>> /\\ {grow}"));
    assert_has(&folder.ravel(2, "codegen T.tla"), &["`G`, whose types"]);
    folder.write(
        "T.tla",
        "---- MODULE T ----\nEXTENDS TLC CONSTANT S VARIABLE x\nI == x = 1 N == x' = x P == Permutations(S)\n====",
    );
    folder.write("T.cfg", "INIT I NEXT N SYMMETRY P CONSTANT S = {a, b, c, d, e, f, g, h}");
    assert_has(&folder.ravel(2, "codegen T.tla"), &["at most 5040 permutations"]);
    assert!(!folder.0.path().join("t").exists());
}

#[test]
fn only_its_own_files_are_replaced() {
    let folder = Folder::new();
    folder.ravel(0, "codegen Hanoi.tla --traces 3");
    let (module, trace) = (folder.read("hanoi/mod.rs"), folder.read("hanoi/traces/walk-0001.itf.json"));
    assert_has(&module, &["pub fn move_(&self, d: i64, to: i64) -> Vec<State> {\n", "/// No smaller disc may be"]);
    folder.write("hanoi/mod.rs", &module.replace("    ", "\t"));
    folder.ravel(0, "codegen Hanoi.tla --traces 2");
    assert_eq!((&module, trace), (&folder.read("hanoi/mod.rs"), folder.read("hanoi/traces/walk-0001.itf.json")));
    assert!(!folder.0.path().join("hanoi/traces/walk-0003.itf.json").exists());

    for own in [folder.read("hanoi/tla.rs") + "// mine\n", "fn mine() {}".into(), String::new()] {
        folder.write("hanoi/tla.rs", &own);
        assert_has(&folder.ravel(2, "codegen Hanoi.tla --constant Height=2"), &["foreign-file", "tla.rs"]);
        assert_eq!((&own, &module), (&folder.read("hanoi/tla.rs"), &folder.read("hanoi/mod.rs")));
    }
}

// Limit: Elements of a range, `SUBSET S` or `[S -> T]` that the generated code lists
#[test]
fn a_set_that_is_too_large_to_list_is_a_panic() {
    let folder = Folder::new();
    folder.spec("x' = x /\\ y' = y /\\ {{x}} # SUBSET (x..24)");
    folder.ravel(0, "codegen T.tla");
    folder.write("vast.rs", "pub mod t; fn main() { drop(t::harness::explore()) }");
    assert_has(&folder.compile("vast", 2024)(""), &["panicked", "too many to list"]);
}
