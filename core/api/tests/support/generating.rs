//! Checks on generated code, beside those on the portable evaluator.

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

/// The report, which must be the same with generated code. If none were generated, that one would have a warning.
#[track_caller]
pub fn check_both_ways(mut request: CheckRequest, host: &Arc<MemoryHost>) -> Report {
    let portable = Check::new(request.clone(), host.clone()).finish();
    request.codegen = Some(true);
    let generated = Check::new(request, Arc::new(Compiling(host.clone()))).finish();
    let files: Vec<_> = host.files.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    assert_eq!(format!("{generated:?}"), format!("{portable:?}"), "{}", files.join("\n"));
    portable
}
