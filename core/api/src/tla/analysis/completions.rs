//! What may be written at a cursor.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Host;
use ravel_report::{CheckRequest, Cursor, Symbol, SymbolKind};
use ravel_tla_resolve::{Binding, Role, built_in_modules};

use super::document::SYMBOLS;
use super::place::{Language, Place, is_word};
use super::{comments, glossary};

/// The names in scope, innermost first, and then the keywords. After `I!`, a dot or EXTENDS, only what fits there.
pub fn completions(request: &CheckRequest, cursor: &Cursor, host: Arc<dyn Host>) -> Vec<Symbol> {
    let Some(place) = Place::new(request, cursor, &*host) else { return Vec::new() };
    let current = place.current();
    let mut symbols = match (&place.document, place.instance(current)) {
        _ if wants_module(&place, current) => modules(&place),
        _ if place.text(current, -1) == "." => fields(&place, current),
        (Some(document), Some(instance)) => {
            document.members(instance).take(SYMBOLS).map(|it| document.symbol(it)).collect()
        }
        (Some(document), None) => {
            let fits = |it: &&Binding| {
                place.language != Language::Config || it.role != Role::Variable && !document.is_built_in(it)
            };
            let names =
                place.scope(false).into_iter().filter(fits).take(SYMBOLS).map(|binding| document.symbol(binding));
            names.chain(glossary::keywords(place.language)).collect()
        }
        (None, _) => glossary::keywords(place.language).collect(),
    };
    let mut seen = BTreeSet::new();
    symbols.retain(|symbol: &Symbol| !symbol.name.is_empty() && seen.insert(symbol.name.clone()));
    symbols
}

fn wants_module(place: &Place, mut index: usize) -> bool {
    if place.text(index, -1) == "INSTANCE" {
        return true;
    }
    while place.text(index, -1) == "," && is_word(place.text(index, -2)) {
        index -= 2;
    }
    place.text(index, -1) == "EXTENDS"
}

/// A host cannot list its files, so of the user's modules these are only the ones in use.
fn modules(place: &Place) -> Vec<Symbol> {
    let own = place.document.iter().flat_map(|document| {
        let is_other = |it: &&Binding| it.role == Role::Module && it.span != document.survey.name.span;
        document.survey.index.bindings.iter().filter(is_other).map(|binding| document.symbol(binding))
    });
    let built_in = built_in_modules().filter(|(name, _)| !name.starts_with('_'));
    own.chain(
        built_in.map(|(name, text)| Symbol { comment: comments::of_module(text, 0), ..bare(name, SymbolKind::Module) }),
    )
    .collect()
}

/// The fields that the text mentions, for whichever record.
fn fields(place: &Place, current: usize) -> Vec<Symbol> {
    let mut brackets = Vec::new();
    let is_field = |&index: &usize| {
        // `[a : S, b : T]` is a set of records, unlike `\A x, y : P`.
        match place.text(index, 0) {
            "[" | "(" | "{" => brackets.push(place.text(index, 0) == "[" && place.text(index, 2) == ":"),
            "]" | "]_" | ")" | "}" => drop(brackets.pop()),
            _ => {}
        }
        let is_typed = brackets.last() == Some(&true) && place.text(index, -1) == "," && place.text(index, 1) == ":";
        index != current && (is_typed || place.is_field(index)) && place.text(index, 0).contains(char::is_alphabetic)
    };
    (0..place.tokens.len()).filter(is_field).map(|index| bare(place.text(index, 0), SymbolKind::Bound)).collect()
}

fn bare(name: &str, kind: SymbolKind) -> Symbol {
    Symbol { name: name.into(), kind, signature: name.into(), comment: None, location: None }
}
