//! Checks on generated code and through checkpoints, beside those on the portable evaluator.

#[path = "storing.rs"]
mod storing;

use std::sync::Arc;

use ravel_api::report::{CheckRequest, Report};
use ravel_api::{Check, Compiler, Host, MemoryHost, ReadError};

struct Compiling(Arc<MemoryHost>);

impl Host for Compiling {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.0.read(path)
    }

    fn now(&self) -> f64 {
        self.0.now()
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        self.0.stack_bytes()
    }

    fn compiler(&self) -> Option<&dyn Compiler> {
        Some(&ravel_cranelift::Cranelift)
    }
}

/// The report, which must be the same after checkpoints, and with generated code. If none were generated, that one would have a warning.
#[track_caller]
pub fn check_both_ways(mut request: CheckRequest, host: &Arc<MemoryHost>) -> Report {
    let portable = Check::new(request.clone(), host.clone()).finish();
    let resumed = storing::in_stages(&request, host.clone(), &storing::Shelf::default(), &[0, 1, 2]);
    request.codegen = Some(true);
    let generated = Check::new(request, Arc::new(Compiling(host.clone()))).finish();
    let files: Vec<_> = host.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    assert_eq!(format!("{generated:?}"), format!("{portable:?}"), "{}", files.join("\n"));
    assert_eq!(format!("{:?}", storing::plain(resumed)), format!("{portable:?}"), "{}", files.join("\n"));
    portable
}
