//! Translates PlusCal to TLA+, with the names, the meaning and the layout that `pcal.trans` gives it.
//!
//! [`rewrite`] puts the translation into the text of a file. [`parse_file`] puts it into the syntax tree, with spans
//! that point at the algorithm.

#![no_std]

extern crate alloc;

mod action;
mod compare;
pub mod edit;
mod expr;
mod fairness;
mod labels;
mod lexer;
mod locate;
mod macros;
mod module;
mod names;
mod options;
mod outline;
mod parser;
mod rewrite;
mod size;
mod splice;
mod steps;
mod tree;
mod writer;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources, Span};
use ravel_tla_syntax::ast::Name;

use options::Options;
pub use outline::{Declared, Outline, Role, outline};
pub use rewrite::{Rewritten, rewrite};
pub use splice::{parse_file, parse_unfinished, translation};

/// How deeply statements may nest. Each `elsif`, and each name of a `with`, is one level.
pub const NESTING: usize = 90;

/// How many tokens and statements the expansion of macros may produce in all.
pub const EXPANSION: usize = 1_000_000;

/// The limit on statements times variables, together with the other things that a translation repeats.
pub const REPETITIONS: u64 = 10_000_000;

type Fallible<T> = Result<T, Box<Diagnostic>>;

fn fail<T>(
    code: &'static str,
    span: impl Into<Option<Span>>,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Fallible<T> {
    Err(Diagnostic::error(Phase::Syntax, code, span, message).hint(hint).into())
}

struct Translation {
    output: writer::Output,
    /// The labels that the algorithm lacked, each with the span of its statement.
    added_labels: Vec<Name>,
    /// Whether it declares the constant `defaultInitValue`.
    has_default: bool,
}

/// `keyword` is the `--algorithm` or `--fair` with which the algorithm starts.
fn translate(sources: &Sources, keyword: Span, options: &Options) -> Result<Translation, Vec<Diagnostic>> {
    let mut algorithm = parser::parse(sources, keyword).map_err(|error| vec![*error])?;
    size::check(&mut algorithm).map_err(|error| vec![*error])?;
    let added_labels = labels::complete(&mut algorithm, options)?;
    let renamed = names::separate(&mut algorithm, sources).map_err(|error| vec![*error])?;
    let output = module::write(&algorithm, options, &renamed).map_err(|error| vec![*error])?;
    Ok(Translation { output, added_labels, has_default: algorithm.has_default })
}
