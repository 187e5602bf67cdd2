//! The plain TLA+ evaluator that confirms what the fast one finds.

#![no_std]
