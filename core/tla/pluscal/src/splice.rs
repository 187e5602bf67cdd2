//! Parses a file that may hold an algorithm, and decides which text is checked: the algorithm or a stored translation.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Phase, Sources, Span};
use ravel_tla_syntax::ast::{File, Module, Unit, UnitKind};
use ravel_tla_syntax::walk::Walker;

use crate::locate::{self, Found, Markers, Standing};
use crate::options::Options;
use crate::writer::Output;
use crate::{compare, translate};

const HEADER: &str = "---- MODULE Translation ----\n";

/// Like [`ravel_tla_syntax::parse_file`], but an algorithm without a translation is translated into the tree, and a
/// stored translation that differs from its algorithm gets the warning `stale-translation`. With `afresh`, the
/// algorithm takes the place of a stored translation.
///
/// The spans of what is translated point at the algorithm. Only those of [`Module::words`] may point at the text of
/// the translation, which is added to `sources`.
pub fn parse_file(sources: &mut Sources, file: FileId, afresh: bool, diagnostics: &mut Vec<Diagnostic>) -> File {
    parse(sources, file, afresh, false, diagnostics)
}

/// Like [`parse_file`], for a text that is being written: errors in the TLA+ around the algorithm, or in its
/// expressions, do not keep the translation out of the tree.
pub fn parse_unfinished(sources: &mut Sources, file: FileId, afresh: bool) -> File {
    parse(sources, file, afresh, true, &mut Vec::new())
}

/// The TLA+ for the file's algorithm, if it has one that translates.
pub fn translation(sources: &Sources, file: FileId) -> Option<String> {
    let (text, mut options) = (&sources[file].text, Options::default());
    let found = locate::in_force(text, file)?;
    options.read_file(text, file, &mut Vec::new());
    Some(translate(sources, found.keyword, &options).ok()?.output.text)
}

fn parse(sources: &mut Sources, file: FileId, afresh: bool, lenient: bool, diagnostics: &mut Vec<Diagnostic>) -> File {
    let text = &sources[file].text;
    let Some(found) = locate::in_force(text, file) else {
        return ravel_tla_syntax::parse_file(sources, file, diagnostics);
    };
    let markers = locate::markers(text, file).ok().flatten();
    let between = markers.as_ref().map(|markers| locate::span(file, markers.between()));
    let stored = between.filter(|&span| !ravel_tla_syntax::words(sources, span).is_empty());
    if let Some(stored) = stored.filter(|stored| afresh && !contains(*stored, found.keyword.start)) {
        // A copy with the translation blanked out has the same places, and none of the translation's errors.
        let mut bytes = text.clone().into_bytes();
        let blanked = bytes[stored.start as usize..stored.end as usize].iter_mut();
        blanked.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        let copy = sources.add(&sources[file].path.clone(), &bytes);
        return parse(sources, copy, afresh, lenient, diagnostics);
    }
    let known = diagnostics.len();
    let mut tree = ravel_tla_syntax::parse_file(sources, file, diagnostics);
    if !lenient && diagnostics[known..].iter().any(Diagnostic::is_error) {
        return tree;
    }
    let place = between.map_or(found.keyword.start, |span| span.start);
    let Some(module) = tree.modules.iter_mut().find(|module| contains(module.span, place)) else { return tree };
    match (&markers, stored) {
        (Some(markers), Some(_)) if !lenient => diagnostics.extend(review(sources, module, found, markers)),
        (Some(_), None) => insert(sources, module, found.keyword, place, lenient, diagnostics),
        (None, _) if found.standing == Standing::Live && !is_written_out(innermost(module, place)) => {
            insert(sources, module, found.keyword, place, lenient, diagnostics);
        }
        _ => {}
    }
    tree
}

fn contains(span: Span, at: u32) -> bool {
    (span.start..span.end).contains(&at)
}

/// The module, perhaps a nested one, whose own units surround the place.
fn innermost(module: &mut Module, place: u32) -> &mut Module {
    let is_around = |unit: &Unit| matches!(unit.kind, UnitKind::Module(_)) && contains(unit.span, place);
    let Some(index) = module.units.iter().position(is_around) else { return module };
    let UnitKind::Module(inner) = &mut module.units[index].kind else { unreachable!("it was just found") };
    innermost(inner, place)
}

