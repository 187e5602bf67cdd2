//! What a search keeps on disk. Files only grow, in checksummed frames, so a checkpoint is just a list of their lengths.

pub mod bytes;
pub(crate) mod edges;
pub(crate) mod links;
pub(crate) mod queue;
pub(crate) mod runs;
pub(crate) mod shelf;
pub(crate) mod tape;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

pub use shelf::{Mishap, parse_name};

/// A folder that belongs to one search. An error is the reason, for the user.
pub trait Disk: Send + Sync {
    /// Where a file of this name is, for the user.
    fn describe(&self, name: &str) -> String;

    /// The files that searches have made here.
    fn list(&self) -> Result<Vec<String>, String>;

    /// Makes an empty file. None has that name yet.
    fn create(&self, name: &str) -> Result<Box<dyn File>, String>;

    fn open(&self, name: &str) -> Result<Box<dyn File>, String>;

    /// In one step, which a crash after it cannot undo.
    fn rename(&self, from: &str, to: &str) -> Result<(), String>;

    fn remove(&self, name: &str) -> Result<(), String>;

    /// What all the files take.
    fn bytes_used(&self) -> u64;
}

pub trait File: Send + Sync {
    fn size(&self) -> u64;

    fn append(&mut self, bytes: &[u8]) -> Result<(), String>;

    /// Fills the whole buffer.
    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<(), String>;

    fn truncate(&mut self, size: u64) -> Result<(), String>;

    /// Returns once a crash can lose nothing that was appended.
    fn sync(&self) -> Result<(), String>;
}
