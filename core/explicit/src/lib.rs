//! Explicit-state search over any [`Model`]. Nothing here knows a language.

#![no_std]

extern crate alloc;
#[cfg(feature = "disk")]
extern crate std;

mod blocks;
pub mod branching;
pub mod depth;
#[cfg(feature = "disk")]
pub mod disk;
mod expand;
mod frontier;
mod lineage;
mod list;
mod model;
mod outcome;
mod path;
mod prune;
mod record;
mod search;
mod seen;
mod simulation;
mod team;
pub mod temporal;

pub use model::{Changes, Fingerprint, Model, Sink, Successor, Successors, label_words};
pub use outcome::{Counts, Outcome, Settings};
pub use path::Path;
pub use prune::Pruned;
pub use record::Cycle;
#[cfg(feature = "disk")]
pub use search::heavy::{Identity, Peers, Portable, Storage, Usage, Wish};
pub use search::{MOST_STATES, Search};
pub use simulation::{Simulation, Walks};
pub use team::{each, enter_pool, pool_size};
