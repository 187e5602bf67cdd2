//! `ravel protocol design`, `protocol bench`, `repair` and `doctor`, with a script in place of a model.

#![cfg(all(unix, feature = "agents"))]

mod bench;
mod cheats;
mod doctor;
mod mending;
mod protocols;
mod stage;
mod workspaces;
