//! The flags of `ravel compare`.

use clap::{Args, ValueHint};
use ravel_report::command_line::{Deadlock, Form, seconds, workers};

const EXIT_CODES: &str = "\
Exit codes:
  0  agree      both give the same verdict, be that `holds` or `violated`
  1  disagree   the verdicts differ, or the numbers of distinct states do
  2  error      the command line or the spec is at fault, or a tool cannot run
  3  undecided  a tool reached a limit, or the comparison was interrupted";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Compare {
    /// A .tla spec
    #[arg(value_hint = ValueHint::FilePath)]
    pub spec: String,

    /// How to start TLC, such as 'java -XX:+UseParallelGC -cp tla2tools.jar tlc2.TLC'. No shell runs it
    #[arg(long, value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    pub tlc: String,

    /// A .cfg file, or a .tla file with a CONFIG block [default: the spec's own]
    #[arg(long, value_name = "FILE", help_heading = "Model")]
    pub config: Option<String>,

    #[command(flatten)]
    pub deadlock: Deadlock,

    /// How many threads each tool searches with [default: all cores]
    #[arg(long, value_name = "N", value_parser = workers, help_heading = "Limits")]
    pub workers: Option<u32>,

    /// Give up on each tool after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub timeout: Option<f64>,

    #[command(flatten)]
    pub form: Form,
}
