//! TLA+ formulas as circuits over a bounded state. `docs/encoding.md` describes the encoding.
//!
//! The [`Encoder`] evaluates the resolved tree as the reference evaluator does, but on values that depend on literals.
//! Beside each result it gives a [`Trouble`]. Wherever that is false, the result is the one that TLA+ defines.

#![no_std]

extern crate alloc;

mod bits;
mod builder;
mod declared;
mod duties;
mod evaluate;
pub mod limits;
mod shape;
mod system;
mod term;
mod trouble;

pub use bits::{Atom, FreeState, Test};
pub use builder::{Encoded, Failure};
pub use declared::Declared;
pub use duties::{Duty, Move, Obligation};
pub use evaluate::{Encoder, State, Truth};
pub use shape::{Domains, Functions, Shape};
pub use system::{Bounds, Encoding, encode};
pub use trouble::{Cause, Causes, Trouble};
