//! Explicit-state search over any [`Model`]. Nothing here knows a language.

#![no_std]

extern crate alloc;

mod blocks;
pub mod branching;
pub mod depth;
mod expand;
mod list;
mod model;
mod outcome;
mod path;
mod prune;
mod record;
mod search;
mod seen;
mod simulation;
mod store;
mod team;
pub mod temporal;

pub use model::{Changes, Fingerprint, Model, Sink, Successor, Successors, label_words};
pub use outcome::{Counts, Outcome, Settings};
pub use path::Path;
pub use prune::Pruned;
pub use record::Cycle;
pub use search::Search;
pub use seen::MemorySeen;
pub use simulation::{Simulation, Walks};
pub use store::{Frontier, MemoryFrontier, Seen};
pub use team::{each, enter_pool, pool_size};
