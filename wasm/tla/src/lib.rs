//! The WebAssembly module that has TLA+ alone, and so loads quickly.
//!
//! Each module is a crate of its own: Cargo keeps one build of a `cdylib`, and would link it anew for each set of features.

#![cfg(target_arch = "wasm32")]

use ravel_wasm as _;
