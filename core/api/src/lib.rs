//! Typed requests in, typed reports out: all that Ravel's shells see.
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
//! assert_eq!(Check::new(request, Arc::new(host)).finish().verdict, Verdict::Violated);
//! ```

#![no_std]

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
pub use ravel_base::{Budget, Compiler, Execution, Host, MemoryHost, ReadError, Step, decode, limits};
pub use ravel_report as report;
#[cfg(any(feature = "tla", feature = "hardware", feature = "petri"))]
pub use spending::INTERRUPTED;
#[cfg(feature = "tla")]
pub use tla::authoring::{Extent, NewFile, ParseOptions, Parsed, Session, extent, is_limit, parse, start};
#[cfg(feature = "agents")]
pub use tla::repair;
#[cfg(feature = "rust")]
pub use tla::rust;
#[cfg(feature = "certificates")]
pub use tla::{Induct, type_at, typecheck};
#[cfg(feature = "tla")]
pub use tla::{LINTS, lint, lint_among};
#[cfg(feature = "tla")]
pub use tla::{Premise, Premises, premises};
#[cfg(feature = "tla")]
pub use tla::{Project, built_in_module, diagnose, fixes, fixes_for, outline};
#[cfg(feature = "tla")]
pub use tla::{analyse, completions, evaluate, graph, meaning, pcal, position};
#[cfg(feature = "tla")]
pub use tla::{explain, unreadable_trace};
pub use watched::{Watched, Watcher};

/// What a shell lends to a search that outgrows memory, outlasts a crash or spans machines.
#[cfg(feature = "disk")]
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
        None if report::is_net(path) || path.ends_with(".xml") => ravel_petri_net::limits::FILE_BYTES,
        _ => limits::FILE_BYTES,
    }
}
