//! Files as people save and paste them. Each gives the result of the clean file, or a message that names the cause.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const EXAMPLES: [&str; 16] = [
    "DieHard.tla",
    "DieHard.cfg",
    "RingBuffer.tla",
    "Fifo.tla",
    "Peterson.tla",
    "Peterson.cfg",
    "hardware/ring.aag",
    "hardware/digit.btor2",
    "nets/cell/Cell.pnml",
    "nets/cell/UpperBounds.xml",
    "agents/Release.tla",
    "agents/Release.cfg",
    "agents/calls.jsonl",
    "agents/checkout.jsonl",
    "agents/booking/ir.json",
    "proofs/Parity.tla",
];

const DATA: &str = r#"---- MODULE Data ----
EXTENDS Json, CSV
ASSUME JsonDeserialize("data.json") = [name |-> "ann"]
ASSUME ndJsonDeserialize("data.ndjson") = <<[n |-> 1], [n |-> 2]>>
ASSUME CSVRead(<<"a", "b">>, ",", "data.csv") = <<[a |-> "ann", b |-> "1"], [a |-> "bob", b |-> "2"]>>
====
"#;

const OTHERS: [(&str, &str); 8] = [
    ("Data.tla", DATA),
    ("Data.cfg", ""),
    ("data.json", "{\n  \"name\": \"ann\"\n}\n"),
    ("data.ndjson", "{\"n\": 1}\n{\"n\": 2}\n"),
    ("data.csv", "ann,1\nbob,2\n"),
    ("new.jsonl", "{\"text\": \"one\"}\n{\"text\": \"two\"}\n"),
    ("ask.jsonl", "{\"ask\": {\"action\": \"Build\"}}\n"),
    ("early.jsonl", "{\"action\": \"RunTests\", \"ok\": true}\n{\"action\": \"Build\"}\n"),
];

/// The samples, under a path with a space and an accent.
struct Folder {
    path: PathBuf,
    _root: TempDir,
}

impl Folder {
    fn new() -> Folder {
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let path = root.path().join("my café");
        fs::create_dir(&path).unwrap();
        for example in EXAMPLES.map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(name)) {
            fs::copy(&example, path.join(example.file_name().unwrap())).unwrap();
        }
        OTHERS.iter().for_each(|(name, text)| fs::write(path.join(name), text).unwrap());
        Folder { path, _root: root }
    }

    fn command(&self, line: &str) -> Command {
        let (words, input) = line.split_once(" < ").map_or((line, None), |(words, input)| (words, Some(input)));
        let mut command = Command::new(env!("CARGO_BIN_EXE_ravel"));
        command.args(words.split(' ')).current_dir(&self.path).env_remove("CLICOLOR_FORCE");
        command.stdin(input.map_or(Stdio::null(), |name| File::open(self.path.join(name)).unwrap().into()));
        command
    }

    /// The exit code, and standard output and error without times.
    fn run(&self, line: &str) -> (i32, String, String) {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| {
            let text = String::from_utf8(bytes).unwrap();
            let mut lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("time ")).collect();
            if line.starts_with("mcc") {
                // Engines race for the answers, so neither their order nor who gave them is fixed.
                lines.iter_mut().for_each(|line| *line = line.split(" TECHNIQUES").next().unwrap());
                lines.sort();
            }
            lines.join("\n")
        });
        (output.status.code().unwrap(), stdout, stderr)
    }

    fn resave(&self, name: &str, save: fn(&str) -> Vec<u8>) {
        let path = self.path.join(name);
        fs::write(&path, save(&fs::read_to_string(&path).unwrap())).unwrap();
    }

    fn capitalise(&self, name: &str) {
        let (stem, extension) = name.rsplit_once('.').unwrap();
        fs::rename(self.path.join(name), self.path.join(format!("{stem}.{}", extension.to_uppercase()))).unwrap();
    }
}

