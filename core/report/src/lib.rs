//! The requests that Ravel takes and the reports that it gives. Their JSON form is a public interface.
//!
//! The types are plain data, and the crate has no engine, so it also serves to read what `--output json` has printed.
//! A release may add a field to a report, or a case to any enum but [`Verdict`]: match with `..` and `_`.
//!
//! ```
//! use ravel_report::{Report, Verdict};
//!
//! let printed = serde_json::to_string(&Report::error("usage", "no file was given", None))?;
//! let report: Report = serde_json::from_str(&printed)?;
//! assert_eq!((report.verdict, report.verdict.exit_code()), (Verdict::Error, 2));
//! # Ok::<(), serde_json::Error>(())
//! ```

#![cfg_attr(not(any(feature = "std", test)), no_std)]
#![warn(missing_docs)]

extern crate alloc;

mod analysis;
mod certificate;
#[cfg(feature = "command-line")]
#[doc(hidden)]
pub mod ci;
#[cfg(feature = "command-line")]
#[doc(hidden)]
pub mod command_line;
mod coverage;
mod design;
mod diagnostic;
mod explanation;
mod graph;
mod guard;
mod net;
pub mod numbers;
#[cfg(feature = "places")]
#[doc(hidden)]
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
#[doc(hidden)]
pub mod tlc;
mod trace;
mod translation;
#[cfg(feature = "typescript")]
#[doc(hidden)]
pub mod typescript;
mod work;

pub use analysis::*;
pub use certificate::*;
pub use coverage::*;
pub use design::*;
pub use diagnostic::*;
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
pub use trace::*;
pub use translation::*;
pub use work::*;
