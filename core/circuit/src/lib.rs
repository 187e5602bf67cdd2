//! And-inverter graphs, and the bit-level transition systems that are made of them.

#![no_std]

extern crate alloc;

mod aig;
mod system;

pub use aig::{Aig, Lit, Node};
pub use system::{Invariant, Latch, Property, System, Witness};
