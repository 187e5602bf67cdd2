//! The `ravel` command line, defined once for the native binary and for the npm package's command.
//!
//! [`parse`] says what to do, and the shell does it.

mod arguments;

use std::ffi::OsString;

use clap::{ColorChoice, CommandFactory, Parser, ValueEnum};
use serde::Serialize;

use crate::text::{self, Terminal};
use crate::{CheckRequest, Report, Verdict};
use arguments::{Arguments, Command};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Text,
    Json,
}

/// Whether to colour each stream.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Colors {
    pub stdout: bool,
    pub stderr: bool,
}

impl Colors {
    fn or(self, choice: ColorChoice) -> Self {
        let decide = |automatic| choice == ColorChoice::Always || choice == ColorChoice::Auto && automatic;
        Self { stdout: decide(self.stdout), stderr: decide(self.stderr) }
    }
}

/// What a command line asks for.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Invocation {
    /// Write this and exit: help, the version, a completion script or a usage error.
    Reply {
        stdout: String,
        stderr: String,
        exit_code: u8,
    },
    Check {
        request: CheckRequest,
        format: Format,
        colors: Colors,
    },
}

/// Reads the arguments after the program's name. `automatic` is what `--color auto` comes to, and
/// `fresh_seed` is for a simulation that is given none.
pub fn parse(arguments: &[OsString], automatic: Colors, fresh_seed: u32) -> Invocation {
    let parsed = match Arguments::try_parse_from([&OsString::from("ravel")].into_iter().chain(arguments)) {
        Ok(parsed) => parsed,
        Err(error) => return refuse(&error, arguments, automatic),
    };
    let colors = automatic.or(parsed.color);
    match parsed.command {
        Command::Check(check) => Invocation::Check { format: check.output, request: check.request(), colors },
        Command::Simulate(simulate) => {
            Invocation::Check { format: simulate.check.output, request: simulate.request(fresh_seed), colors }
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ravel", &mut script);
            Invocation::Reply { stdout: String::from_utf8_lossy(&script).into(), stderr: String::new(), exit_code: 0 }
        }
    }
}

/// All that a finished command writes to standard output.
pub fn render(report: &Report, format: Format, terminal: Terminal) -> String {
    match format {
        Format::Text => text::report(report, terminal),
        Format::Json => text::escape_json(&serde_json::to_string(report).expect("every key is a string")) + "\n",
    }
}

/// Answers a command line that clap did not accept, which includes a request for help.
fn refuse(error: &clap::Error, arguments: &[OsString], automatic: Colors) -> Invocation {
    let colors = automatic.or(find_choice(arguments, "--color").unwrap_or_default());
    let message = |color| if color { error.render().ansi().to_string() } else { error.render().to_string() };
    if !error.use_stderr() {
        return Invocation::Reply { stdout: message(colors.stdout), stderr: String::new(), exit_code: 0 };
    }
    let exit_code = Verdict::Error.exit_code();
    if find_choice(arguments, "--output") != Some(Format::Json) {
        return Invocation::Reply { stdout: String::new(), stderr: message(colors.stderr), exit_code };
    }
    let message = message(false);
    let (cause, advice) = message.split_once("\n\n").unwrap_or((&message, ""));
    let report = Report::error("usage", cause.trim_start_matches("error: "), Some(advice.trim().into()));
    let stdout = render(&report, Format::Json, Terminal { color: false, columns: None });
    Invocation::Reply { stdout, stderr: String::new(), exit_code }
}

/// A flag's value in a command line that does not parse. clap stops at the first mistake, so it cannot tell.
fn find_choice<T: ValueEnum>(arguments: &[OsString], flag: &str) -> Option<T> {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).take_while(|word| word != "--").collect();
    words.iter().enumerate().rev().find_map(|(at, word)| {
        let rest = word.strip_prefix(flag)?;
        let value = if rest.is_empty() { words.get(at + 1)? } else { rest.strip_prefix('=')? };
        T::from_str(value, false).ok()
    })
}