/// A way to save a file: its letter in [`READERS`], what it does, and what a refusal has to say.
type Form = (char, fn(&str) -> Vec<u8>, &'static str);

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

const FORMS: [Form; 9] = [
    ('b', |text| format!("\u{feff}{text}").into(), ""),
    ('w', |text| text.replace('\n', "\r\n").into(), ""),
    ('e', |text| text.trim_end().into(), ""),
    ('t', |text| text.replace('\n', "\n\t").trim_end_matches('\t').replace("\t=", "=").into(), ""),
    ('r', |text| text.replace('\n', "\r").into(), "carriage return"),
    ('u', |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), "UTF-8"),
    ('U', utf16, "UTF-8"),
    ('s', |text| text.replace(": ", ":").replace("\":", "\": ").replace(' ', "\u{a0}").into(), "no-break space"),
    ('q', |text| text.replace('"', "“").into(), "curly quote"),
];

/// A file, the command that reads it and its exit code, the forms that make no difference, and those that are refused.
const READERS: &[(&str, &str, i32, &str, &str)] = &[
    ("DieHard.tla", "check DieHard.tla --workers 1", 1, "bwetru", "Us"),
    ("DieHard.cfg", "check DieHard.tla --workers 1", 1, "bwetru", "Us"),
    ("Fifo.tla", "parse RingBuffer.tla", 0, "bweru", "Us"),
    ("Parity.tla", "parse Parity.tla", 0, "bwetru", "Us"),
    ("Peterson.tla", "pcal Peterson.tla", 0, "bwetru", "Us"),
    ("ring.aag", "check ring.aag --workers 1", 0, "bwetru", "Us"),
    ("digit.btor2", "check digit.btor2 --workers 1", 1, "bwetru", "Us"),
    ("Cell.pnml", "check Cell.pnml --workers 1", 1, "bwetru", "Usq"),
    ("UpperBounds.xml", "mcc Cell.pnml --examination UpperBounds --workers 1", 0, "bwetru", "Usq"),
    ("data.json", "check Data.tla --workers 1", 0, "bwetr", "uUsq"),
    ("data.ndjson", "check Data.tla --workers 1", 0, "bwetr", "uUsq"),
    ("data.csv", "check Data.tla --workers 1", 0, "bwer", "u"),
    ("trace.json", "explain DieHard.tla --trace trace.json", 1, "bwetru", "Usq"),
];

#[cfg(feature = "agents")]
const AGENTS: &[(&str, &str, i32, &str, &str)] = &[
    ("Release.tla", "guard Release.tla --trace calls.jsonl", 1, "bweru", "Usq"),
    ("calls.jsonl", "guard Release.tla --trace calls.jsonl", 1, "bwetu", "Usq"),
    ("early.jsonl", "guard Release.tla --trace - < early.jsonl", 0, "bwetru", "Usq"),
    ("ask.jsonl", "guard Release.tla < ask.jsonl", 0, "bwe", "uUsq"),
    ("ir.json", "protocol validate ir.json", 0, "bwetru", "Usq"),
    ("checkout.jsonl", "ledger show --store checkout.jsonl", 0, "bwet", "ruUsq"),
    ("new.jsonl", "ledger add --store l.jsonl --from new.jsonl", 0, "bwetru", "Usq"),
    ("new.jsonl", "ledger add --store l.jsonl --from - < new.jsonl", 0, "bu", "q"),
    ("scenarios/s/agents.json", "ledger run --scenario-dir scenarios/s", 0, "bw", "uUsq"),
    ("scenarios/s/flow.toml", "ledger run --scenario-dir scenarios/s", 0, "bw", "ruUsq"),
];

fn prepared(file: &str) -> Folder {
    let folder = Folder::new();
    match file {
        "trace.json" => folder.run("check DieHard.tla --workers 1 --dump-trace trace.json"),
        _ if file.starts_with("scenarios") => folder.run("ledger new s"),
        _ => return folder,
    };
    folder
}

