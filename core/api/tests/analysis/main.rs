//! What an editor is told about a spec.

mod completions;
mod diagnostics;
mod fixes;
mod meaning;
mod proposal;
mod rename;
mod robustness;
#[path = "../support/ticking.rs"]
mod ticking;

use std::sync::Arc;

use ravel_api::report::{Analysis, CheckRequest, Cursor, Edit};
use ravel_api::{MemoryHost, analyse};

/// Marks the cursor in a file.
const CURSOR: char = '¦';

fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====\n")
}

fn request(spec: &str) -> CheckRequest {
    let mut request = CheckRequest::default();
    (request.spec, request.workers) = (spec.into(), Some(1));
    request
}

fn host(files: &[(&str, &str)]) -> Arc<MemoryHost> {
    Arc::new(MemoryHost::new(files))
}

/// The first file is the spec.
fn analysis(files: &[(&str, &str)]) -> Analysis {
    analyse(&request(files[0].0), host(files))
}

/// The first file is the spec, and one of the files has the cursor.
fn at_cursor(files: &[(&str, &str)]) -> (CheckRequest, Cursor, Arc<MemoryHost>) {
    let (file, before) = files.iter().find_map(|(path, text)| Some((path, text.split_once(CURSOR)?.0))).unwrap();
    let (line, last) = before.split('\n').enumerate().last().unwrap();
    let cursor = Cursor { file: file.to_string(), line: line as u32 + 1, column: last.chars().count() as u32 + 1 };
    let clean = files.iter().map(|(path, text)| (path.to_string(), text.replace(CURSOR, "").into_bytes()));
    (request(files[0].0), cursor, Arc::new(MemoryHost { files: clean.collect() }))
}

/// The files after the edits.
fn applied(host: &MemoryHost, edits: &[Edit]) -> MemoryHost {
    let mut host = host.clone();
    for Edit { location: at, text: new } in edits.iter().rev() {
        let bytes = host.files.get_mut(&at.file).unwrap();
        let mut text: Vec<char> = str::from_utf8(bytes).unwrap().chars().collect();
        let offset = |line: u32, column: u32| {
            let before = text.split(|&c| c == '\n').take(line as usize - 1);
            before.map(|line| line.len() + 1).sum::<usize>() + column as usize - 1
        };
        let range = offset(at.line, at.column)..offset(at.end_line, at.end_column);
        text.splice(range, new.chars());
        *bytes = String::from_iter(text).into();
    }
    host
}

const CHANNEL: &str = "---- MODULE Channel ----
\\* Carries one value at a time.
CONSTANT Data
VARIABLE wire
\\* Puts d on the wire.
Send(d) == wire' = d
LOCAL Hidden == 1
====";

const ALGORITHM: &str = r#"---- MODULE T ----
EXTENDS Naturals
CONSTANT N
(* --algorithm Count
variables total = 0; \* the sum so far
define
  Over(limit) == total > limit
end define;
macro Add(amount) begin
  total := total + amount;
end macro;
process Worker \in 1..N
variables step = 1;
begin
  Work: with gain \in {1, 2} do Add(gain + step); end with;
  Again: if ~Over(3) then goto Work; end if;
end process;
process Boss = 0
variables step = 2;
begin
  Wait: await total > step /\ self = 0;
end process;
end algorithm; *)
Small == total < 9 /\ pc[0] # "x"
====
"#;

/// [`ALGORITHM`] with one piece replaced.
fn algorithm(old: &str, new: &str) -> String {
    assert_eq!(ALGORITHM.matches(old).count(), 1, "{old}");
    ALGORITHM.replace(old, new)
}

/// [`ALGORITHM`] without its one error: a single process has no `self`.
fn sound_algorithm() -> String {
    algorithm(" /\\ self = 0", "")
}
