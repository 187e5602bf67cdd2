//! What `parse` and `lint` share: a list of files, and the diagnostics of each.

use std::sync::Arc;

use clap::{Args, ValueHint};
use ravel_api::{Host, INTERRUPTED};
use ravel_machine::console;
use ravel_report::command_line::{Colors, Findings, ReportFormat};
use ravel_report::{CheckRequest, Diagnostic};

use crate::check;

#[derive(Args)]
pub struct Flags {
    /// Also look for modules in this folder (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    library: Vec<String>,

    /// Read the PlusCal algorithm, and not the translation that is stored beside it
    #[arg(long)]
    translate: bool,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    pub output: ReportFormat,
}

/// The diagnostics of a file, and the JSON text of its syntax tree.
pub type Outcome = (Vec<Diagnostic>, Option<String>);

impl Flags {
    /// Gives `work` a request for each file, and ends the process.
    pub fn run(
        self,
        files: Vec<String>,
        mut findings: Findings,
        colors: Colors,
        mut work: impl FnMut(CheckRequest, Arc<dyn Host>) -> Outcome + Send + 'static,
    ) -> ! {
        let output = self.output.output(colors);
        let mut request = CheckRequest::default();
        (request.library, request.translate, request.workers) = (self.library, self.translate, Some(1));
        check::supervise(request, output.clone(), move |mut request, host, ending| {
            for file in files {
                if host.cancelled() {
                    ending.give_up(INTERRUPTED);
                }
                request.spec.clone_from(&file);
                let (diagnostics, tree) = work(request.clone(), host.clone());
                findings.add(file, diagnostics, tree);
            }
            ending.exit(&output.findings(&findings, console::stdout_columns()))
        })
    }
}
