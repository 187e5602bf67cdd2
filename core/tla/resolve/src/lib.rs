//! Name resolution, level checking and the library modules of TLA+.
//!
//! [`load`] reads the files, resolves the root module into one tree, checks its levels, applies the configuration, and
//! ranks the strings.

#![no_std]

extern crate alloc;

mod builtin;
mod config;
mod effects;
mod files;
mod graph;
mod levels;
mod library;
pub mod limits;
mod load;
mod model;
mod modules;
mod native;
#[cfg(feature = "proofs")]
pub mod proofs;
mod proposal;
mod purity;
mod queries;
mod ranks;
mod resolver;
mod suggest;
mod survey;
mod tree;
mod walk;

pub use builtin::Builtin;
pub use levels::Levels;
pub use load::{Input, load, load_partial};
pub use model::{Behavior, Model, Named};
pub use native::{Effect, Native};
pub use proposal::{Guess, Proposal};
pub use purity::{find_effect, safety_formulas};
pub use queries::{Query, Resolved, load_queries, load_with};
pub use resolver::{Binding, BindingId, Index, Role, Scope};
pub use survey::{Survey, built_in_modules, load_and_survey, survey};
pub use tree::*;
