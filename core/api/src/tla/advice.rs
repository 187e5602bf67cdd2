//! Whether `prove` applies to a spec, as far as can be told without encoding it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::path::file_name;
use ravel_base::{Sources, Span};
use ravel_tla_resolve::{ExprId, Model, find_effect, safety_formulas};

/// The most characters of an expression that a sentence quotes.
const QUOTED: usize = 60;

/// The start of an expression, with its place.
pub fn quote(sources: &Sources, span: Span) -> String {
    let text = sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
    let more = if text.chars().count() > QUOTED { "..." } else { "" };
    let (path, line) = (&sources[span.file].path, sources.position(span).line);
    let file = file_name(path);
    format!("`{}{more}` ({file}:{line})", text.chars().take(QUOTED).collect::<String>())
}

pub fn effect(model: &Model, sources: &Sources) -> Option<ExprId> {
    let mut formulas = safety_formulas(model);
    formulas.extend(model.assumptions.iter().map(|assumption| assumption.expr));
    find_effect(&model.spec, sources, &formulas)
}

/// A clause about what the configuration asks for beyond safety.
pub fn leftover(model: &Model) -> Option<String> {
    let lists = [
        (&model.temporal_properties, "temporal property"),
        (&model.possible, "_POSSIBLE formula"),
        (&model.postconditions, "postcondition"),
    ];
    let (formula, kind) = lists.into_iter().find_map(|(formulas, kind)| Some((formulas.first()?, kind)))?;
    Some(format!("the {kind} {} is beyond a symbolic proof", formula.name))
}

/// For a search that has reached a limit.
pub fn after_limit(model: &Model, sources: &Sources) -> String {
    match (effect(model, sources), leftover(model)) {
        (Some(expr), _) => {
            format!("`ravel prove` does not apply, since {} depends on the run", quote(sources, model.spec[expr].span))
        }
        (_, Some(rest)) => format!("`ravel prove` applies to the safety properties, but {rest}"),
        _ => "`ravel prove` applies: it lists no states, so it may succeed if the variables have finite domains".into(),
    }
}