/// Whether the module is a spec in TLA+ already, so that its algorithm is only a comment.
fn is_written_out(module: &Module) -> bool {
    module.units.iter().any(|unit| match &unit.kind {
        UnitKind::Variables(_) => true,
        UnitKind::Definition(definition) => definition.name.text == "Next",
        _ => false,
    })
}

/// A translation as a tree, whose spans still point at its own text.
pub struct Parsed {
    pub module: Module,
    output: Output,
}

impl Parsed {
    fn new(sources: &mut Sources, file: FileId, output: Output, lenient: bool) -> Result<Self, Vec<Diagnostic>> {
        let text = format!("{HEADER}{}====", output.text);
        let (file, mut errors) = (sources.add(&sources[file].path.clone(), text.as_bytes()), Vec::new());
        let module = ravel_tla_syntax::parse_file(sources, file, &mut errors).modules.into_iter().next();
        errors.retain(Diagnostic::is_error);
        // After the first error, the parser stumbles over text that the user never wrote.
        errors.truncate(1);
        for error in &mut errors {
            let spans = error.span.iter_mut().chain(error.notes.iter_mut().map(|note| &mut note.span));
            spans.for_each(|span| *span = origin(&output, *span));
        }
        module.filter(|_| lenient || errors.is_empty()).map(|module| Self { module, output }).ok_or(errors)
    }

    pub fn origin(&self, span: Span) -> Span {
        origin(&self.output, span)
    }
}

fn origin(output: &Output, span: Span) -> Span {
    let offset = HEADER.len() as u32;
    output.origin(span.start.saturating_sub(offset), span.end.saturating_sub(offset))
}

fn insert(
    sources: &mut Sources,
    module: &mut Module,
    keyword: Span,
    place: u32,
    lenient: bool,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (file, mut options) = (keyword.file, Options::default());
    options.read_file(&sources[file].text, file, diagnostics);
    let parsed = translate(sources, keyword, &options).and_then(|it| Parsed::new(sources, file, it.output, lenient));
    let Parsed { module: Module { mut units, words, .. }, output } = match parsed {
        Ok(parsed) => parsed,
        Err(errors) => return diagnostics.extend(errors),
    };
    let mut walker = Walker { span: &mut |span| *span = origin(&output, *span), expr: &mut |_| {} };
    units.iter_mut().for_each(|unit| walker.unit(unit));
    // The order of strings follows from the text of the words.
    let words = words.into_iter().filter(|word| word.start as usize >= HEADER.len()).map(|word| {
        Some(origin(&output, word)).filter(|&written| sources.text(written) == sources.text(word)).unwrap_or(word)
    });
    let at = module.words.partition_point(|word| word.start < place);
    module.words.splice(at..at, words);
    let module = innermost(module, place);
    let at = module.units.partition_point(|unit| unit.span.start < place);
    module.units.splice(at..at, units);
}

/// Compares a stored translation with its algorithm. Whatever comes of it is only a warning.
fn review(sources: &mut Sources, module: &mut Module, found: Found, markers: &Markers) -> Option<Diagnostic> {
    let file = found.keyword.file;
    let (between, marker) = (locate::span(file, markers.between()), locate::span(file, markers.begin.clone()));

    let units = &innermost(module, between.start).units;
    let index = |at: u32| units.partition_point(|unit| unit.span.start < at);
    let stored = &units[index(between.start)..index(between.end)];
    if stored.is_empty() {
        return None;
    }
    // The flags with which it was made are not known, except as far as the translation shows them.
    let mut options = Options::default();
    options.read_file(&sources[file].text, file, &mut Vec::new());
    options.add_labels = true;
    options.always_pc = compare::variables(stored).contains("pc");
    let mut translation = translate(sources, found.keyword, &options);
    if let Ok(first) = &translation
        && let Some(root) =
            compare::label_root(stored, &first.added_labels, sources.text(locate::span(file, 0..markers.begin.start)))
    {
        options.label_root = root;
        translation = translate(sources, found.keyword, &options);
    }
    match translation.and_then(|it| Parsed::new(sources, file, it.output, false)) {
        Ok(fresh) => compare::staleness(sources, stored, &fresh, marker),
        Err(errors) => {
            let error = errors.into_iter().next()?;
            let message =
                format!("the stored translation is checked, but its algorithm has an error: {}", error.message);
            let warning = Diagnostic::warning(Phase::Syntax, "broken-algorithm", error.span, message);
            Some(Diagnostic { hint: error.hint, notes: error.notes, ..warning })
        }
    }
}
