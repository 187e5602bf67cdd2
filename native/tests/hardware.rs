//! The binary on designs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// A folder of the test's own, with the example designs in it.
struct Folder(PathBuf);

impl Folder {
    fn new() -> Folder {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap());
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/hardware")).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
        Folder(folder)
    }

    /// The exit code, standard output and standard error.
    fn run(&self, words: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        let output = command.args(words.split(' ')).env_remove("CLICOLOR_FORCE").current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[track_caller]
    fn expect(&self, words: &str, code: i32, parts: &[&str]) -> String {
        let (got, stdout, stderr) = self.run(words);
        let all = stdout.clone() + &stderr;
        assert!(got == code && parts.iter().all(|part| all.contains(part)), "{words}: exit {got}\n{all}");
        stdout
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read(self.0.join(name)).ok().map(|bytes| String::from_utf8_lossy(&bytes).into())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }
}

/// A counter of 8 bits that is bad at `bad`, and `more` besides.
fn counter(bad: u8, more: &str) -> String {
    format!(
        "1 sort bitvec 1\n2 sort bitvec 8\n3 zero 2\n4 state 2 count\n5 init 2 4 3\n6 inc 2 4\n7 next 2 4 6\n\
         8 constd 2 {bad}\n9 eq 1 4 8\n10 bad 9 full\n{more}"
    )
}

#[test]
fn a_trace_is_a_table() {
    let folder = Folder::new();
    folder.write("short.btor2", &counter(3, ""));
    let text = folder.expect("check short.btor2", 1, &["  engine "]);
    assert!(
        text.starts_with("step   0  1  2  3\ncount  0  1  2  3\n\nviolated: bad state full is reached in step 3\n")
    );
    assert!(!text.contains("distinct"), "{text}");
}

#[test]
fn a_large_table_keeps_its_ends_and_what_changes() {
    let folder = Folder::new();
    let idle = |at| format!("{at} state 1 idle{at}\n{} next 1 {at} {at}\n", at + 1);
    folder.write("long.btor2", &counter(40, &(0..35).map(|at| idle(20 + 2 * at)).collect::<String>()));
    let text =
        folder.expect("check long.btor2", 1, &["count   0  1  2  3\n", "39  40\n", "out 6 signals and 17 steps"]);
    assert!(text.lines().all(|line| line.len() <= 110), "{text}");
}

#[test]
fn holds_says_what_it_covers() {
    let folder = Folder::new();
    folder.expect("check ring.aag --solver varisat", 0, &["holds: two_tokens, no_token\n"]);
    folder.expect("check ring.aag --property b1", 0, &["holds: no_token; the design has 2 properties\n"]);
    folder.write("kept.btor2", &counter(3, "11 ult 1 4 8\n12 constraint 11\n"));
    folder.expect("check kept.btor2", 0, &["holds: full; under 1 constraint\n"]);
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let folder = Folder::new();
    folder.write("rude.aag", "aag 1 1 0 0 0 1\n2\n2\ni0 a\x1b[2Jb\u{202e}\nb0 c\x1b[2Jd\u{202e}\n");
    assert!(!folder.expect("check rude.aag", 1, &["violated"]).contains(['\x1b', '\u{202e}']));
}

#[test]
fn a_trace_is_dumped_in_each_form() {
    let folder = Folder::new();
    for (format, part) in [("itf", r#""format":"ITF""#), ("vcd", "$enddefinitions"), ("witness", "sat\nb0\n")] {
        folder.expect(&format!("check digit.btor2 --dump-trace {format} --trace-format {format}"), 1, &[]);
        assert!(folder.read(format).unwrap().contains(part), "{format}");
    }
}

#[test]
fn what_does_not_apply_is_refused_by_name() {
    let folder = Folder::new();
    folder.expect("check ring.aag --coverage", 2, &["`--coverage` does not apply to a design"]);
    folder.expect("check ring.aag --dump-trace t --trace-format tlc", 2, &["`--trace-format tlc` does not"]);
    folder.expect("simulate ring.aag", 2, &["`simulate` does not"]);
    folder.expect("graph ring.aag", 2, &["`graph` does not"]);
    folder.expect("check A.tla --dump-trace t --trace-format vcd", 2, &["vcd` does not apply to a TLA+ spec"]);
    folder.expect("aiger digit.btor2", 2, &["digit.btor2 must end in .aag or .aig"]);
    folder.expect("aiger ring.aag cex proof.txt", 2, &["proof.txt must end in .aag or .aig"]);
}

#[test]
fn no_result_takes_the_place_of_a_model() {
    let folder = Folder::new();
    folder.expect("aiger ring.aag cex ./ring.aag", 2, &["ring.aag would be overwritten"]);
    for command in [
        "btor2 digit.btor2 ./digit.btor2",
        "btor2 digit.btor2 ring.aag",
        "check digit.btor2 --dump-trace digit.btor2",
        "simulate A.tla --dump-trace A.TLA",
        "prove A.tla --dump-trace A.cfg",
        "check a.pnml --dump-trace a.pnml",
    ] {
        folder.expect(command, 2, &["is no name for a trace"]);
    }
}

#[test]
fn the_competition_gets_one_word_and_a_witness() {
    let folder = Folder::new();
    assert_eq!(folder.expect("btor2 digit.btor2 cex", 10, &[]), "sat\n");
    assert!(folder.read("cex").unwrap().starts_with("sat\nb0\n"));
    assert_eq!(folder.expect("btor2 cache.btor2 none", 20, &[]), "unsat\n");
    assert_eq!(folder.expect("btor2 cache.btor2 none --memory 1K", 30, &["memory"]), "unknown\n");
    assert_eq!(folder.expect("btor2 absent.btor2 none", 2, &["there is no file"]), "");
    folder.write("free.aag", "aag 1 1 0 1 0\n2\n2\n");
    assert_eq!(folder.expect("aiger free.aag cex none.aag", 10, &[]), "sat\n");
    assert_eq!(folder.read("cex").unwrap(), "1\nb0\n\n1\n.\n");
    assert_eq!((folder.read("none"), folder.read("none.aag")), (None, None));
}

#[test]
fn a_safe_design_gets_a_witness_circuit() {
    let folder = Folder::new();
    for form in ["aag", "aig"] {
        assert_eq!(folder.expect(&format!("aiger ring.aag cex proof.{form}"), 20, &[]), "unsat\n");
        assert!(folder.read(&format!("proof.{form}")).unwrap().starts_with(form));
        folder.expect(&format!("check proof.{form}"), 0, &[]);
    }
    folder.write("once.aag", "aag 1 0 1 0 0 0 0 1\n2 0 1\n1\n2\n");
    folder.expect("aiger once.aag cex none.aag", 20, &["none.aag is not written", "justice"]);
}
