//! Fixes that change the configuration.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_base::path::{find, module_path, module_stem};
use ravel_tla_syntax::parse_config;

use super::super::changes::Change;
use super::super::text::Text;
use super::{Case, Idea};

/// The file with the configuration, and its place there.
fn read(case: &Case) -> Option<(Text, Span)> {
    let spec = &case.request.spec;
    let paths = match &case.request.config {
        Some(path) => Vec::from([path.clone()]),
        None => [find(case.host, module_stem(spec), "cfg").0, module_path(spec)].into(),
    };
    let text = paths.iter().find_map(|path| Text::read(case.host, path))?;
    let &[span] = &text.configs[..] else { return None };
    Some((text, span))
}

fn append(text: &Text, config: Span, line: &str) -> Change {
    let body = text.sources.text(config);
    Change::insert(
        config.end,
        if body.is_empty() || body.ends_with('\n') { format!("{line}\n") } else { format!("\n{line}") },
    )
}

pub fn add_line(case: &Case) -> Option<Idea> {
    let (line, (text, config)) = (case.quoted_after("such as ").or_else(|| case.quoted_after("add "))?, read(case)?);
    let idea = Idea::new(format!("Add `{line}` to the configuration"), [append(&text, config, line)]);
    Some(Idea { file: Some(text), ..idea })
}

pub fn move_formula(case: &Case) -> Option<Idea> {
    let keyword = case.hint.split_once("list it under ")?.1.split(' ').next()?;
    let (text, span) = read(case)?;
    let name = case.diagnostic.message.split('`').nth(1)?;
    let config = parse_config(&text.sources, span, &mut Vec::new());
    let list = match keyword {
        "PROPERTY" => &config.invariants,
        "INVARIANT" => &config.properties,
        _ => &config.constraints,
    };
    let place = list.iter().find(|it| it.text == name)?.span;
    let (before, after) = (text.token_from(place.start).checked_sub(1)?, text.tokens.get(text.token_from(place.end)));
    let is_listed = |token: &Span| list.iter().any(|it| it.span.start <= token.start && token.end <= it.span.end);
    let changes = match is_listed(&text.tokens[before]) || after.is_some_and(is_listed) {
        true => Vec::from([Change::replace(place, ""), append(&text, span, &format!("{keyword} {name}"))]),
        false => Vec::from([Change::replace(text.tokens[before], keyword)]),
    };
    Some(Idea { file: Some(text), ..Idea::new(format!("List `{name}` under {keyword}"), changes) })
}
