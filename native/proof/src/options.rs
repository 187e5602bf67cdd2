//! The flags of every command that checks proofs.

use clap::{Args, ValueHint};
use ravel_report::command_line::{seconds, workers};

/// The time for one obligation, over all attempts at it.
pub const STEP_SECONDS: f64 = 10.0;

#[derive(Args, Clone, Debug, Default)]
pub struct Options {
    /// The SMT solver: z3, cvc5, or the path of either [default: z3, else cvc5]
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName, help_heading = "Proving")]
    pub solver: Option<String>,

    /// Have TLAPS's own prover check the proofs: `tlapm`, or this program
    #[arg(long, value_name = "PROGRAM", num_args = 0..=1, require_equals = true, default_missing_value = "tlapm")]
    #[arg(conflicts_with_all = ["solver", "step_timeout"], help_heading = "Proving")]
    pub tlapm: Option<String>,

    /// How many solvers run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = workers, help_heading = "Proving")]
    pub workers: Option<u32>,

    /// Give up on one obligation after this long [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Proving")]
    pub step_timeout: Option<f64>,

    /// Give up on a module's proofs after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Proving")]
    pub timeout: Option<f64>,

    /// Neither use nor store the proofs of earlier runs
    #[arg(long, help_heading = "Proving")]
    pub no_cache: bool,
}
