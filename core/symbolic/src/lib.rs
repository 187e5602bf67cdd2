//! SAT, and the engines that decide bit-level transition systems with it.

#![no_std]

extern crate alloc;
#[cfg(any(test, feature = "std"))]
extern crate std;

mod bmc;
mod cnf;
mod engine;
mod formula;
mod ic3;
mod induction;
mod k_liveness;
mod lemmas;
mod portfolio;
mod reduce;
mod replay;
pub mod sat;
mod simulation;
#[cfg(test)]
mod tests;
mod unrolling;
#[cfg(any(test, feature = "varisat"))]
mod varisat;
mod words;

#[cfg(any(test, feature = "varisat"))]
pub use crate::varisat::Varisat;
pub use engine::{Answer, Engine};
pub use formula::Formula;
pub use lemmas::{Group, Lemmas};
pub use portfolio::{Guidance, Options, Portfolio, SolverKind};
