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
    /// Hold an AI agent's tool calls to a policy: grade a finished run, or block calls as they come
    Guard(ravel_guard::GuardCommand),

    /// Design, verify and run a coordination protocol for several agents
    #[command(subcommand)]
    Protocol(Protocol),

    /// Have a language model mend a spec until it holds, without weakening its properties
    Repair(ravel_design::Repair),

    /// Say which language models and agent harnesses are available
    Doctor(ravel_design::Doctor),

    /// Offer the checker's jobs as MCP tools, over standard input and output
    Mcp(ravel_mcp::Mcp),
}

#[derive(Subcommand)]
enum Protocol {
    #[command(flatten)]
    Workspace(ravel_workspace::Command),

    /// Have a language model design a protocol from a description, and verify it
    Design(ravel_design::Design),

    /// Verify a protocol, and then serve its locks and channels to agents over MCP
    Serve(ravel_coordination::Serve),

    /// Verify a protocol, serve it, and start one process for each agent
    Run(ravel_coordination::Run),

    /// Reach a running service as an MCP server on standard input and output
    Connect(ravel_coordination::Connect),

    /// Design a protocol for each task in a folder, and count first-try passes and repairs
    Bench(ravel_design::Bench),
}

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

fn run(command: Command, colors: Colors) -> Exit {
    match command {
        Command::Guard(guard) => guard.run(colors),
        Command::Repair(repair) => repair.run(colors),
        Command::Doctor(doctor) => doctor.run(colors),
        Command::Protocol(Protocol::Design(design)) => design.run(colors),
        Command::Protocol(Protocol::Bench(bench)) => bench.run(colors),
        Command::Protocol(Protocol::Serve(serve)) => serve.run(colors),
        Command::Protocol(Protocol::Run(run)) => run.run(colors),
        Command::Protocol(Protocol::Connect(connect)) => connect.run(colors),
        Command::Mcp(mcp) => mcp.run(colors),
        Command::Protocol(Protocol::Workspace(command)) => command.run(colors),
    }
}
