//! The commands for what spec authors do between checks.

mod codegen;
mod eval;
mod explain;
mod files;
mod init;
mod lint;
mod parse;
mod repl;

use clap::Subcommand;
use ravel_report::command_line::{Colors, Exit};

#[derive(Subcommand)]
pub enum Command {
    /// Report the errors in a module, or print its syntax tree
    Parse(parse::Parse),

    /// Find unused names, open variables and unchecked properties
    Lint(lint::Lint),

    /// Start a spec and its configuration
    Init(init::Init),

    /// Evaluate an expression, in a spec's context if one is given
    Eval(eval::Eval),

    /// Evaluate expressions as you type them
    Repl(repl::Repl),

    /// Say why a counterexample is one, or what an error code means
    Explain(explain::Explain),

    /// Write a spec as a Rust module, with a harness for traces
    Codegen(codegen::Codegen),

    /// Serve an editor, with the Language Server Protocol
    Lsp(ravel_lsp::Lsp),
}

pub fn run(command: Command, colors: Colors) -> Exit {
    match command {
        Command::Parse(command) => command.run(colors),
        Command::Lint(command) => command.run(colors),
        Command::Init(command) => command.run(colors),
        Command::Eval(command) => command.run(colors),
        Command::Repl(command) => command.run(colors),
        Command::Explain(command) => command.run(colors),
        Command::Codegen(command) => command.run(colors),
        Command::Lsp(command) => command.run(colors),
    }
}
