//! A host with one more file, which is on no disk.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, ReadError};

/// It writes no file and runs no command.
pub struct Overlay {
    pub host: Arc<dyn Host>,
    pub path: String,
    pub text: String,
}

impl Host for Overlay {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        if path == self.path { Ok(self.text.clone().into()) } else { self.host.read(path) }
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

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        self.host.environment()
    }
}
