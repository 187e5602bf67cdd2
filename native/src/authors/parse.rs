//! `ravel parse`.

use clap::Args;
use ravel_api::ParseOptions;
use ravel_report::Severity;
use ravel_report::command_line::{Colors, Exit, Findings, ReportFormat, modules};

use super::files::{Flags, expand};

const EXIT_CODES: &str = "\
Exit codes:
  0  no file has an error
  2  a file has an error, or the command line is at fault
  3  a module that it needs is not built in, or the run was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Parse {
    /// A .tla module, a folder of modules, or a .cfg file, which is read together with the module of its name
    #[arg(value_name = "FILE", required = true, value_parser = modules)]
    files: Vec<String>,

    /// Read each file by itself, and neither resolve names nor check levels
    #[arg(long, conflicts_with = "library")]
    syntax_only: bool,

    /// Treat a warning as an error
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    flags: Flags,
}

impl Parse {
    pub fn run(self, colors: Colors) -> Exit {
        let options =
            ParseOptions { syntax_only: self.syntax_only, with_tree: self.flags.form.format() == ReportFormat::Json };
        self.flags.run(expand(self.files), Findings::new("parse", false), colors, move |request, host| {
            let mut parsed = ravel_api::parse(&request, options, host);
            if self.deny_warnings {
                parsed.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
            }
            (parsed.diagnostics, parsed.tree)
        })
    }
}
