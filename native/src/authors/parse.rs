//! `ravel parse`.

use clap::{Args, ValueHint};
use ravel_api::ParseOptions;
use ravel_report::command_line::{Colors, Exit, Findings, ReportFormat};

use super::files::{Flags, expand};

const EXIT_CODES: &str = "\
Exit codes:
  0  no file has an error
  1  none has, but there is a warning and --deny-warnings
  2  a file has an error, or the command line is at fault
  3  a module that a file needs is not built into Ravel, or the run was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Parse {
    /// A .tla module, a folder of modules, or a .cfg file, which is read together with the module of its name
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<String>,

    /// Read each file by itself, and neither resolve names nor check levels
    #[arg(long, conflicts_with = "library")]
    syntax_only: bool,

    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    flags: Flags,
}

impl Parse {
    pub fn run(self, colors: Colors) -> Exit {
        let options =
            ParseOptions { syntax_only: self.syntax_only, with_tree: self.flags.output == ReportFormat::Json };
        self.flags.run(expand(self.files), Findings::new("parse", self.deny_warnings), colors, move |request, host| {
            let parsed = ravel_api::parse(&request, options, host);
            (parsed.diagnostics, parsed.tree)
        })
    }
}
