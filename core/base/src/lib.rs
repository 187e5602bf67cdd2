//! Sources, diagnostics, budgets and the host: what every part of Ravel shares.

#![no_std]

extern crate alloc;

mod budget;
mod diagnostic;
mod host;
pub mod limits;
mod sort;
mod source;

pub use budget::{Budget, Lease, Meter, Step, Stop};
pub use diagnostic::{Diagnostic, Note, Phase, Severity};
pub use host::{Execution, Host, MemoryHost, ReadError};
pub use ravel_code::Compiler;
pub use sort::CompactSort;
pub use source::{FileId, Position, Source, Sources, Span, decode};
