//! Decision diagrams over counters, with saturation. `docs/diagrams.md` describes them.

#![no_std]

extern crate alloc;

mod cache;
mod condition;
mod explore;
mod forest;
mod layers;
mod levels;
mod machine;
mod order;
pub mod pace;
mod relation;
mod sifting;
mod store;
mod system;

pub use condition::Condition;
pub use explore::{Explored, explore, improve};
pub use forest::{Events, Forest, Set};
pub use layers::{Export, Layers};
pub use system::{Change, Direction, Failure, Outcome, System};