fn try_every_form(readers: &[(&str, &str, i32, &str, &str)]) {
    let mut faults = Vec::new();
    for &(file, command, code, alike, refused) in readers {
        let clean = prepared(file).run(command);
        assert_eq!(clean.0, code, "{command}: {clean:?}");
        for (letter, save, cause) in FORMS.into_iter().filter(|form| [alike, refused].concat().contains(form.0)) {
            let folder = prepared(file);
            folder.resave(file, save);
            let (code, stdout, stderr) = folder.run(command);
            let is_right = match alike.contains(letter) {
                true => (code, without_columns(&stdout)) == (clean.0, without_columns(&clean.1)),
                false => [&stdout, &stderr].iter().any(|text| text.contains(cause)),
            };
            faults.extend((!is_right).then(|| format!("{file} as {letter}, {command}: {code}\n{stdout}\n{stderr}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

/// A tab moves what follows it, so a place such as `A.tla:3:5` keeps only its line.
fn without_columns(text: &str) -> Vec<&str> {
    text.split_whitespace().map(|word| word.match_indices(':').nth(1).map_or(word, |(at, _)| &word[..at])).collect()
}

#[test]
fn specs_designs_nets_and_data_are_read_however_they_are_saved() {
    try_every_form(READERS);
}

#[cfg(feature = "agents")]
#[test]
fn so_are_logs_ledgers_and_scenarios() {
    try_every_form(AGENTS);
}

#[test]
fn an_extension_may_be_in_capitals() {
    let cases: [(&[&str], &str); 11] = [
        (&["DieHard.tla", "DieHard.cfg"], "check DieHard.TLA --workers 1"),
        (&["DieHard.cfg"], "check DieHard.tla --workers 1"),
        (&["DieHard.tla", "DieHard.cfg"], "parse DieHard.CFG"),
        (&["DieHard.tla", "DieHard.cfg"], "typecheck DieHard.TLA"),
        (&["DieHard.tla", "DieHard.cfg"], "lint DieHard.TLA"),
        (&["DieHard.tla", "DieHard.cfg"], "init DieHard.TLA"),
        (&["Fifo.tla"], "parse RingBuffer.tla"),
        (&["Peterson.tla", "Peterson.cfg"], "pcal Peterson.TLA"),
        (&["ring.aag"], "check ring.AAG --workers 1"),
        (&["digit.btor2"], "check digit.BTOR2 --workers 1"),
        (&["Cell.pnml", "UpperBounds.xml"], "mcc Cell.PNML --examination UpperBounds --workers 1"),
    ];
    for (files, command) in cases {
        let folder = Folder::new();
        files.iter().for_each(|file| folder.capitalise(file));
        let lower = |word: &str| word.split_once('.').map(|(stem, end)| format!("{stem}.{}", end.to_lowercase()));
        let usual: Vec<_> = command.split(' ').map(|word| lower(word).unwrap_or(word.into())).collect();
        let (found, clean) = (folder.run(command), Folder::new().run(&usual.join(" ")));
        assert_eq!((found.0, found.1.to_lowercase()), (clean.0, clean.1.to_lowercase()), "{command}: {}", found.2);
    }
}

#[test]
fn capitals_reach_certificates_and_tlc() {
    let folder = Folder::new();
    ["DieHard.tla", "DieHard.cfg"].iter().for_each(|file| folder.capitalise(file));
    assert_eq!(folder.run("certify DieHard.TLA --workers 1 --out c").0, 1);
    assert_eq!(folder.run("cert-check c --against DieHard.TLA").0, 0);
    assert_eq!(folder.run("tlc -workers 1 -config DieHard.CFG DieHard.TLA").0, 12);
}

#[cfg(feature = "agents")]
#[test]
fn a_recorded_verdict_falls_when_a_module_in_capitals_appears() {
    let folder = Folder::new();
    folder.capitalise("DieHard.cfg");
    assert_eq!(folder.run("check DieHard.tla --workers 1 --ledger l.jsonl").0, 1);
    let ledger = || fs::read_to_string(folder.path.join("l.jsonl")).unwrap();
    let recorded = ledger();
    folder.run("ledger refresh --store l.jsonl");
    assert_eq!(ledger(), recorded);
    fs::write(folder.path.join("Naturals.TLA"), "").unwrap();
    folder.run("ledger refresh --store l.jsonl");
    assert!(ledger().contains("now exists"), "{}", ledger());
}

#[test]
fn a_folder_or_nothing_in_place_of_a_file_is_named() {
    for &(file, command, ..) in READERS.iter().filter(|reader| !reader.0.starts_with("data.")) {
        let folder = prepared(file);
        let path = folder.path.join(file);
        let refusal = |cause: &str| {
            let (code, stdout, stderr) = folder.run(command);
            assert!(code == 2 && (stdout.clone() + &stderr).contains(cause), "{command}, {file}: {stdout}{stderr}");
        };
        fs::write(&path, "").unwrap();
        refusal("error");
        fs::remove_file(&path).unwrap();
        refusal(file);
        fs::create_dir(&path).unwrap();
        refusal(&format!("cannot read {file}"));
    }
}

#[test]
fn a_binary_design_with_changed_line_ends_is_refused() {
    // The last number of its one gate is 10, a line feed. Read as 13, it would be another gate.
    let (folder, design) = (Folder::new(), "aig 7 6 0 1 1\n14\n\x01\n");
    fs::write(folder.path.join("d.aig"), design).unwrap();
    assert_eq!(folder.run("check d.aig --workers 1").0, 1);
    folder.resave("d.aig", |text| text.replace('\n', "\r\n").into());
    let (code, stdout, stderr) = folder.run("check d.aig --workers 1");
    assert!(code == 2 && (stdout + &stderr).contains("CRLF"), "{stderr}");
}

// Limit: The source line that a report quotes
#[test]
fn findings_on_one_long_line_do_not_each_repeat_it() {
    let (folder, line) = (Folder::new(), (0..500).map(|at| format!("Unused{at} == {at} ")).collect::<String>());
    let text = format!("---- MODULE Long ----\nVARIABLE x\nInit == x = 0\nNext == x' = x\n{line}\n====\n");
    fs::write(folder.path.join("Long.tla"), text).unwrap();
    fs::write(folder.path.join("Long.cfg"), "INIT Init NEXT Next").unwrap();
    let place = format!("Long.tla:5:{}", line.find("Unused499").unwrap() + 1);
    let (_, stdout, stderr) = folder.run("lint Long.tla");
    assert!((stdout + &stderr).contains(&place), "{place}");
    assert!(folder.run("lint Long.tla --output json").1.len() < 100 * line.len());
}

#[test]
fn a_reader_that_has_gone_changes_no_exit_code() {
    let folder = Folder::new();
    for (line, code) in [("check DieHard.tla --workers 1", 1), ("graph DieHard.tla", 0), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_utf8_is_said_to_be_so() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let (folder, name) = (Folder::new(), OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir_all(folder.path.join("all").join(name)).unwrap();
    let spec = Path::new("all").join(name).join("Fifo.tla");
    fs::copy(folder.path.join("Fifo.tla"), folder.path.join(&spec)).unwrap();
    for (command, path) in [("check", &*spec), ("tlc", &spec), ("parse", Path::new("all"))] {
        let output = folder.command(command).arg(path).output().unwrap();
        let said = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
        assert!(!output.status.success() && said.contains("UTF-8"), "{command}: {said}");
    }
    // A name that has the replacement character itself is a proper one.
    fs::rename(folder.path.join("all").join(name), folder.path.join("caf\u{fffd}")).unwrap();
    assert!(folder.command("parse").arg("caf\u{fffd}/Fifo.tla").status().unwrap().success());
}
