//! The requests that Ravel takes and the reports that it gives. Their JSON form is a public interface.

#![cfg_attr(not(any(feature = "std", test)), no_std)]

extern crate alloc;

mod analysis;
mod certificate;
#[cfg(feature = "command-line")]
pub mod ci;
#[cfg(feature = "command-line")]
pub mod command_line;
mod design;
mod explanation;
mod graph;
mod guard;
mod net;
pub mod numbers;
#[cfg(feature = "places")]
pub mod places;
mod proof;
mod protocol;
mod reduction;
mod report;
mod request;
mod stepping;
mod storage;
#[cfg(feature = "text")]
pub mod text;
pub mod tlc;
mod translation;
#[cfg(feature = "typescript")]
pub mod typescript;
mod work;

pub use analysis::*;
pub use certificate::*;
pub use design::*;
pub use explanation::*;
pub use graph::*;
pub use guard::*;
pub use net::*;
pub use proof::*;
pub use protocol::*;
pub use reduction::*;
pub use report::*;
pub use request::*;
pub use stepping::*;
pub use storage::*;
pub use translation::*;
pub use work::*;
