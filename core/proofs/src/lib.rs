//! What is built on the proof kernel, `ravel-tla-proof`. None of it reaches the WebAssembly modules.

#![no_std]

extern crate alloc;

pub mod report;
