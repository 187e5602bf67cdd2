//! The commands for AI agents.

use clap::Subcommand;
use ravel_report::command_line::{Colors, Exit};

#[derive(Subcommand)]
pub enum Command {
    /// Grade or block an AI agent's tool calls by a policy
    Guard(ravel_guard::GuardCommand),

    /// Design, verify and run a protocol for several agents
    #[command(subcommand)]
    Protocol(Protocol),

    /// Keep evidence, and retract what rests on a bad input
    #[command(subcommand)]
    Ledger(Ledger),

    /// Have a language model mend a spec, and keep its properties
    Repair(ravel_design::Repair),

    /// Say which language models and agent harnesses are available
    Doctor(ravel_design::Doctor),

    /// Offer the checker as MCP tools, on standard input and output
    Mcp(ravel_mcp::Mcp),
}

#[derive(Subcommand)]
pub enum Protocol {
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

#[derive(Subcommand)]
pub enum Ledger {
    #[command(flatten)]
    Store(ravel_ledger_store::Command),

    #[command(flatten)]
    Scenario(ravel_scenario::Command),

    /// Withdraw the recorded verdicts whose inputs have changed, and run those again
    Refresh(crate::evidence::Refresh),
}

pub fn run(command: Command, colors: Colors) -> Exit {
    match command {
        Command::Guard(guard) => guard.run(colors),
        Command::Ledger(Ledger::Store(command)) => command.run(colors),
        Command::Ledger(Ledger::Refresh(refresh)) => refresh.run(colors),
        Command::Ledger(Ledger::Scenario(command)) => command.run(colors),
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
