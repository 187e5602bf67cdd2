//! The command `ravel proof`, and the loop that runs solvers for the proof kernel.

pub mod all_sizes;
mod bench;
mod cache;
mod check;
mod command;
mod grade;
mod job;
mod limit;
mod options;
pub mod process;
mod queries;
mod refute;
mod smt;
pub mod solver;
mod tlapm;
mod written;

use clap::Subcommand;
use ravel_report::command_line::{Colors, Exit};

pub use check::{check, check_with};
pub use command::disk;
pub use job::Request;
pub use options::{Options, STEP_SECONDS};
pub use ravel_proofs::report::{self, Report};
pub use written::proofs_in;

#[derive(Subcommand)]
pub enum Command {
    /// Check TLAPS proofs, and grade proof tasks
    #[command(subcommand)]
    Proof(Proof),
}

#[derive(Subcommand)]
pub enum Proof {
    /// Check the proofs of a module's theorems with an SMT solver
    Check(command::Check),
    /// Grade a submission for a proof task, so that cheating fails
    Grade(grade::Grade),
    /// Give proof tasks to an agent, grade its work, and write the scores
    Bench(Box<bench::Bench>),
}

pub fn run(Command::Proof(command): Command, colors: Colors) -> Exit {
    match command {
        Proof::Check(check) => check.run(colors),
        Proof::Grade(grade) => grade.run(colors),
        Proof::Bench(bench) => bench.run(colors),
    }
}
