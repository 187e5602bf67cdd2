//! Checks hierarchical proofs. `docs/proofs.md` says what is trusted.
//!
//! `outline` turns a proof into obligations over the terms of `logic`. `prepare` makes an obligation first-order.
//! `temporal` decides it with an automaton, or `smt` writes it for a solver, which the shell runs for the [`Checker`].

#![no_std]

extern crate alloc;

mod checker;
pub mod logic;
mod outline;
mod prepare;
mod schema;
mod smt;
mod solver;
mod temporal;
mod verdict;

pub use checker::{Checker, Query};
pub use outline::{Leaf, LeafKind, Obligation, Premise};
pub use ravel_tla_resolve::proofs::{Development, Statement, StatementKind, load};
pub use solver::{Answer, Search, Solver};
pub use verdict::{Method, Outcome, Standing};
