//! Commands that only this binary has. Their flags are defined beside their code, and the command line that the npm
//! package shares only lists them.

use std::ffi::OsString;

use clap::{ColorChoice, Parser, Subcommand};
use ravel_machine::console;
use ravel_report::command_line::{self, Colors, Exit};

#[derive(Parser)]
#[command(name = "ravel", bin_name = "ravel", version)]
struct Arguments<C: Subcommand> {
    #[command(subcommand)]
    command: C,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: ColorChoice,
}

/// Ends the process if the arguments ask for one of the commands of `C`.
pub fn intercept<C: Subcommand>(arguments: &[OsString], automatic: Colors, run: fn(C, Colors) -> Exit) {
    if !command_line::subcommand(arguments).is_some_and(C::has_subcommand) {
        return;
    }
    let exit = match Arguments::try_parse_from([&OsString::from("ravel")].into_iter().chain(arguments)) {
        Ok(parsed) => run(parsed.command, automatic.or(parsed.color)),
        Err(error) => command_line::refusal(&error, arguments, automatic),
    };
    console::exit(&exit.stdout, &exit.stderr, exit.code)
}
