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
    /// Report the errors in a module or a configuration, or print its syntax tree as JSON
    Parse(parse::Parse),

    /// Find unused definitions, variables that an action leaves open, and properties that are never checked
    Lint(lint::Lint),

    /// Start a spec and its configuration
    Init(init::Init),

    /// Evaluate an expression, in a spec's context if one is given
    Eval(eval::Eval),

    /// Evaluate expressions as you type them
    Repl(repl::Repl),

    /// Say why a counterexample is one, or what an error code means
    Explain(explain::Explain),

    /// Write a spec as a Rust module, with a harness that replays traces against your own code
    Codegen(codegen::Codegen),

    /// Serve an editor, with the Language Server Protocol over standard input and output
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
