//! The plain TLA+ evaluator that confirms what the fast one finds.

#![no_std]

extern crate alloc;

mod display;
mod value;

pub use value::{Items, Rule, RuleId, Symbolic, Value};
