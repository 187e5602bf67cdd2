//! The parts of a spec's text that a repair replaces. Ranges are of the text as [`clean`] gives it.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::{FileId, Sources, Span};
use ravel_report::{Report, places};

fn source(path: &str, bytes: &[u8]) -> (Sources, FileId) {
    let mut sources = Sources::default();
    let file = sources.add(path, bytes);
    (sources, file)
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// A file's text, with `\n` as its only line ending.
pub fn clean(bytes: &[u8]) -> String {
    let (sources, file) = source("", bytes);
    sources[file].text.clone()
}

/// The name and the place of each top-level module.
pub fn modules(text: &str) -> Vec<(String, Range<usize>)> {
    let (sources, file) = source("", text.as_bytes());
    let modules = ravel_tla_syntax::parse_file(&sources, file, &mut Vec::new()).modules;
    modules.into_iter().map(|module| (module.name.text, range(module.span))).collect()
}

/// The tokens of the PlusCal algorithm, after its keyword.
pub fn algorithm_tokens(text: &str) -> Option<Vec<Range<usize>>> {
    let (sources, file) = source("", text.as_bytes());
    Some(ravel_tla_pluscal::outline(&sources, file)?.tokens.into_iter().map(range).collect())
}

/// Whether the text has an algorithm, and a place for its translation.
pub fn stores_translation(text: &str) -> bool {
    text.contains("BEGIN TRANSLATION") && algorithm_tokens(text).is_some()
}

/// A module whose algorithm has been translated afresh.
pub struct Translated {
    /// With a fresh translation.
    pub full: String,
    /// With nothing between the markers, so that the algorithm is what counts.
    pub bare: String,
}

/// Translates the algorithm in the text of a module.
pub fn translated(path: &str, text: &str) -> Result<Translated, Box<Report>> {
    let (sources, file) = source(path, text.as_bytes());
    let full = ravel_tla_pluscal::rewrite(&sources, file, &["-nocfg".into()], None).map_err(|errors| Report {
        diagnostics: errors.into_iter().map(|error| places::diagnostic(&sources, error)).collect(),
        ..Report::error("", "", None)
    })?;
    let translation = ravel_tla_pluscal::translation(&sources, file).unwrap_or_default();
    Ok(Translated { bare: full.text.replacen(&translation, "", 1), full: full.text })
}
