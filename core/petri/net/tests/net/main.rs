//! Tests of the readers, the unfolder and the replay.

mod coloured;
mod formulas;
mod garbled;
mod limits;
mod plain;
mod replay;
mod unfolding;
mod write;

use std::sync::Arc;

use ravel_base::{MemoryHost, Meter, Sources};
use ravel_petri_net::{Failure, Model, Property, Query, parse_formula, read_net, read_properties};

/// A failure as `code line:column: message (hint)`, after `limit` if it is one.
fn described<T>(sources: &Sources, result: Result<T, Failure>) -> Result<T, String> {
    result.map_err(|failure| {
        let (kind, diagnostic) = match failure {
            Failure::Invalid(diagnostic) => ("", diagnostic),
            Failure::TooLarge(diagnostic) => ("limit ", diagnostic),
            Failure::Stopped(stop) => return format!("stopped {stop:?}"),
        };
        let at = sources.position(diagnostic.span.unwrap());
        let hint = diagnostic.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("{kind}{} {}:{}: {}{hint}", diagnostic.code, at.line, at.column, diagnostic.message)
    })
}

fn read_within(bytes: impl AsRef<[u8]>, seconds: Option<f64>, memory: Option<usize>) -> Result<Model, String> {
    let mut sources = Sources::default();
    let file = sources.add("net.pnml", bytes.as_ref());
    let meter = Meter::new(Arc::new(MemoryHost::default()), seconds, memory);
    let result = read_net(&sources, file, &meter);
    assert_eq!(meter.bytes_used(), 0);
    described(&sources, result)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Model, String> {
    read_within(bytes, None, None)
}

fn formula(model: &Model, text: &str) -> Result<Query, String> {
    let mut sources = Sources::default();
    let file = sources.add("formula", text.as_bytes());
    described(&sources, parse_formula(&sources, file, model))
}

fn properties(model: &Model, text: &str, linear: bool) -> Result<Vec<Property>, String> {
    let mut sources = Sources::default();
    let file = sources.add("properties.xml", text.as_bytes());
    described(&sources, read_properties(&sources, file, model, linear))
}

/// Asserts a failure that starts with `code` and mentions `words`.
#[track_caller]
fn refused<T>(result: Result<T, String>, code: &str, words: &str) {
    let Err(failure) = result else { panic!("accepted, but expected {code}: {words}") };
    assert!(failure.starts_with(code) && failure.contains(words), "{failure}");
}
