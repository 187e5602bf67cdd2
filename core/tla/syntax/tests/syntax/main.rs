//! Tests of the parsers, through their public entry points.

mod config;
mod errors;
mod expressions;
mod modules;
mod robustness;
mod show;

use ravel_base::{Diagnostic, Sources, Span};
use ravel_tla_syntax::ast::{Config, Expr, File};
use ravel_tla_syntax::{parse_config, parse_expression, parse_file, whole_file};

struct Parsed<T> {
    tree: T,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    fn new(text: &str, parse: impl FnOnce(&Sources, Span, &mut Vec<Diagnostic>) -> T) -> Self {
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let file = sources.add("Sample.tla", text.as_bytes());
        Parsed { tree: parse(&sources, whole_file(&sources, file), &mut diagnostics), sources, diagnostics }
    }

    #[track_caller]
    fn clean(self) -> Self {
        assert_eq!(self.diagnostics, []);
        self
    }

    fn codes(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
    }

    /// Asserts that the one diagnostic has this code, points at this text, and has this in its hint.
    #[track_caller]
    fn assert_only(&self, code: &str, place: &str, hint: &str) {
        let [found] = &self.diagnostics[..] else { panic!("not one {code}: {:#?}", self.diagnostics) };
        assert_eq!((found.code, self.sources.text(found.span.unwrap())), (code, place), "{found:#?}");
        assert!(found.hint.as_ref().unwrap().contains(hint), "{found:#?}");
    }
}

fn file(text: &str) -> Parsed<File> {
    Parsed::new(text, |sources, span, diagnostics| parse_file(sources, span.file, diagnostics))
}

/// A module whose body starts on line 2.
fn module(body: &str) -> Parsed<File> {
    file(&format!("---- MODULE Sample ----\n{body}\n====\n"))
}

fn expression(text: &str) -> Parsed<Expr> {
    Parsed::new(text, parse_expression)
}

fn config(text: &str) -> Parsed<Config> {
    Parsed::new(text, parse_config)
}
