//! `ravel proof check`, and how the commands of this crate start and end.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use clap::{Args, ValueHint};
use ravel_machine::{ProcessHost, console};
use ravel_proofs::report::{self, Report};
use ravel_report::Verdict;
use ravel_report::command_line::{Colors, Exit, Format};
use ravel_report::text::{Terminal, escape_json};
use serde::Serialize;

use crate::job::with_job;
use crate::limit::Limit;
use crate::{Options, Request, check, smt};

/// What the first thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

/// The kernel cannot be stopped within one obligation. It gets this many ticks to come back once the limit is reached.
const PATIENCE: u32 = 30;
const TICK: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(after_help = "Exits with 0 if every theorem is proved, 1 if a step failed, 2 for an error, and otherwise 3.")]
pub struct Check {
    /// A .tla module with theorems
    #[arg(value_hint = ValueHint::FilePath)]
    file: String,

    /// Also look for modules in this folder (repeatable)
    #[arg(long, short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath)]
    library: Vec<String>,

    /// Check only this theorem, and the lemmas that it cites (repeatable)
    #[arg(long, value_name = "NAME")]
    theorem: Vec<String>,

    /// Check only the theorems and steps on these lines, such as 40 or 40-55
    #[arg(long, visible_alias = "line", value_name = "RANGE", value_parser = lines)]
    lines: Option<RangeInclusive<u32>>,

    #[command(flatten)]
    options: Options,

    /// Do not look for values that make an unproved step false
    #[arg(long, help_heading = "Proving")]
    no_counterexamples: bool,

    /// The form of the report
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,

    /// List every step, and not only those that are not proved
    #[arg(long, help_heading = "Output")]
    steps: bool,

    /// Write the obligations as SMT-LIB, and run no solver
    #[arg(long, conflicts_with_all = ["output", "steps", "tlapm"], help_heading = "Output")]
    print_smt: bool,
}

fn lines(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range.filter(|it| *it.start() > 0 && !it.is_empty()).ok_or("write a line, or the first and the last, such as 40-55")
}

impl Check {
    pub fn run(self, colors: Colors) -> Exit {
        let request = Request {
            spec: self.file,
            library: self.library,
            theorems: self.theorem,
            lines: self.lines,
            counterexamples: !self.no_counterexamples,
            progress: Some(colors),
        };
        let report = if self.print_smt {
            match with_job(&ProcessHost::new(STACK_BYTES, |_| {}), &request, smt::script) {
                Ok(stdout) => return Exit { stdout, ..Exit::default() },
                Err(diagnostics) => Report::error(diagnostics),
            }
        } else {
            check_in_time(disk(), request, self.options)
        };
        let text = |terminal| {
            let steps = if self.steps { report::steps(&report, terminal) } else { String::new() };
            steps + &report::text(&report, terminal)
        };
        exit(self.output, colors, &report, text, report.verdict.exit_code())
    }
}

pub fn check_in_time(host: Arc<dyn ravel_base::Host>, request: Request, options: Options) -> Report {
    let (sender, reports) = mpsc::channel();
    let (limit, shared) = (Limit::new(&*host, options.timeout), host.clone());
    thread::spawn(move || sender.send(check(shared, &request, &options)).is_ok());
    let mut late = 0;
    let reason = loop {
        match (reports.recv_timeout(TICK), limit.reached()) {
            (Ok(report), _) => return report,
            (Err(RecvTimeoutError::Disconnected), _) => break "Ravel has a bug, please report it".into(),
            (_, Some(reason)) if late == PATIENCE => break reason,
            (_, reason) => late += u32::from(reason.is_some()),
        }
    };
    Report { verdict: Verdict::Unknown, reason: Some(reason), ..Report::error(Vec::new()) }
}

/// A host for this machine's files, which Ctrl-C cancels.
pub fn disk() -> Arc<ProcessHost> {
    let host = Arc::new(ProcessHost::new(STACK_BYTES, console::print));
    host.cancel_on_signals();
    host
}

/// Ends with `value` as one line of JSON, or with its `text`.
pub fn exit(
    format: Format,
    colors: Colors,
    value: &impl Serialize,
    text: impl FnOnce(Terminal) -> String,
    code: u8,
) -> Exit {
    let stdout = match format {
        Format::Json => escape_json(&serde_json::to_string(value).expect("every key is a string")) + "\n",
        Format::Text => text(Terminal { color: colors.stdout, columns: console::stdout_columns() }),
    };
    Exit { stdout, stderr: String::new(), code }
}
