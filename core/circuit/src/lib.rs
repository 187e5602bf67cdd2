//! And-inverter graphs, and the bit-level transition systems that are made of them.

#![no_std]

extern crate alloc;

mod aig;
mod liveness;
mod system;
mod words;

pub use aig::{Aig, Lit, Node};
pub use liveness::liveness_to_safety;
pub use system::{Invariant, Latch, Property, System, Witness};
