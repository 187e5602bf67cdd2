//! Explicit-state search over any [`Model`]. Nothing here knows a language.

#![no_std]

extern crate alloc;

mod blocks;
mod expand;
mod model;
mod path;
mod search;
mod seen;
mod store;
mod team;
pub mod temporal;

pub use model::{Fingerprint, Model, Sink, Successor, Successors};
pub use path::Path;
pub use search::{Counts, Outcome, Search, Settings};
pub use seen::MemorySeen;
pub use store::{Frontier, MemoryFrontier, Seen};
pub use team::{enter_pool, pool_size};
