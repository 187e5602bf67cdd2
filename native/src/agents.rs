//! The commands for AI agents. They need processes and sockets, so their flags are defined beside their code, and the
//! command line that the npm package shares only lists them.

use std::ffi::OsString;

use clap::{ColorChoice, Parser, Subcommand};
use ravel_machine::console;
use ravel_report::command_line::{self, Colors, Exit};

#[derive(Parser)]
#[command(name = "ravel", bin_name = "ravel", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Design, verify and run a coordination protocol for several agents
    #[command(subcommand)]
    Protocol(Protocol),
}

#[derive(Subcommand)]
enum Protocol {}

/// Ends the process if the arguments ask for one of these commands.
pub fn intercept(arguments: &[OsString], automatic: Colors) {
    if !command_line::subcommand(arguments).is_some_and(Command::has_subcommand) {
        return;
    }
    let exit = match Arguments::try_parse_from([&OsString::from("ravel")].into_iter().chain(arguments)) {
        Ok(parsed) => run(parsed.command, automatic.or(parsed.color)),
        Err(error) => command_line::refusal(&error, arguments, automatic),
    };
    console::exit(&exit.stdout, &exit.stderr, exit.code)
}

fn run(command: Command, _colors: Colors) -> Exit {
    match command {
        Command::Protocol(command) => match command {},
    }
}
