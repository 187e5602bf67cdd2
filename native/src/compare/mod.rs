//! `ravel compare`: TLC and Ravel check one spec in turn, each as a process of its own.

mod flags;
mod process;
mod summary;
mod tlc;

use std::fs::File;
use std::io::BufReader;
use std::path::{self, Path};
use std::process::Command;

use ravel_machine::console;
use ravel_report::command_line::{Colors, Exit};
use ravel_report::{Report, Severity, Verdict, ViolationKind};
use serde::Serialize;

pub use self::flags::Compare;
use self::process::{Ended, Runner};
use self::summary::Comparison;

/// Ravel stops by itself, with its counts so far. It is ended only if it takes this many seconds more.
const GRACE: f64 = 10.0;

/// What one tool answered, and what that took.
#[derive(Serialize)]
struct Run {
    verdict: Verdict,
    violation: Option<ViolationKind>,
    /// Why the verdict is `unknown` or `error`.
    reason: Option<String>,
    distinct: Option<u64>,
    generated: Option<u64>,
    depth: Option<u64>,
    seconds: f64,
    /// Peak resident memory, in bytes.
    memory: Option<u64>,
}

impl Run {
    fn new(verdict: Verdict, reason: Option<String>, ended: &Ended) -> Run {
        let Ended { seconds, memory, .. } = *ended;
        Run { verdict, violation: None, reason, distinct: None, generated: None, depth: None, seconds, memory }
    }
}

type Refusal = Box<Report>;

fn refusal(code: &str, message: String, hint: &str) -> Refusal {
    Box::new(Report::error(code, message, Some(hint.into())))
}

impl Compare {
    pub fn run(self, colors: Colors) -> Exit {
        let output = self.form.output(colors);
        match compare(&self) {
            Ok(comparison) => comparison.render(&output),
            Err(report) => output.report(&report, console::stdout_columns()),
        }
    }
}

fn compare(options: &Compare) -> Result<Comparison, Refusal> {
    if !options.spec.ends_with(".tla") {
        let message = format!("{} must end in .tla", options.spec);
        return Err(refusal("usage", message, "TLC checks only TLA+ specs"));
    }
    // TLC looks for a relative configuration beside the spec, and Ravel in the working folder.
    let locate = |file: &String| {
        let found = File::open(file).and_then(|_| path::absolute(file));
        found.map_err(|error| refusal("file-not-found", ravel_machine::cannot_read(file, &error), "check the path"))
    };
    let (spec, config) = (locate(&options.spec)?, options.config.as_ref().map(locate).transpose()?);
    let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    let workers = options.workers.unwrap_or_else(cores);

    let runner = Runner::new().map_err(|error| {
        let message = format!("cannot make a temporary folder: {}", error.kind());
        refusal("unwritable-file", message, "set TMPDIR to a folder that you may write to")
    })?;
    let tlc = tlc::run(&runner, options, &spec, config.as_deref(), workers)?;
    let (ravel, report) = ravel(&runner, options, &spec, config.as_deref(), workers)?;
    Ok(Comparison::new(workers, ravel, tlc, report.as_ref().is_some_and(merges_states)))
}

/// Whether the configuration takes different states for one. Which of them is explored may then differ.
fn merges_states(report: &Report) -> bool {
    report.scope.view.is_some()
        || report.scope.symmetry.is_some()
        || report.diagnostics.iter().any(|diagnostic| diagnostic.code == "symmetry-off")
}

fn ravel(
    runner: &Runner,
    options: &Compare,
    spec: &Path,
    config: Option<&Path>,
    workers: u32,
) -> Result<(Run, Option<Report>), Refusal> {
    let start = |program| {
        let mut command = Command::new(program);
        command.arg("check").arg(spec).args(["--output", "json", "--workers", &workers.to_string()]);
        command.args(config.iter().flat_map(|config| ["--config".as_ref(), config.as_os_str()]));
        command.args(options.timeout.map(|seconds| format!("--timeout={seconds}")));
        command.args(options.deadlock.no_deadlock.then_some("--no-deadlock"));
        runner.run(&mut command, options.timeout.map(|seconds| seconds + GRACE))
    };
    let ended = std::env::current_exe().and_then(start).map_err(|error| {
        refusal(
            "tool-failed",
            format!("cannot start Ravel again: {}", error.kind()),
            "check that its file is still there",
        )
    })?;
    let report = File::open(&ended.stdout).ok().and_then(|file| serde_json::from_reader(BufReader::new(file)).ok());
    let Some(report): Option<Report> = report else {
        let reason = ended.cut_short.map_or_else(|| format!("it ended without a report ({})", ended.how()), Into::into);
        return Ok((Run::new(Verdict::Unknown, Some(reason), &ended), None));
    };
    let error = report.diagnostics.iter().find(|it| it.severity == Severity::Error && report.verdict == Verdict::Error);
    let reason = report.reason.clone().or(error.map(|error| match &error.location {
        Some(at) => format!("{}:{}:{}: {}", at.file, at.line, at.column, error.message),
        None => error.message.clone(),
    }));
    let run = Run {
        violation: report.violation.as_ref().map(|violation| violation.kind),
        distinct: Some(report.stats.distinct),
        generated: Some(report.stats.generated),
        depth: Some(report.stats.depth),
        ..Run::new(report.verdict, reason, &ended)
    };
    Ok((run, Some(report)))
}
