//! A host with a fixed set of files, so that what was verified is what is served, whatever happens on disk.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Compiler, Host, ReadError};

pub type Files = BTreeMap<String, Vec<u8>>;

/// It has the clock and the compiler of `host`, and none of its files, commands or environment.
pub struct Snapshot {
    pub(super) files: Files,
    pub(super) host: Arc<dyn Host>,
}

impl Host for Snapshot {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.get(path).cloned().ok_or(ReadError::NotFound)
    }

    fn now(&self) -> f64 {
        self.host.now()
    }

    fn cancelled(&self) -> bool {
        self.host.cancelled()
    }

    fn print(&self, line: &str) {
        self.host.print(line);
    }

    fn stack_bytes(&self) -> usize {
        self.host.stack_bytes()
    }

    fn compiler(&self) -> Option<&dyn Compiler> {
        self.host.compiler()
    }
}

/// Has `extra` where `host` lacks a file.
pub(super) struct Completed<'a> {
    pub extra: &'a Files,
    pub host: &'a dyn Host,
}

impl Host for Completed<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self.host.read(path) {
            Err(ReadError::NotFound) => self.extra.get(path).cloned().ok_or(ReadError::NotFound),
            outcome => outcome,
        }
    }

    fn now(&self) -> f64 {
        self.host.now()
    }

    fn cancelled(&self) -> bool {
        self.host.cancelled()
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        self.host.stack_bytes()
    }
}
