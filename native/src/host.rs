//! The core's window on this process: the disk, the clock, the terminal and Ctrl-C.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Instant, SystemTime};

use ravel_api::{Host, ReadError, limits};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::console;

pub struct ProcessHost {
    stack_bytes: usize,
    interrupted: Arc<AtomicBool>,
    /// Time is counted from here, so that setting the system's clock does not move a deadline.
    start: Instant,
    start_since_1970: f64,
}

impl ProcessHost {
    /// Takes over Ctrl-C and the request to terminate.
    pub fn new(stack_bytes: usize) -> Self {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Without the handler a signal still ends the process, only with no report.
            let _ = signal_hook::flag::register(signal, interrupted.clone());
        }
        let start_since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        Self { stack_bytes, interrupted, start: Instant::now(), start_since_1970 }
    }

    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }
}

impl Host for ProcessHost {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        match File::open(path).and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Ok(_) => Ok(bytes),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Err(ReadError::NotFound)
            }
            Err(error) => Err(ReadError::Other(error.kind().to_string())),
        }
    }

    fn now(&self) -> f64 {
        self.start_since_1970 + self.seconds()
    }

    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    fn print(&self, line: &str) {
        console::print(line);
    }

    fn stack_bytes(&self) -> usize {
        self.stack_bytes
    }
}
