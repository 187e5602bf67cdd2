//! Fixes that add, remove or move lines of a module.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_syntax::ast::{Module, Unit, UnitKind};

use super::super::changes::{Change, advance};
use super::super::document::touches;
use super::super::project::stem;
use super::super::text::{FILE, holds};
use super::{Case, Idea};

fn module<'a>(case: &Case<'a>) -> Option<&'a Module> {
    case.text.tree.modules.iter().find(|module| touches(module.span, case.span.start))
}

/// The top-level unit that has the diagnostic.
pub fn unit<'a>(case: &Case<'a>) -> Option<&'a Unit> {
    module(case)?.units.iter().find(|unit| holds(unit.span, case.span.start))
}

/// A new line after the header and the EXTENDS.
fn below_header(case: &Case, module: &Module, line: &str) -> Change {
    let end = case.text.line_end(module.extends.last().unwrap_or(&module.name).span.end);
    Change::insert(end, format!("\n{line}"))
}

pub fn extend(case: &Case) -> Option<Idea> {
    let (name, module) = (case.hint.strip_prefix("add ")?.strip_suffix(" to EXTENDS")?, module(case)?);
    let change = match module.extends.last() {
        Some(last) => Change::insert(last.span.end, format!(", {name}")),
        None => below_header(case, module, &format!("EXTENDS {name}")),
    };
    Some(Idea::new(format!("Add {name} to EXTENDS"), [change]))
}

pub fn declare(case: &Case) -> Vec<Idea> {
    let Some(module) = module(case).filter(|_| case.hint.contains("declare it")) else { return Vec::new() };
    let name = case.written();
    // Beside a VARIABLE, an algorithm without a translation would be a mere comment.
    let keywords = ["CONSTANT"].into_iter().chain(case.text.algorithm.is_none().then_some("VARIABLE"));
    let declare = |keyword| {
        Idea::new(
            format!("Declare `{name}` as a {keyword}"),
            [below_header(case, module, &format!("{keyword} {name}"))],
        )
    };
    let quote = Idea::new(format!("Write the string \"{name}\""), [Change::replace(case.span, format!("\"{name}\""))]);
    keywords.map(declare).chain([quote]).collect()
}

pub fn declare_recursive(case: &Case) -> Option<Idea> {
    let (line, unit) = (case.quoted_after("write ")?, unit(case)?);
    matches!(&unit.kind, UnitKind::Definition(it) if it.name.text == case.written()).then(|| {
        Idea::new(format!("Add `{line}`"), [Change::insert(case.text.line_start(unit.span.start), format!("{line}\n"))])
    })
}

pub fn remove_definition(case: &Case) -> Option<Idea> {
    let (text, unit) = (case.text, unit(case)?);
    let (start, end) = (text.line_start(unit.span.start), text.line_end(unit.span.end));
    let around =
        [start..unit.span.start, unit.span.end..end].map(|it| &text.whole()[it.start as usize..it.end as usize]);
    let change = match around.iter().all(|it| it.trim().is_empty()) {
        true => Change { start, end: (end + 1).min(text.whole().len() as u32), text: String::new() },
        false => Change::replace(unit.span, ""),
    };
    matches!(&unit.kind, UnitKind::Definition(it) if it.name.span == case.span)
        .then(|| Idea::new(format!("Remove `{}`", case.written()), [change]))
}

pub fn close_module(case: &Case) -> Option<Idea> {
    let whole = case.text.whole();
    let line = if whole.ends_with('\n') { "====\n" } else { "\n====\n" };
    Some(Idea::new("End the module with `====`", [Change::insert(whole.len() as u32, line)]))
}

pub fn open_module(case: &Case) -> Option<Idea> {
    let header = format!("---- MODULE {} ----", stem(case.text.path()));
    let mut changes = Vec::from([match case.diagnostic.message.contains("dashes") {
        true => Change::replace(case.span, &*header),
        false => Change::insert(0, format!("{header}\n")),
    }]);
    if !case.text.whole().contains("====") {
        changes.extend(close_module(case)?.changes);
    }
    // In an empty file both go to one place.
    if case.text.whole().is_empty() {
        changes = Vec::from([Change::insert(0, format!("{header}\n\n====\n"))]);
    }
    Some(Idea::new(format!("Start the module with `{header}`"), changes))
}

pub fn translate(case: &Case) -> Option<Idea> {
    let old = case.text.whole();
    let new = ravel_tla_pluscal::rewrite(&case.text.sources, FILE, &["-nocfg".into()], None).ok()?.text;
    let shared = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let head: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(shared).sum();
    let [old_rest, new_rest] = [old, &new].map(|text| text[head..].split_inclusive('\n').rev());
    let tail: usize = old_rest.zip(new_rest).map_while(shared).sum();
    let change =
        Change { start: head as u32, end: (old.len() - tail) as u32, text: new[head..new.len() - tail].into() };
    Some(Idea::new("Translate the algorithm again", [change]))
}

/// The hint names a line, which may have several bullets that the stray one could belong under.
pub fn align(case: &Case) -> Vec<Idea> {
    let (text, start) = (case.text, case.text.line_start(case.span.start));
    if !text.whole()[start as usize..case.span.start as usize].trim().is_empty() {
        return Vec::new();
    }
    let column = |at: u32| advance(0, &text.whole()[text.line_start(at) as usize..at as usize]);
    let indent = |title: String, width: u32| {
        Idea::new(title, [Change { start, end: case.span.start, text: " ".repeat(width as usize) }])
    };
    let note = case.diagnostic.notes.first().and_then(|note| text.span(&note.location));
    if let (Some(bullet), Some(note)) = (case.quoted_after("past the "), note) {
        return Vec::from([indent(format!("Indent the line past the `{bullet}`"), column(note.end) + 1)]);
    }
    let line = case.hint.split_once(" on line ").and_then(|(_, rest)| rest.split(';').next()?.parse().ok());
    let Some((line, first)) = line.and_then(|line| Some((line, text.offset(line, 1)?))) else { return Vec::new() };
    let tokens = &text.tokens[text.token_from(first)..text.token_from(text.line_end(first))];
    let fellows = tokens.iter().filter(|&&token| text.sources.text(token) == case.written());
    let title = format!("Align with the `{}` on line {line}", case.written());
    fellows.map(|fellow| indent(title.clone(), column(fellow.start))).collect()
}
