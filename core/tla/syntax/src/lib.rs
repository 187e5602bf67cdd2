//! Parsers for TLA+ modules and their configuration files.
//!
//! [`parse_file`], [`parse_expression`] and [`parse_config`] yield a tree whatever the input, and append what is wrong
//! with it to `diagnostics`.

#![no_std]

extern crate alloc;

pub mod ast;
mod file;
mod lexer;
mod operator;
mod parser;
mod spelling;
mod token;
pub mod walk;

use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Phase, Sources, Span};

pub use file::parse_file;
use lexer::Until;
pub use lexer::string_value;
pub use operator::{Fixity, OPERATORS, Operator};
use parser::Parser;

/// How deep a tree may be. Nesting stops at [`ravel_base::limits::NESTING`], but a chain such as `a + b + c` or
/// `f[1][2]` also takes a level for each link. Chains of `/\`, `\/` and `\X` are flat, and may have any length.
pub const TREE_DEPTH: usize = 1000;

/// After this many errors the rest of the text is not read.
const ERRORS: usize = 100;

/// Whether the word belongs to the language, so that nothing can have it as its name.
pub fn is_keyword(word: &str) -> bool {
    token::Kind::of_word(word.as_bytes()) != token::Kind::Identifier
}

/// Parses the text at `span` as one expression.
pub fn parse_expression(sources: &Sources, span: Span, diagnostics: &mut Vec<Diagnostic>) -> ast::Expr {
    let mut parser = Parser::new(&sources[span.file], span, Until::End);
    let expr = parser.whole_expression();
    diagnostics.extend(parser.finish());
    expr
}

/// Parses a configuration: a [`whole_file`], or the body of an [`ast::ConfigBlock`].
pub fn parse_config(sources: &Sources, span: Span, diagnostics: &mut Vec<Diagnostic>) -> ast::Config {
    let mut parser = Parser::new(&sources[span.file], span, Until::End);
    let config = parser.config();
    diagnostics.extend(parser.finish().into_iter().map(|found| Diagnostic { phase: Phase::Config, ..found }));
    config
}

pub fn whole_file(sources: &Sources, file: FileId) -> Span {
    Span { file, start: 0, end: sources[file].text.len() as u32 }
}

/// The identifiers, keywords and string literals at `span`, as in [`ast::Module::words`].
pub fn words(sources: &Sources, span: Span) -> Vec<Span> {
    lexer::lex(&sources[span.file].text, span, Until::End).words
}

/// Every token at `span`. A line such as `----`, and `---- MODULE`, are one each.
pub fn tokens(sources: &Sources, span: Span) -> Vec<Span> {
    let tokens = lexer::lex(&sources[span.file].text, span, Until::End).tokens;
    tokens.iter().filter(|it| it.start < it.end).map(|it| Span { start: it.start, end: it.end, ..span }).collect()
}

/// The length of the longest operator symbol or punctuation mark at the start of the text.
pub fn symbol_length(text: &str) -> Option<usize> {
    token::Kind::longest_at(text.as_bytes()).map(|(_, length)| length)
}
