//! The command `ravel guard`.

mod grading;
mod lines;
mod online;
mod outline;
mod proxy;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::ValueHint;
use ravel_api::Host;
use ravel_api::agents::Guard;
use ravel_evidence::{Answer, Job, Recorder, Witness};
use ravel_machine::{ProcessHost, Share, console};
use ravel_report::command_line::{Colors, Exit, Form, Format, Output, Setting, seconds, spec};
use ravel_report::text::{self, Terminal};
use ravel_report::{GuardRequest, Report, Stats, Verdict};

pub use self::grading::runs_in;

const AFTER_HELP: &str = r#"Modes:
  ravel guard Policy.tla --trace runs/       grade finished runs
  ravel guard Policy.tla                     answer lines on standard input,
                                             such as {"ask": "deploy"}
  ravel guard Policy.tla -- node server.js   stand before a stdio MCP server

Exit codes:
  0  holds     every run kept to the policy, or the input has ended
  1  violated  a run broke it, or the guarded server failed
  2  error     the command line, the policy or a run's file is at fault
  3  unknown   a limit was reached, or the guard was interrupted"#;

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct GuardCommand {
    /// A .tla spec whose actions are the tools
    #[arg(value_parser = spec, value_hint = ValueHint::FilePath)]
    policy: String,

    /// The MCP server to guard, with its arguments
    #[arg(last = true, value_name = "COMMAND", conflicts_with_all = ["trace", "describe", "output", "json"])]
    command: Vec<OsString>,

    /// Show the policy's actions and rules, and what is legal at first
    #[arg(long, conflicts_with = "trace")]
    describe: bool,

    #[command(flatten, next_help_heading = "Policy")]
    setting: Setting,

    /// Allow a tool that the policy has no action for, or with '*' every such tool (repeatable)
    #[arg(long, value_name = "TOOL", help_heading = "Policy")]
    ignore: Vec<String>,

    /// Refuse a call if judging it takes longer [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Policy")]
    timeout: Option<f64>,

    /// Grade the runs in this file or folder, or with - on standard input (repeatable)
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Grading")]
    trace: Vec<String>,

    /// Go on after a run's first bad step, and list the rest
    #[arg(long, requires = "trace", help_heading = "Grading")]
    all: bool,

    /// Record the verdict in this evidence ledger, citing the policy and the runs
    #[arg(long, value_name = "FILE", help_heading = "Grading")]
    ledger: Option<String>,

    /// Write the calls to this file, as a trace; an earlier run there is kept
    #[arg(long, value_name = "FILE", requires = "command", help_heading = "Proxy")]
    log: Option<PathBuf>,

    /// How long calls wait behind one that is cancelled, needs input or runs as a task [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "command", value_parser = seconds, help_heading = "Proxy")]
    wait: Option<f64>,

    /// Let a running call finish although the client cancels it, so that its outcome is known
    #[arg(long, requires = "command", help_heading = "Proxy")]
    finish_cancelled: bool,

    #[command(flatten)]
    form: Form,
}

impl GuardCommand {
    pub fn run(self, colors: Colors) -> Exit {
        // Where standard output carries a protocol, a report goes to standard error unless it is asked for.
        let has_report = self.describe || !self.trace.is_empty();
        let output = Output::new(self.form.given().or(has_report.then_some(Format::Text)), colors);
        let after_panic = output.clone();
        std::panic::set_hook(Box::new(move |panic| {
            let reason = format!("Ravel has a bug, please report it: {}", panic.to_string().replace('\n', " "));
            let exit = after_panic.report(&Report::unknown(reason, Stats::default()), None);
            console::exit(&exit.stdout, &exit.stderr, exit.code)
        }));
        // The guard evaluates on the calling thread, which needs a large stack.
        let exit = match Share::take(Some(1)) {
            Ok(share) => share.pool.install(|| self.guard(share.stack_bytes, &output)),
            Err(error) => {
                Err(Report::unknown(format!("the system refused a thread ({error})"), Stats::default()).into())
            }
        };
        exit.unwrap_or_else(|report| output.report(&report, console::stdout_columns()))
    }

    fn guard(self, stack_bytes: usize, output: &Output) -> Result<Exit, Box<Report>> {
        let (mut request, Setting { config, constant, modules }) = (GuardRequest::default(), self.setting);
        (request.policy, request.config, request.constants) = (self.policy, config, constant);
        (request.library, request.ignore, request.timeout) = (modules.library, self.ignore, self.timeout);
        let host = Arc::new(ProcessHost::new(stack_bytes, console::print));
        let is_json = output.format == Some(Format::Json);
        let terminal = Terminal { color: output.colors.stdout, columns: console::stdout_columns() };
        let warnings = |guard: &Guard, terminal| -> String {
            guard.outline().warnings.iter().map(|warning| text::diagnostic(warning, terminal) + "\n\n").collect()
        };

        let recorder = self.ledger.map(|ledger| recorder(&ledger, &request, &self.trace, self.all)).transpose()?;
        if !self.trace.is_empty() {
            let graded = grading::grade(&request, &self.trace, self.all, host, recorder.as_ref().map(|it| &it.witness));
            let exit = match &graded {
                Ok(grading) if is_json => {
                    Exit::json_because(grading, grading.verdict.exit_code(), Some(&grading.words()))
                }
                Ok(grading) => Exit::text(grading.text(terminal), grading.verdict.exit_code()),
                Err(report) => output.report(report, terminal.columns),
            };
            return Ok(match recorder {
                Some(recorder) => recorder.conclude(&answer(&graded), output, exit),
                None => exit,
            });
        }
        let mut guard = Guard::new(&request, host)?;
        if self.describe {
            return Ok(match is_json {
                true => Exit::json(&outline::json(&mut guard), 0),
                false => Exit::text(warnings(&guard, terminal) + &outline::text(&mut guard, terminal), 0),
            });
        }
        warnings(&guard, Terminal { color: false, columns: None }).lines().for_each(console::print);
        if self.command.is_empty() {
            online::serve(&mut guard);
            return Ok(Exit { code: Verdict::Holds.exit_code(), ..Exit::default() });
        }
        let wait = Duration::try_from_secs_f64(self.wait.unwrap_or(10.0)).unwrap_or(Duration::MAX);
        let settings = proxy::Settings { wait, finish_cancelled: self.finish_cancelled };
        Ok(Exit { code: proxy::run(guard, &self.command, settings, self.log.as_deref())?, ..Exit::default() })
    }
}

/// A verdict is evidence only if what it is about can be read again.
fn recorder(ledger: &str, request: &GuardRequest, trace: &[String], all: bool) -> Result<Recorder, Box<Report>> {
    let (message, hint) = match trace {
        [] => ("`--ledger` needs `--trace`", "only finished runs have a verdict; a proxy keeps its run with --log"),
        _ if trace.iter().any(|path| path == "-") => {
            ("`--ledger` cannot cite the standard input of `--trace -`", "save the runs to a file, and name that")
        }
        _ => return Recorder::open(ledger, Job::grading(request, trace, all), &[]),
    };
    Err(Report::error("usage", message, Some(hint.into())).into())
}

fn answer(graded: &Result<grading::Grading, Box<Report>>) -> Answer {
    match graded {
        Ok(grading) => Answer::new(grading.verdict, &grading.words()),
        Err(report) => Answer::of(report),
    }
}

/// Grades recorded runs again, for a ledger. The calling thread needs a large stack.
pub fn regrade(request: &GuardRequest, trace: &[String], all: bool, host: Arc<dyn Host>, witness: &Witness) -> Answer {
    answer(&grading::grade(request, trace, all, host, Some(witness)))
}
