//! AIGER and BTOR2 designs: reading, simulating and encoding them.
//!
//! A [`Design`] is encoded as a bit-level system for the engines. What they find becomes a [`Run`], which a plain
//! simulator replays on the design itself. The simulators share only the parsers with the encoder.

#![no_std]

extern crate alloc;

mod aiger;
mod btor2;
mod design;
mod encode;
mod error;
mod order;
mod text;
mod trace;
mod value;
mod vcd;

pub use design::{Design, Format, Property, PropertyKind, Replay, Run};
pub use encode::{Encoding, Precision};
pub use error::{EncodeError, Place, ReadError, ReplayError};
pub use trace::{Role, Signal, Trace};
pub use value::{Array, Sort, Value};

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 1 << 28;
/// The most gates, inputs and latches in an AIGER design or in an encoding, and the most nodes in a BTOR2 design.
pub const MAX_GATES: usize = 1 << 24;
/// The widest bit-vector.
pub const MAX_WIDTH: usize = 1 << 20;
