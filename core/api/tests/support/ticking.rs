//! A host on which time limits run out at the same point on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_api::{Host, MemoryHost, ReadError};

/// Its clock gains this many seconds at each reading.
pub fn ticking(files: impl Into<Arc<MemoryHost>>, seconds: f64) -> Arc<dyn Host> {
    Arc::new(Ticking { files: files.into(), seconds, readings: AtomicU32::new(0) })
}

struct Ticking {
    files: Arc<MemoryHost>,
    seconds: f64,
    readings: AtomicU32,
}

impl Host for Ticking {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.read(path)
    }

    fn now(&self) -> f64 {
        self.seconds * f64::from(self.readings.fetch_add(1, Relaxed))
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        self.files.stack_bytes()
    }
}
