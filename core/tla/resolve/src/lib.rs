//! Name resolution, level checking and the library modules of TLA+.

#![no_std]

extern crate alloc;

mod builtin;
mod model;
mod tree;

pub use builtin::Builtin;
pub use model::{Behavior, Model, Named};
pub use tree::*;
