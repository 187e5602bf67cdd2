//! `ravel proof check`, and how the commands of this crate run a check.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use clap::{Args, ValueHint};
use ravel_machine::{ProcessHost, console};
use ravel_proofs::report::{self, Report};
use ravel_report::Verdict;
use ravel_report::command_line::{Colors, Exit, Form, Library, spec};

use crate::job::with_job;
use crate::limit::Limit;
use crate::{Options, Request, check, smt};

/// What the first thread has on most systems.
const STACK_BYTES: usize = 8 << 20;

/// The kernel cannot be stopped within one obligation. It gets this many ticks to come back once the limit is reached.
const PATIENCE: u32 = 30;
const TICK: Duration = Duration::from_millis(100);

const EXIT_CODES: &str = "\
Exit codes:
  0  holds     every theorem is proved
  1  violated  a step failed
  2  error     the command line or the module is at fault
  3  unknown   a step is undecided or omitted, or there is no solver";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Check {
    /// A .tla module with theorems
    #[arg(value_parser = spec, value_hint = ValueHint::FilePath)]
    file: String,

    #[command(flatten)]
    modules: Library,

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

    #[command(flatten)]
    form: Form,

    /// List every step, and not only those that are not proved
    #[arg(long, help_heading = "Output")]
    steps: bool,

    /// Write the obligations as SMT-LIB, and run no solver
    #[arg(long, conflicts_with_all = ["output", "json", "steps", "tlapm"], help_heading = "Output")]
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
            library: self.modules.library,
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
        self.form.output(colors).answer(&report, report.verdict.exit_code(), console::stdout_columns(), text)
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
