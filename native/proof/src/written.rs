//! Where theorems and steps stand in a file, with their proofs. It needs only the file's own text.

use std::ops::RangeInclusive;

use ravel_base::{FileId, Sources, Span};
use ravel_report::Location;
use ravel_report::places::location;
use ravel_tla_syntax::ast::{Module, Proof, ProofKind, UnitKind};
use ravel_tla_syntax::parse_file;

pub struct Theorem {
    /// Without the proof.
    pub statement: Span,
    pub whole: Span,
    /// Whether it stands in the file's first module, and in none inside that.
    is_outermost: bool,
    proof: Option<Box<Proof>>,
}

pub fn theorems(sources: &Sources, file: FileId) -> Vec<Theorem> {
    let mut found = Vec::new();
    for (at, module) in parse_file(sources, file, &mut Vec::new()).modules.into_iter().enumerate() {
        collect(module, at == 0, &mut found);
    }
    found
}

fn collect(module: Module, is_outermost: bool, found: &mut Vec<Theorem>) {
    for unit in module.units {
        match unit.kind {
            UnitKind::Theorem { body, proof, .. } => {
                let statement = Span { end: body.span.end.max(unit.span.start), ..unit.span };
                found.push(Theorem { statement, whole: unit.span, is_outermost, proof });
            }
            UnitKind::Module(inner) => collect(*inner, false, found),
            _ => {}
        }
    }
}

/// The statement of each theorem that has a proof, in the module that the file is named after.
pub fn proofs_in(path: &str, text: &str) -> Vec<Location> {
    let mut sources = Sources::default();
    let file = sources.add(path, text.as_bytes());
    let all = theorems(&sources, file).into_iter().filter(|it| it.is_outermost && it.proof.is_some());
    all.map(|it| location(&sources, it.statement)).collect()
}

pub fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && (outer.start..outer.end).contains(&inner.start)
}

pub fn touches(sources: &Sources, span: Span, lines: &RangeInclusive<u32>) -> bool {
    let line = |offset| sources[span.file].position(offset).line;
    line(span.start) <= *lines.end() && *lines.start() <= line(span.end)
}

/// The theorems and steps that are on these lines, each with all of its proof.
pub fn on_lines(sources: &Sources, theorems: &[Theorem], lines: &RangeInclusive<u32>) -> Vec<Span> {
    let (mut found, mut waiting) =
        (Vec::new(), Vec::from_iter(theorems.iter().map(|it| (it.statement, it.proof.as_deref()))));
    while let Some((statement, proof)) = waiting.pop() {
        let whole = proof.map_or(statement, |proof| statement.to(proof.span));
        match proof.map(|proof| &proof.kind) {
            Some(ProofKind::Steps(steps)) if !touches(sources, statement, lines) => {
                waiting.extend(steps.iter().map(|step| (step.span, step.proof.as_ref())));
            }
            _ => found.extend(touches(sources, whole, lines).then_some(whole)),
        }
    }
    found
}
