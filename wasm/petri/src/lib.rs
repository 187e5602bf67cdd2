//! The WebAssembly module that has Petri nets alone. The package loads it when a job needs it.

#![cfg(target_arch = "wasm32")]

use ravel_wasm as _;
