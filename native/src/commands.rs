//! The commands that only this binary has. Their flags are defined beside their code.

use clap::Subcommand;
use ravel_report::command_line::{Colors, Exit};

use crate::{compare, tutorial};

#[derive(Subcommand)]
pub enum Own {
    /// Check a spec with TLC and with Ravel, side by side
    Compare(compare::Compare),

    /// Learn TLA+ in short lessons, with exercises
    Tutorial(tutorial::Tutorial),

    #[cfg(feature = "agents")]
    #[command(flatten)]
    Agents(Box<crate::agents::Command>),

    #[cfg(feature = "authors")]
    #[command(flatten)]
    Authors(Box<crate::authors::Command>),

    #[cfg(feature = "proofs")]
    #[command(flatten)]
    Proofs(Box<ravel_proof_command::Command>),
}

impl Own {
    pub fn run(self, colors: Colors) -> Exit {
        match self {
            Own::Compare(compare) => compare.run(colors),
            Own::Tutorial(options) => tutorial::run(&options, colors),
            #[cfg(feature = "agents")]
            Own::Agents(command) => crate::agents::run(*command, colors),
            #[cfg(feature = "authors")]
            Own::Authors(command) => crate::authors::run(*command, colors),
            #[cfg(feature = "proofs")]
            Own::Proofs(command) => ravel_proof_command::run(*command, colors),
        }
    }
}
