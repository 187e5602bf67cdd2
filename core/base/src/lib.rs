//! Sources, diagnostics, budgets and the host: what every part of Ravel shares.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

mod budget;
mod diagnostic;
mod host;
pub mod limits;
mod overlay;
pub mod pasted;
pub mod path;
mod sort;
mod source;
mod stack;
mod unread;
pub mod words;

pub use budget::{Budget, Lease, Meter, Step, Stop};
pub use diagnostic::{Diagnostic, Note, Phase, Severity};
pub use host::{Execution, Host, MemoryHost, ReadError};
pub use overlay::{Fixed, Layer, Overlay};
pub use ravel_code::Compiler;
pub use sort::CompactSort;
pub use source::{FileId, Position, Source, Sources, Span, clean, decode};
pub use stack::stack_position;
pub use unread::Unread;
