//! Carries a renaming in an algorithm over to its stored translation.
//!
//! Translating again would lose the flags with which that was made. So the algorithm is translated before and after,
//! and the tokens that differ are replaced in each stored definition that reads like the one from before.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_pluscal::translation;

use super::changes::{Change, Changes};
use super::text::{FILE, Text};

pub fn follow(text: &Text, changes: &[Change]) -> Vec<Change> {
    if text.stored.is_empty() || !changes.iter().any(|change| text.is_in_algorithm(change.start)) {
        return Vec::new();
    }
    let changed = Text::new(text.path(), Changes::aligned(text, changes.into()).apply(text).as_bytes());
    let translate = |text: &Text| Some(Text::new("translation", translation(&text.sources, FILE)?.as_bytes()));
    let (Some(old), Some(new)) = (translate(text), translate(&changed)) else { return Vec::new() };
    if old.tokens.len() != new.tokens.len() {
        return Vec::new();
    }
    let (mut starts, mut start) = (BTreeMap::new(), 0);
    for unit in units(&old, &old.tokens) {
        starts.insert(spelling(&old, unit), start);
        start += unit.len();
    }
    let mut found = Vec::new();
    for unit in units(text, &text.tokens[text.token_from(text.stored.start)..text.token_from(text.stored.end)]) {
        let Some(&start) = starts.get(&spelling(text, unit)) else { continue };
        let differing = unit.iter().zip(start..).filter(|&(_, at)| old.token(at, 0) != new.token(at, 0));
        found.extend(differing.map(|(&span, at)| Change::replace(span, new.token(at, 0))));
    }
    found
}

/// A translator starts each definition in the first column.
fn units<'a>(text: &'a Text, tokens: &'a [Span]) -> impl Iterator<Item = &'a [Span]> {
    tokens.chunk_by(|_, next| text.position(next.start).column > 1)
}

fn spelling<'a>(text: &'a Text, tokens: &[Span]) -> Vec<&'a str> {
    // The message of an assertion has its line and column, which may be out of date.
    let word =
        |&token| Some(text.sources.text(token)).filter(|it| !it.starts_with("\"Failure of assert")).unwrap_or("");
    tokens.iter().map(word).collect()
}
