//! What is built on the proof kernel, `ravel-tla-proof`. None of it reaches the WebAssembly modules.

#![no_std]

extern crate alloc;

#[cfg(feature = "all-sizes")]
pub mod all_sizes;
pub mod counterexample;
pub mod grade;
pub mod report;
