//! Parsers for TLA+ modules and their configuration files.
//!
//! Each entry point yields a tree whatever the input, and appends its errors to `diagnostics`.
//!
//! ```text
//! pub fn parse_file(sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> ast::File
//! pub fn parse_expression(sources: &Sources, span: Span, diagnostics: &mut Vec<Diagnostic>) -> ast::Expr
//! pub fn parse_config(sources: &Sources, span: Span, diagnostics: &mut Vec<Diagnostic>) -> ast::Config
//! pub fn whole_file(sources: &Sources, file: FileId) -> Span
//! pub fn words(sources: &Sources, span: Span) -> Vec<Span>   // as `Module::words`, for an expression
//! pub fn string_value(literal: &str) -> String               // `"a\n"` with its quotes, to its value
//! ```

#![no_std]

extern crate alloc;

pub mod ast;
mod operator;

pub use operator::{Fixity, OPERATORS, Operator};

/// How deep a tree may be. Nesting stops at [`ravel_base::limits::NESTING`], but a chain such as `a + b + c` or
/// `f[1][2]` also takes a level for each link. Chains of `/\`, `\/` and `\X` are flat, and may have any length.
pub const TREE_DEPTH: usize = 1000;
