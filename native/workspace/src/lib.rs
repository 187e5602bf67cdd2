//! A protocol's folder, and the commands that read and write it. The files are those of TraceFix.

mod command;
mod exports;
mod folder;
mod summary;
mod verify;

pub use command::Command;
pub use folder::{CHANNEL_BOUND, Workspace, write_file};
pub use verify::{Verified, VerifyFlags};

/// How to write a protocol, for people and for language models.
pub const GUIDE: &str = include_str!("guide.md");
