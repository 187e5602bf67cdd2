//! Whether a command answers in text or in JSON.

use ravel_machine::console;
use ravel_report::command_line::{Colors, Exit, Format, Output};
use ravel_report::text::escape_json;
use serde::Serialize;

use crate::Failure;

#[derive(Clone, Copy, clap::Args)]
pub struct Form {
    /// The form of the report on standard output [default: text]
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    output: Option<Format>,

    /// The same as --output json
    #[arg(long, conflicts_with = "output", help_heading = "Output")]
    json: bool,
}

impl Form {
    pub fn is_json(&self) -> bool {
        self.json || self.output == Some(Format::Json)
    }

    /// As text, a failure goes to standard error: a script may be reading an id from standard output.
    pub fn output(&self, colors: Colors) -> Output {
        Output::new(self.is_json().then_some(Format::Json), colors)
    }

    pub fn finish(&self, colors: Colors, result: Result<Exit, Failure>) -> Exit {
        result.unwrap_or_else(|failure| self.output(colors).report(&failure, console::stdout_columns()))
    }

    pub(crate) fn answer<T: Serialize>(&self, report: &T, text: impl FnOnce(&T) -> String) -> Exit {
        Exit { stdout: if self.is_json() { json_line(report) } else { text(report) }, ..Exit::default() }
    }
}

pub fn json_line(value: &impl Serialize) -> String {
    escape_json(&serde_json::to_string(value).expect("every key is a string")) + "\n"
}
