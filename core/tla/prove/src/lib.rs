//! Finds the domains of a TLA+ spec, and inductive invariants for it. `docs/proving.md` describes how.

#![no_std]

extern crate alloc;

mod domains;
mod explain;
pub mod induct;
mod notation;
mod peers;
mod prover;
mod question;
mod run;
mod shorten;
mod symmetry;

pub use domains::{Domains, Origin};
pub use explain::Explanation;
pub use notation::Notation;
pub use prover::{Conclusion, Options, Progress, Prover};
pub use run::Run;
pub use symmetry::Symmetry;

use alloc::sync::Arc;

use ravel_base::{Meter, Sources};
use ravel_tla_encode::Encoder;
use ravel_tla_resolve::Model;

/// What is being worked on, and within which limits.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub model: &'a Model,
    pub sources: &'a Sources,
    pub meter: &'a Arc<Meter>,
}

impl<'a> Subject<'a> {
    fn encoder(&self, recursion: u32) -> Encoder<'a> {
        Encoder::new(self.model, self.sources, self.meter.clone(), recursion)
    }
}
