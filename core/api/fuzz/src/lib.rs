//! What each fuzz target does with its input. A panic is a finding, and so is a run that takes too long or too much.

pub mod certificate;
pub mod design;
pub mod ledger;
pub mod net;
pub mod tla;

use std::sync::Arc;
use std::time::Instant;

use ravel_base::{Host, Meter, ReadError};

/// Under `cargo fuzz`, the fuzzer calls it. Otherwise it is a program that runs it on the files that are given.
#[macro_export]
macro_rules! target {
    (|$bytes:ident| $run:expr) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|$bytes: &[u8]| $run);

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                let $bytes = &std::fs::read(path)?[..];
                $run;
            }
            Ok(())
        }
    };
}

/// What an engine may spend on one input. The fuzzer's own limits are far above these, so they catch what is not metered.
const SECONDS: f64 = 0.1;
const MEMORY: usize = 64 << 20;

/// Separates two files in one input.
const SEPARATOR: &[u8] = b"\n=====next file=====\n";

fn two_files(bytes: &[u8]) -> (&[u8], &[u8]) {
    match bytes.windows(SEPARATOR.len()).position(|it| it == SEPARATOR) {
        Some(at) => (&bytes[..at], &bytes[at + SEPARATOR.len()..]),
        None => (bytes, &[]),
    }
}

/// Files in memory, and a clock that runs.
struct Files {
    files: Vec<(String, Vec<u8>)>,
    started: Instant,
}

fn host(files: &[(&str, &[u8])]) -> Arc<dyn Host> {
    let files = files.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect();
    Arc::new(Files { files, started: Instant::now() })
}

fn meter() -> Arc<Meter> {
    Meter::new(host(&[]), Some(SECONDS), Some(MEMORY))
}

impl Host for Files {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.iter().find(|file| file.0 == path).map(|file| file.1.clone()).ok_or(ReadError::NotFound)
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        // Half of the main thread's.
        4 << 20
    }
}
