//! Ravel as a library: a model checker for TLA+, Petri nets and hardware. Typed requests go in, and typed reports come
//! out. The command line, the npm package and the playground are all built on it.
//!
//! The crate does no I/O. A [`Host`] gives it files and the time, and [`MemoryHost`] is one whose files are strings.
//! A [`Check`] is a value that works for a [`Budget`] and then pauses, so the caller owns the loop.
//!
//! ```
//! use std::sync::Arc;
//! use ravel_api::{Check, MemoryHost, report::{CheckRequest, Verdict}};
//!
//! let host = MemoryHost::new(&[
//!     ("Bit.tla", "---- MODULE Bit ----\nVARIABLE b\nInit == b = FALSE\nNext == b' = ~b\nLow == ~b\n===="),
//!     ("Bit.cfg", "INIT Init NEXT Next INVARIANT Low"),
//! ]);
//! let mut request = CheckRequest::default();
//! request.spec = "Bit.tla".into();
//!
//! let report = Check::new(request, Arc::new(host)).finish();
//! assert_eq!(report.verdict, Verdict::Violated);
//! assert_eq!(report.trace.unwrap().states[1].meta.text, ["TRUE"]);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Search a spec, a design or a net | [`Check`] |
//! | Prove symbolically, or check induction | [`Prove`], [`Induct`] |
//! | Make a certificate, and check one | [`Certify`], [`verify`] |
//! | Answer the Model Checking Contest's questions | [`Examine`] |
//! | Step through a spec, and say why a trace is bad | [`position`], [`evaluate`], [`graph`], [`explain`] |
//! | Serve an editor | [`analyse`], [`lint`], [`typecheck`], [`Project`] |
//! | Hold agents to a policy or a protocol | [`agents`] |
//!
//! The public API is what this documentation shows, with the types of [`report`]. Hidden items, and Ravel's other crates,
//! may change in any release.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(any(feature = "certificates", feature = "disk"))]
extern crate std;

#[cfg(feature = "agents")]
pub mod agents;
#[cfg(feature = "certificates")]
mod certificate;
#[cfg(any(feature = "tla", feature = "hardware", feature = "petri"))]
mod check;
#[cfg(feature = "hardware")]
mod hardware;
#[cfg(feature = "petri")]
mod petri;
#[cfg(any(feature = "tla", feature = "hardware", feature = "petri"))]
mod spending;
#[cfg(feature = "tla")]
mod tla;
mod watched;

#[cfg(feature = "certificates")]
pub use certificate::{CERTIFICATE_BYTES, Certified, Certify, Prove, verify};
#[cfg(any(feature = "tla", feature = "hardware", feature = "petri"))]
pub use check::Check;
#[cfg(feature = "petri")]
pub use petri::{Examine, net, net_position};
pub use ravel_base::{Budget, Execution, Fixed, Host, Layer, MemoryHost, Overlay, ReadError, Step, decode, limits};
#[doc(hidden)]
pub use ravel_base::{Compiler, Unread, pasted, path, words};
pub use ravel_report as report;
#[cfg(any(feature = "tla", feature = "hardware", feature = "petri"))]
#[doc(hidden)]
pub use spending::INTERRUPTED;
#[cfg(feature = "tla")]
pub use tla::authoring::{Extent, NewFile, ParseOptions, Parsed, Session, extent, is_limit, parse, start};
#[cfg(feature = "agents")]
#[doc(hidden)]
pub use tla::repair;
#[cfg(feature = "rust")]
#[doc(hidden)]
pub use tla::rust;
#[cfg(feature = "certificates")]
pub use tla::{Induct, type_at, typecheck};
#[cfg(feature = "tla")]
pub use tla::{LINTS, Neighbours, lint, lint_among};
#[cfg(feature = "tla")]
#[doc(hidden)]
pub use tla::{Premise, Premises, premises};
#[cfg(feature = "tla")]
pub use tla::{Project, built_in_module, diagnose, fixes, fixes_for, outline};
#[cfg(feature = "tla")]
pub use tla::{analyse, completions, evaluate, graph, meaning, pcal, position};
#[cfg(feature = "tla")]
pub use tla::{explain, unreadable_trace};
#[doc(hidden)]
pub use watched::{Watched, Watcher};

/// What a shell lends to a search that outgrows memory, outlasts a crash or spans machines.
#[cfg(feature = "disk")]
#[doc(hidden)]
pub mod storage {
    pub use ravel_explicit::disk::{Disk, File, parse_name};
    pub use ravel_explicit::{Peers, Wish};

    pub use crate::tla::Storage;
}

/// The most bytes that this file may have. A host need read only one more, which shows that it is too large.
pub fn most_bytes(path: &str) -> usize {
    match report::DesignFormat::of(path) {
        #[cfg(feature = "hardware")]
        Some(_) => ravel_hardware::MAX_FILE_BYTES,
        // The contest's formulas are in `.xml` files.
        #[cfg(feature = "petri")]
        None if report::is_net(path) || path::without_extension(path, "xml").is_some() => {
            ravel_petri_net::limits::FILE_BYTES
        }
        _ => limits::FILE_BYTES,
    }
}
