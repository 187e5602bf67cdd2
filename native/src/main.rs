//! The `ravel` command. `ravel_report::command_line` says what the arguments ask for, and one module here does each job.

mod check;
mod console;
mod ending;
mod host;
mod machine;
mod presenter;

use std::hash::{BuildHasher, RandomState};

use ravel_report::command_line::{self, Invocation};

use crate::presenter::Standard;

fn main() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let fresh_seed = RandomState::new().hash_one(()) as u32;
    match command_line::parse(&arguments, console::automatic_colors(), fresh_seed) {
        Invocation::Reply { stdout, stderr, exit_code } => console::exit(&stdout, &stderr, exit_code),
        Invocation::Check { request, format, colors } => check::run(request, Standard { format, colors }),
    }
}
