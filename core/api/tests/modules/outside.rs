use std::collections::BTreeMap;
use std::sync::Mutex;

use ravel_base::{Execution, ReadError};

use crate::*;

/// Has its files in memory, and answers a command with its own words.
#[derive(Default)]
struct Desk {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    commands: Mutex<Vec<String>>,
}

impl Host for Desk {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.lock().unwrap().get(path).cloned().ok_or(ReadError::NotFound)
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        MemoryHost::default().stack_bytes()
    }

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        Ok(vec![("SIZE".into(), "3".into())])
    }

    fn write(&self, path: &str, bytes: &[u8], append: bool) -> Result<(), String> {
        let mut files = self.files.lock().unwrap();
        let file = files.entry(path.into()).or_default();
        file.splice(if append { file.len() } else { 0 }.., bytes.iter().copied());
        Ok(())
    }

    fn execute(&self, command: &[String], environment: &[(String, String)], _: &str) -> Result<Execution, String> {
        let settings = environment.iter().map(|(name, value)| format!("{name}={value}"));
        let line = settings.chain(command.iter().cloned()).collect::<Vec<_>>().join("|");
        self.commands.lock().unwrap().push(line.clone());
        Ok(Execution { exit_code: 3, stdout: line.into(), stderr: Vec::new() })
    }
}

impl Desk {
    fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path).unwrap()).unwrap()
    }
}

/// The spec is in a folder of its own.
fn at_desk(body: &str, config: &str, (write, exec): (bool, bool)) -> (Report, Arc<Desk>) {
    let desk = Arc::new(Desk::default());
    desk.write("in/T.tla", module("Json, CSV, IOUtils, SVG, Naturals", body).as_bytes(), false).unwrap();
    desk.write("in/T.cfg", config.as_bytes(), false).unwrap();
    let report = run(desk.clone(), |it| (it.spec, it.allow_write, it.allow_exec) = ("in/T.tla".into(), write, exec));
    (report, desk)
}

const FILES: &[(&str, &str)] = &[
    ("a.json", r#"{"k": [1, -2.0, true], "é": {"s": "x\ny"}}"#),
    ("b.json", "1\n\n[2]\r\n"),
    ("c.csv", "a|b\n1||2\n"),
    ("null.json", "[null]"),
    ("half.json", "0.5"),
];

#[test]
fn reading() {
    claims_with(
        FILES,
        "Json, CSV, IOUtils, Integers",
        r#"Text == [format |-> "TXT", charset |-> "UTF-8"]
        JsonDeserialize("a.json").k = <<1, -2, TRUE>> /\ JsonDeserialize("a.json")["é"] = [s |-> "x\ny"]
        ndJsonDeserialize("b.json") = <<1, <<2>>>>
        CSVRead(<<"p", "q">>, "\\|", "c.csv") = <<[p |-> "a", q |-> "b"], [p |-> "1", q |-> ""]>>
        CSVRecords("c.csv") = 2 /\ CSVRecords("none") = 0 /\ CSVRead(<<"p">>, ",", "none") = <<>>
        Deserialize("half.json", Text).stdout = "0.5" /\ Deserialize("none", Text).exitValue = 1"#,
    );
}

#[test]
fn bad_files() {
    failures(
        Verdict::Error,
        FILES,
        "Json, CSV",
        r#"JsonDeserialize("none")              ==> file-error
        JsonDeserialize("c.csv")                ==> bad-data
        JsonDeserialize("null.json")            ==> bad-data
        CSVRead(<<"p", "q">>, ",", "c.csv")     ==> bad-data
        CSVWrite("%2$s", <<1>>, "out")          ==> wrong-argument"#,
    );
    failures(
        Verdict::Unknown,
        FILES,
        "Json, CSV, IOUtils",
        r#"JsonDeserialize("half.json")         ==> unsupported-number
        CSVRead(<<"p">>, " +", "c.csv")         ==> unsupported-operator
        IODeserialize("a.json", FALSE)          ==> unsupported-operator
        IOEnv                                   ==> unsupported-operator"#,
    );
}

#[test]
fn writing() {
    let body = r#"ASSUME JsonSerialize("a", [k |-> {1}]) /\ JsonDeserialize("a") = [k |-> <<1>>]
        ASSUME ndJsonSerialize("/b", <<1, "x">>)
        ASSUME CSVRecords("c") = 0 /\ CSVWriteRecord([p |-> 1, q |-> "\",\n"], ",", TRUE, "c") /\ CSVRecords("c") = 2
        ASSUME CSVWrite("%2$s;%s;%%", <<"%s", {2}>>, "c")
        Adding(format) == [format |-> format, charset |-> "UTF-8", openOptions |-> <<"CREATE", "APPEND">>]
        ASSUME Serialize("x", "d", Adding("TXT")).exitValue = 0 /\ Serialize(<<1>>, "d", Adding("NDJSON"))
        ASSUME SVGSerialize(Group(<<>>, <<>>), "frame", 12).exitValue = 0"#;
    let (report, desk) = at_desk(body, "", (true, false));
    expect(Verdict::Holds, &report);
    assert_eq!(
        ["in/a", "/b", "in/c", "in/d", "in/frame012.svg"].map(|path| desk.text(path)),
        [r#"{"k":[1]}"#, "1\n\"x\"\n", "p,q\n1,\"\"\",\\n\"\n{2};\"%s\";%\n", "x1\n", "<g></g>"]
    );
}

#[test]
fn confirming_a_trace_writes_nothing_again() {
    let body = r#"VARIABLE n
        Init == n = 0
        Next == n' = n + 1 /\ CSVWrite("%s", <<n>>, "log")
        Small == n < 2"#;
    let (report, desk) = at_desk(body, "INIT Init NEXT Next INVARIANT Small", (true, false));
    expect(Verdict::Violated, &report);
    assert_eq!(desk.text("in/log"), "0\n1\n");
}

#[test]
fn commands_and_the_environment() {
    let body = r#"ASSUME atoi(IOEnv.SIZE) = 3
        ASSUME IOExec(<<"tool", "a b">>) = [exitValue |-> 3, stdout |-> "tool|a b", stderr |-> ""]
        ASSUME IOEnvExecTemplate([N |-> 1], <<"tool", "-%1$s">>, <<"v">>).exitValue = 0"#;
    let (report, desk) = at_desk(body, "", (false, true));
    expect(Verdict::Violated, &report);
    assert_eq!(*desk.commands.lock().unwrap(), ["tool|a b", "N=1|tool|-v"]);
}

#[test]
fn each_flag_allows_only_its_own() {
    for (claim, allowed, flag) in [
        (r#"JsonSerialize("out", <<1>>)"#, (false, true), "--allow-write"),
        (r#"Serialize("x", "out", [format |-> "TXT"]).exitValue = 0"#, (false, true), "--allow-write"),
        (r#"IOExec(<<"tool">>).exitValue = 3"#, (true, false), "--allow-exec"),
    ] {
        let (report, desk) = at_desk(&format!("ASSUME {claim}"), "", allowed);
        expect(Verdict::Error, &report);
        assert!(
            report.diagnostics.iter().any(|it| it.code == "not-allowed" && it.message.contains(flag)),
            "{report:#?}"
        );
        assert!(desk.read("in/out").is_err() && desk.commands.lock().unwrap().is_empty());
    }
}
