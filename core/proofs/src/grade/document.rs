//! A task's file or a submitted one: its text, its regions and its tree.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::limits::FILE_BYTES;
use ravel_base::{Diagnostic, FileId, Sources, Span, decode};
use ravel_report::places::location;
use ravel_tla_syntax::ast::{File, Module, Unit, UnitKind};

use super::{Cause, Finding, Mode};

const HELPERS: [&str; 2] = [r"\* BEGIN AGENT HELPERS", r"\* END AGENT HELPERS"];
const PROOF: [&str; 2] = [r"\* BEGIN AGENT PROOF", r"\* END AGENT PROOF"];

pub struct Document {
    pub sources: Sources,
    pub file: FileId,
    /// Each region is the lines between its two markers.
    pub helpers: Option<Range<u32>>,
    pub proof: Range<u32>,
    /// As the loader will see it, so with the translation of any PlusCal algorithm in a comment.
    pub tree: File,
    pub diagnostics: Vec<Diagnostic>,
    /// The name that its module must have.
    module: String,
}

/// Whether a module has a region for a proof.
pub fn is_task(bytes: &[u8]) -> bool {
    decode(bytes).split(['\n', '\r']).any(|line| line.trim() == PROOF[0])
}

impl Document {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Box<Finding>> {
        if bytes.len() > FILE_BYTES {
            let message = format!("{name} is larger than the limit of {} MiB", FILE_BYTES >> 20);
            return Err(Finding::new(Cause::Rejected, message, None).into());
        }
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let file = sources.add(name, bytes);
        let (helpers, proof) = (region(&sources, file, HELPERS)?, region(&sources, file, PROOF)?);
        let proof = proof.ok_or_else(|| absent(PROOF[0]))?;
        if helpers.as_ref().is_some_and(|helpers| helpers.end > proof.start) {
            return Err(Finding::new(Cause::Markers, "the helper region must end before the proof region", None).into());
        }
        let tree = ravel_tla_pluscal::parse_file(&mut sources, file, false, &mut diagnostics);
        let module = name.strip_suffix(".tla").unwrap_or(name).into();
        Ok(Self { sources, file, helpers, proof, tree, diagnostics, module })
    }

    pub fn text(&self) -> &str {
        &self.sources[self.file].text
    }

    pub fn root(&self) -> Option<&Module> {
        self.tree.modules.iter().find(|module| module.name.text == self.module)
    }

    /// The helper region, if it may be edited.
    pub fn lemmas(&self, mode: Mode) -> Option<Range<u32>> {
        self.helpers.clone().filter(|_| mode == Mode::FromScratch)
    }

    /// The theorem that stands just before the proof region, and has no part of its proof outside it.
    pub fn goal(&self) -> Option<&Unit> {
        let unit = self.root()?.units.iter().rfind(|unit| unit.span.start < self.proof.start)?;
        let UnitKind::Theorem { body, proof, .. } = &unit.kind else { return None };
        let is_inside = |span: Span| self.proof.start <= span.start && span.end <= self.proof.end;
        let follows_helpers = self.helpers.as_ref().is_none_or(|helpers| helpers.end <= unit.span.start);
        (follows_helpers && body.span.end <= self.proof.start && proof.as_ref().is_none_or(|it| is_inside(it.span)))
            .then_some(unit)
    }

    pub fn finding(&self, cause: Cause, message: impl Into<String>, at: u32) -> Finding {
        Finding::new(cause, message, Some(location(&self.sources, Span { file: self.file, start: at, end: at })))
    }
}

fn region(sources: &Sources, file: FileId, [begin, end]: [&str; 2]) -> Result<Option<Range<u32>>, Box<Finding>> {
    match (marker(sources, file, begin)?, marker(sources, file, end)?) {
        (None, None) => Ok(None),
        (Some(first), Some(last)) if first.end <= last.start => Ok(Some(first.end..last.start)),
        (Some(_), Some(last)) => {
            let message = format!("this line must come after `{begin}`");
            Err(Finding::new(Cause::Markers, message, Some(location(sources, last))).into())
        }
        (first, _) => Err(absent(if first.is_some() { end } else { begin })),
    }
}

/// The line that is this marker, with its line break.
fn marker(sources: &Sources, file: FileId, marker: &str) -> Result<Option<Span>, Box<Finding>> {
    let (mut found, mut start) = (None, 0);
    for line in sources[file].text.split_inclusive('\n') {
        let span = Span { file, start, end: start + line.len() as u32 };
        if line.trim() == marker && found.replace(span).is_some() {
            let message = format!("there is a second line `{marker}`");
            return Err(Finding::new(Cause::Markers, message, Some(location(sources, span))).into());
        }
        start = span.end;
    }
    Ok(found)
}

fn absent(marker: &str) -> Box<Finding> {
    Finding::new(Cause::Markers, format!("there is no line `{marker}`"), None).into()
}
