//! Translates a typed, finite TLA+ spec into a Rust module. `docs/codegen.md` is the manual.
//!
//! The variables get their types from inference, and each expression gets its own from its operands. A definition
//! becomes one function for each list of argument types. Whatever cannot be translated exactly is refused.

#![no_std]

extern crate alloc;

mod calls;
mod catalog;
mod code;
mod convert;
mod declarations;
mod except;
mod functions;
mod instances;
pub mod limits;
mod members;
mod module;
mod names;
mod scope;
mod sets;
pub mod stamp;
mod steps;
mod translator;
mod ty;
mod uses;
mod values;
mod ways;
mod write;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Meter, Sources, Span};
use ravel_tla_resolve::Model;
use ravel_tla_types::Types;

pub use self::names::snake as module_name;

type Fallible<T> = Result<T, Box<Diagnostic>>;

pub struct Subject<'a> {
    pub model: &'a Model,
    pub sources: &'a Sources,
    pub types: &'a Types,
    pub meter: &'a Meter,
    /// The comment that goes with the name at a place.
    pub comment: &'a dyn Fn(Span) -> Option<String>,
    /// The comment on the whole spec.
    pub about: Option<String>,
    /// Every permutation of the model values that SYMMETRY allows.
    pub symmetry: Vec<Vec<u32>>,
}

/// The files that every module has, by name.
pub const SUPPORT: [(&str, &str); 4] = [
    ("harness.rs", include_str!("../support/harness.rs")),
    ("itf.rs", include_str!("../support/itf.rs")),
    ("tla.rs", include_str!("../support/tla.rs")),
    ("value.rs", include_str!("../support/value.rs")),
];

/// The files that depend on the spec, by name. They are valid Rust, but not yet laid out.
pub fn translate(subject: &Subject) -> Result<[(&'static str, String); 2], Box<Diagnostic>> {
    translator::Translator::new(subject)?.module()
}
