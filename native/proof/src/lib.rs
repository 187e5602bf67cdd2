//! The command `ravel proof`, and the loop that runs solvers for the proof kernel.

mod options;

pub use options::{Options, STEP_SECONDS};
pub use ravel_proofs::report::{self, Report};
