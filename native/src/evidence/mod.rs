//! `--ledger` on `check`, `prove` and `certify`, and `ravel ledger refresh`.

mod refresh;
mod rerun;

use std::sync::Arc;

use ravel_api::{Host, INTERRUPTED};
pub use ravel_evidence::Command;
use ravel_evidence::{Answer, Job, Recorder};
use ravel_machine::console;
use ravel_report::command_line::{Exit, Output};
use ravel_report::{CheckRequest, Report};

pub use self::refresh::Refresh;

/// Without `--ledger` it does nothing.
pub struct Recording(Option<Recorder>);

impl Recording {
    /// Ends the process if the ledger could not take the verdict. `out` is where the certificate goes.
    pub fn start(command: Command, request: &CheckRequest, out: Option<&str>, output: &Output) -> Recording {
        let dump: Vec<_> = output.dump.iter().map(|dump| dump.path.as_str()).collect();
        Recording(output.ledger.as_ref().map(|ledger| {
            Recorder::open(ledger, Job::checking(command, request, out), &dump).unwrap_or_else(|report| {
                let exit = output.report(&report, console::stdout_columns());
                console::exit(&exit.stdout, &exit.stderr, exit.code)
            })
        }))
    }

    /// The host that the run has to use.
    pub fn watch(&self, host: Arc<dyn Host>) -> Arc<dyn Host> {
        match &self.0 {
            Some(recorder) => recorder.witness.watch(host),
            None => host,
        }
    }

    /// Records the verdict, and says so at the end of `exit`. `certificate` is the file, if one was written.
    pub fn conclude(&self, report: &Report, certificate: Option<&[u8]>, output: &Output, exit: Exit) -> Exit {
        match &self.0 {
            Some(recorder) if report.reason.as_deref() != Some(INTERRUPTED) => {
                recorder.conclude(&Answer::of(report).with_certificate(certificate), output, exit)
            }
            _ => exit,
        }
    }
}
