//! The loop of model, checker and counterexample: `ravel protocol design`, `protocol bench`, `repair` and `doctor`.
//!
//! A reply is never trusted. What is taken from it is vetted before it runs, and only the checker gives a verdict.

mod attempts;
mod bench;
mod design;
mod doctor;
mod outcome;
mod processes;
mod repair;
mod reply;
mod rules;
mod sealed;
mod session;
mod usage;

use anstyle::AnsiColor;
pub use bench::Bench;
use clap::Args;
pub use design::Design;
pub use doctor::Doctor;
use ravel_llm::ModelFlags;
use ravel_report::command_line::Form;
use ravel_report::text::{self, Terminal};
use ravel_report::{Report, Verdict};
use ravel_workspace::VerifyFlags;
pub use repair::Repair;

const EXIT_CODES: &str = "\
Exit codes:
  0  holds     the checker accepts the result
  1  violated  the attempts ran out, and a flaw is left
  2  error     the command line, a file or the model's setup is at fault
  3  unknown   a limit was reached, or the model gave no answer";

type Fallible<T> = Result<T, Box<Report>>;

fn error(code: &str, message: impl Into<String>, hint: &str) -> Box<Report> {
    Box::new(Report::error(code, message, Some(hint.into())))
}

fn headline(verdict: Verdict, summary: &str, terminal: Terminal) -> String {
    let (word, color) = match verdict {
        Verdict::Holds => ("holds", AnsiColor::BrightGreen),
        Verdict::Violated => ("failed", AnsiColor::BrightRed),
        Verdict::Error => ("error", AnsiColor::BrightRed),
        Verdict::Unknown => ("unknown", AnsiColor::Yellow),
    };
    text::headline(word, color, summary, terminal)
}

#[derive(Args)]
struct LoopFlags {
    /// How many of the model's replies are judged at most
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=50))]
    attempts: u8,

    #[command(flatten)]
    form: Form,

    #[command(flatten)]
    verify: VerifyFlags,

    #[command(flatten)]
    model: ModelFlags,
}
