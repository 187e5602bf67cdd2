//! The commands for what spec authors do between checks.

use clap::Subcommand;
use ravel_report::command_line::{Colors, Exit};

#[derive(Subcommand)]
pub enum Command {}

pub fn run(command: Command, _colors: Colors) -> Exit {
    match command {}
}
