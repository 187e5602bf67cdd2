//! Hover, and go to definition.

use alloc::sync::Arc;

use ravel_base::{Host, Span};
use ravel_report::places;
use ravel_report::{CheckRequest, Cursor, Meaning, Symbol, SymbolKind};
use ravel_tla_resolve::Binding;

use super::document::{Document, touches};
use super::glossary;
use super::place::{Language, Place, is_word};

/// What the token after the cursor means. If that is a mark without a meaning, what the one before it does.
pub fn meaning(request: &CheckRequest, cursor: &Cursor, host: Arc<dyn Host>) -> Option<Meaning> {
    let place = Place::new(request, cursor, &*host)?;
    let after = place.tokens.partition_point(|token| token.start <= place.at);
    let near = (0..after).rev().take_while(|&index| touches(place.tokens[index], place.at));
    near.take(if is_word(place.text(after, -1)) { 1 } else { 2 }).find_map(|index| {
        let name = places::location(&place.sources, place.tokens[index]);
        if let Some(document) = &place.document
            && let Some(binding) = binding(&place, document, index)
        {
            let library = document.is_built_in(binding).then(|| document.sources[binding.span.file].text.clone());
            return Some(Meaning {
                name,
                symbol: document.symbol(binding),
                definition: document.definition(binding),
                library,
            });
        }
        let symbol = glossary::explain(&place, index).or_else(|| model_value(&place, index))?;
        Some(Meaning { name, symbol, definition: None, library: None })
    })
}

/// What the name that touches the cursor means.
#[cfg(feature = "certificates")]
pub fn binding_at(place: &Place) -> Option<&Binding> {
    let after = place.tokens.partition_point(|token| token.start <= place.at);
    let mut near = (0..after).rev().take_while(|&index| touches(place.tokens[index], place.at));
    near.find_map(|index| binding(place, place.document.as_ref()?, index))
}

fn binding<'a>(place: &'a Place, document: &'a Document, token: usize) -> Option<&'a Binding> {
    let (index, word) = (&document.survey.index, place.name(token));
    if place.language != Language::Config {
        let span = Span { file: document.survey.span.file, ..place.tokens[token] };
        // What a translation or an INSTANCE adds stands at the span of some other word. A translation may also rename.
        let is_meant = |it: &&Binding| {
            !document.is_made_up(it) && (it.name == word || !is_word(word) || document.sources.text(it.span) == word)
        };
        let is_operator = |it: &&Binding| is_word(word) || !word.is_ascii() || !is_word(&it.name);
        let used = index.uses.iter().filter(|(at, _)| *at == span).map(|&(_, binding)| &index.bindings[binding]);
        let introduced = index.bindings.iter().filter(|binding| binding.span == span);
        if let Some(found) = used.chain(introduced).filter(is_operator).find(is_meant) {
            // The algorithm has labels and processes where its translation has actions.
            let declared = document.declared().map(|(_, binding)| binding).find(|it| it.span == found.span);
            let is_action = |it: &&Binding| {
                place.language == Language::PlusCal && !document.exported().any(|own| own.span == it.span)
            };
            return Some(declared.filter(is_action).unwrap_or(found));
        }
    }
    // The resolver has not been here: this is a configuration, a proof, a macro, or the rest of a faulty definition.
    match place.instance(token) {
        Some(instance) => document.members(instance).find(|member| member.name == word),
        None if place.is_field(token) || place.text(token, -1) == "!" => None,
        None => place.scope(true).into_iter().find(|binding| binding.name == word),
    }
}

fn model_value(place: &Place, token: usize) -> Option<Symbol> {
    let word = place.text(token, 0);
    let is_value = matches!(place.text(token, -1), "=" | "{" | ",") && word.starts_with(char::is_alphabetic);
    (place.language == Language::Config && is_value && place.text(token, 1) != "(").then(|| Symbol {
        name: word.into(),
        kind: SymbolKind::Constant,
        signature: word.into(),
        comment: Some("A model value. It equals itself, and differs from every other value.".into()),
        location: None,
    })
}
