//! The fast TLA+ evaluator.
//!
//! A model is lowered once to a small intermediate form (`lower`, `ir`), which is built into closures (`build`) that run
//! on one-word values (`value`, `runtime`). [`Checker`] searches with them. A long search moves on to generated code
//! (`build::generate`). Nothing that it finds should be shown before the reference evaluator has confirmed it.

#![no_std]

extern crate alloc;

mod build;
mod checker;
mod effects;
mod facts;
mod handover;
mod ir;
mod liveness;
mod lower;
#[cfg(feature = "disk")]
mod portable;
mod program;
mod reduce;
mod review;
mod runtime;
mod seeds;
mod symmetry;
mod system;
mod value;

pub use checker::{Checker, Conclusion, Moment, Plan, State, Totals, evaluate};
pub use handover::Keeper;
pub use program::{Codegen, Failure, Site};
pub use reduce::{MOST_REDUCED_PARTS, Unreduced};
pub use runtime::{Limit, Trouble};
pub use symmetry::{LARGEST_LISTED_GROUP, Symmetry};
