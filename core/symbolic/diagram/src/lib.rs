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
pub mod order;
pub mod pace;
mod relation;
mod store;
mod system;

pub use condition::Condition;
pub use explore::{Explored, explore, explore_in};
pub use forest::{Events, Forest, Set};
pub use layers::{Export, Layers};
pub use system::{Change, Direction, Failure, Outcome, System};
