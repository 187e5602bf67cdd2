//! The requests that Ravel takes and the reports that it gives. Their JSON form is a public interface.

#![no_std]

extern crate alloc;

mod report;
mod request;

pub use report::*;
pub use request::*;
