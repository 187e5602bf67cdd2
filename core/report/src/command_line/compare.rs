//! `ravel compare`.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::arguments::{self, Arguments, Command};
use super::{Colors, Format, Output};

pub(super) const EXIT_CODES: &str = "\
Exit codes:
  0  agree      both give the same verdict, be that `holds` or `violated`
  1  disagree   the verdicts differ, or the numbers of distinct states do
  2  error      the command line or the spec is at fault, or a tool cannot be run
  3  undecided  a tool reached a limit, or the comparison was interrupted";

#[derive(Args, Debug)]
pub struct Compare {
    /// A .tla spec
    #[arg(value_hint = ValueHint::FilePath)]
    pub spec: String,

    /// How to start TLC, such as 'java -XX:+UseParallelGC -cp tla2tools.jar tlc2.TLC'. No shell runs it
    #[arg(long, value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    pub tlc: String,

    /// A .cfg file, or a .tla file with a CONFIG block [default: the spec's own]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<String>,

    /// Allow states that have no successor
    #[arg(long)]
    pub no_deadlock: bool,

    /// How many threads each tool searches with [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub workers: Option<u32>,

    /// Give up on each tool after this long
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds, allow_negative_numbers = true)]
    pub timeout: Option<f64>,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,
}

/// For a shell that can start processes and measure them, to ask before [`super::parse`], which refuses this command.
pub fn comparison(arguments: &[OsString], automatic: Colors) -> Option<(Compare, Output)> {
    match arguments.iter().any(|word| word == "compare").then(|| super::read(arguments))? {
        Ok(Arguments { command: Command::Compare(compare), color }) => {
            let output = Output::new(Some(compare.output), automatic.or(color));
            Some((compare, output))
        }
        _ => None,
    }
}
