//! A host whose reading and printing are watched.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Compiler, Execution, Host, ReadError};

/// What a [`Watched`] host tells of its use.
pub trait Watcher: Send + Sync {
    /// Learns what came of reading a file.
    fn read(&self, path: &str, outcome: &Result<Vec<u8>, ReadError>);

    /// Learns that the environment was read.
    fn environment(&self) {}

    /// Takes a line that the spec printed, in place of the host.
    fn print(&self, line: &str, host: &dyn Host) {
        host.print(line);
    }
}

/// Does all that `host` does, and tells `watcher` of what is read and printed.
pub struct Watched<W> {
    /// The host that does the work.
    pub host: Arc<dyn Host>,
    /// What is told of it.
    pub watcher: W,
}

impl<W: Watcher> Host for Watched<W> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let outcome = self.host.read(path);
        self.watcher.read(path, &outcome);
        outcome
    }

    fn print(&self, line: &str) {
        self.watcher.print(line, &*self.host);
    }

    fn now(&self) -> f64 {
        self.host.now()
    }

    fn cancelled(&self) -> bool {
        self.host.cancelled()
    }

    fn stack_bytes(&self) -> usize {
        self.host.stack_bytes()
    }

    fn compiler(&self) -> Option<&dyn Compiler> {
        self.host.compiler()
    }

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        self.watcher.environment();
        self.host.environment()
    }

    fn write(&self, path: &str, bytes: &[u8], append: bool) -> Result<(), String> {
        self.host.write(path, bytes, append)
    }

    fn execute(&self, command: &[String], environment: &[(String, String)], folder: &str) -> Result<Execution, String> {
        self.host.execute(command, environment, folder)
    }
}
