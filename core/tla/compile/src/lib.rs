//! The fast TLA+ evaluator.

#![no_std]
