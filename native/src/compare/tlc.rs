//! Starts TLC, and reads the numbered messages that it writes under `-tool`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use ravel_report::{Verdict, ViolationKind};

use super::process::{Ended, Runner};
use super::{Compare, Refusal, Run, refusal};

const HINT: &str =
    "give the command that starts TLC, such as --tlc 'java -XX:+UseParallelGC -cp tla2tools.jar tlc2.TLC'";

const WRONG_FLAGS: u32 = 1102;
const SUCCESS: u32 = 2193;
const DEPTH: u32 = 2194;
const COUNTS: u32 = 2199;
const ERROR_CLASS: u32 = 1;
/// The most characters of TLC's own words that are shown.
const QUOTED: usize = 400;

pub fn run(
    runner: &Runner,
    options: &Compare,
    spec: &Path,
    config: Option<&Path>,
    workers: u32,
) -> Result<Run, Refusal> {
    let words = shell_words::split(&options.tlc)
        .map_err(|error| refusal("usage", format!("cannot split --tlc into words: {error}"), HINT))?;
    let (program, arguments) = words.split_first().ok_or_else(|| refusal("usage", "--tlc is empty".into(), HINT))?;
    let mut command = Command::new(program);
    // Under `-tool`, TLC writes no trace spec beside the user's files.
    command.args(arguments).args(["-tool", "-workers", &workers.to_string()]);
    command.arg("-metadir").arg(runner.folder().join("states"));
    let beside = spec.with_extension("cfg");
    command.arg("-config").arg(config.unwrap_or(if beside.exists() { &beside } else { spec }));
    command.args(options.deadlock.no_deadlock.then_some("-deadlock")).arg(spec);

    let ended = runner
        .run(&mut command, options.timeout)
        .map_err(|error| refusal("tool-failed", format!("cannot start {program}: {}", error.kind()), HINT))?;
    let log = Log::read(lines(&ended.stdout));
    let run = match (&log.error, ended.cut_short) {
        (_, Some(reason)) => Run::new(Verdict::Unknown, Some(reason.into()), &ended),
        (Some((WRONG_FLAGS, text)), _) => {
            return Err(refusal("tool-failed", format!("TLC refuses its command line: {}", quoted(text)), HINT));
        }
        (Some((code, text)), _) => match judge(*code, text) {
            Ok(kind) => Run { violation: Some(kind), ..Run::new(Verdict::Violated, None, &ended) },
            Err(verdict) => Run::new(verdict, Some(quoted(text)), &ended),
        },
        _ if log.succeeded && ended.status.is_some_and(|status| status.success()) => {
            Run::new(Verdict::Holds, None, &ended)
        }
        _ => return Err(failure(&ended)),
    };
    Ok(Run { distinct: log.distinct, generated: log.generated, depth: log.depth, ..run })
}

fn lines(file: &Path) -> impl Iterator<Item = String> {
    let lines = File::open(file).into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    lines.map(|line| String::from_utf8_lossy(&line).trim_end().into())
}

fn quoted(text: &str) -> String {
    text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(QUOTED).collect()
}

fn failure(ended: &Ended) -> Refusal {
    let is_text = |line: &String| !line.is_empty() && !line.starts_with("@!@!@");
    let all = || lines(&ended.stderr).chain(lines(&ended.stdout));
    let said = all().find(|line| line.starts_with("Error")).or_else(|| lines(&ended.stderr).find(is_text));
    let said = said.or_else(|| all().filter(is_text).last());
    let said = said.map_or(", and wrote nothing".into(), |line| format!(": {}", quoted(&line)));
    refusal("tool-failed", format!("TLC ended without a verdict ({}){said}", ended.how()), HINT)
}

/// What TLC's first error is a violation of, or else the verdict. Its exit code does not tell a false assumption from
/// one that cannot be evaluated.
fn judge(code: u32, text: &str) -> Result<ViolationKind, Verdict> {
    match code {
        2107 | 2110 => Ok(ViolationKind::Invariant),
        2114 => Ok(ViolationKind::Deadlock),
        2108 | 2112 => Ok(ViolationKind::ActionProperty),
        2116 => Ok(ViolationKind::Liveness),
        2104 => Ok(ViolationKind::Assumption),
        2404 => Ok(ViolationKind::Postcondition),
        _ if text.contains("first argument of Assert evaluated to FALSE") => Ok(ViolationKind::Assertion),
        // Java ran out of memory or of stack.
        1001..=1003 | 1005 => Err(Verdict::Unknown),
        _ => Err(Verdict::Error),
    }
}

#[derive(Default)]
struct Log {
    succeeded: bool,
    /// The first, with its code.
    error: Option<(u32, String)>,
    distinct: Option<u64>,
    generated: Option<u64>,
    depth: Option<u64>,
}

impl Log {
    fn read(lines: impl Iterator<Item = String>) -> Log {
        // An error may have another message inside it.
        let (mut log, mut open) = (Log::default(), Vec::<(u32, u32, String)>::new());
        for line in lines {
            if let Some((code, class)) = opening(&line) {
                open.push((code, class, String::new()));
            } else if line.contains("@!@!@ENDMSG") {
                let Some((code, class, text)) = open.pop() else { continue };
                match open.last_mut() {
                    Some(outer) => outer.2 += &text,
                    None => log.note(code, class, text),
                }
            } else if let Some((.., text)) = open.last_mut().filter(|message| message.2.len() < 16 * QUOTED) {
                *text += &(line + "\n");
            }
        }
        log
    }

    fn note(&mut self, code: u32, class: u32, text: String) {
        let mut numbers = text.split_whitespace().filter_map(|word| word.replace([',', '.'], "").parse().ok());
        match code {
            SUCCESS => self.succeeded = true,
            COUNTS => (self.generated, self.distinct) = (numbers.next(), numbers.next()),
            DEPTH => self.depth = numbers.next(),
            _ if class == ERROR_CLASS && self.error.is_none() => self.error = Some((code, text)),
            _ => {}
        }
    }
}

/// The code and the class in `@!@!@STARTMSG 2199:0 @!@!@`.
fn opening(line: &str) -> Option<(u32, u32)> {
    let (code, class) = line.split_once("@!@!@STARTMSG ")?.1.strip_suffix(" @!@!@")?.split_once(':')?;
    Some((code.parse().ok()?, class.parse().ok()?))
}
