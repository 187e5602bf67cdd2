//! What a file defines, as a tree. It needs only the file's own text.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Host, Span};
use ravel_report::{Heading, TokenKind};
use ravel_tla_pluscal::{Declared, Role};
use ravel_tla_syntax::ast::{DefinitionKind, Module, Name, Unit, UnitKind};

use super::text::{Text, holds};

/// The most tokens of a signature.
const HEAD: usize = 100;

/// One heading for each module of the file, with what it declares and defines below it.
pub fn outline(path: &str, host: &dyn Host) -> Vec<Heading> {
    let Some(text) = Text::read(host, path) else { return Vec::new() };
    let mut modules: Vec<_> = text.tree.modules.iter().map(|it| module(&text, it)).collect();
    if let Some(algorithm) = &text.algorithm
        && let Some(at) = text.tree.modules.iter().position(|it| holds(it.span, algorithm.span.start))
    {
        // A stored translation repeats the names of its algorithm.
        let repeated: BTreeSet<_> = text.declared().iter().map(|it| text.sources.text(it.name)).collect();
        let lines = text.position(text.stored.start).line..text.position(text.stored.end).line;
        let children = &mut modules[at].children;
        children.retain(|it| !lines.contains(&it.location.line) || !repeated.contains(&*it.name));
        children.extend(declared(&text));
        children.sort_unstable_by_key(|it| (it.location.line, it.location.column));
    }
    modules.retain(|it| !it.name.is_empty());
    modules
}

fn heading(text: &Text, name: Span, extent: Span, kind: TokenKind) -> Heading {
    Heading {
        name: text.sources.text(name).into(),
        kind,
        signature: text.sources.text(name).into(),
        location: text.location(name.start, name.end),
        extent: text.location(extent.start.min(name.start), extent.end.max(name.end)),
        children: Vec::new(),
    }
}

fn module(text: &Text, module: &Module) -> Heading {
    let children = module.units.iter().flat_map(|it| unit(text, it)).filter(|it| !it.name.is_empty()).collect();
    Heading {
        name: module.name.text.clone(),
        children,
        ..heading(text, module.name.span, module.span, TokenKind::Module)
    }
}

fn unit(text: &Text, unit: &Unit) -> Vec<Heading> {
    let bare = |name: &Name, kind| heading(text, name.span, name.span, kind);
    match &unit.kind {
        UnitKind::Constants(constants) => constants.iter().map(|it| bare(&it.name, TokenKind::Constant)).collect(),
        UnitKind::Variables(names) => names.iter().map(|name| bare(name, TokenKind::Variable)).collect(),
        UnitKind::Definition(definition) => {
            let is_instance = matches!(definition.kind, DefinitionKind::Instance { .. });
            let kind = if is_instance { TokenKind::Module } else { TokenKind::Definition };
            let first = text.token_from(unit.span.start) + usize::from(definition.local);
            let length = (0..HEAD).position(|at| matches!(text.token(first + at, 0), "==" | "≜" | "="));
            let mut found = heading(text, definition.name.span, unit.span, kind);
            if let Some(length @ 1..) = length {
                found.signature = one_line(text, text.tokens[first].to(text.tokens[first + length - 1]));
            }
            Vec::from([found])
        }
        UnitKind::Assumption { name: Some(name), .. } | UnitKind::Theorem { name: Some(name), .. } => {
            Vec::from([heading(text, name.span, unit.span, TokenKind::Definition)])
        }
        UnitKind::Module(inner) => Vec::from([module(text, inner)]),
        _ => Vec::new(),
    }
}

fn one_line(text: &Text, span: Span) -> String {
    text.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The names of the algorithm. A process or a procedure has its variables and labels below it.
fn declared(text: &Text) -> Vec<Heading> {
    let (mut found, mut is_in_routine) = (Vec::<Heading>::new(), false);
    for &Declared { name, head, role, .. } in text.declared() {
        let kind = match role {
            Role::Variable => TokenKind::Variable,
            Role::Definition | Role::Routine => TokenKind::Definition,
            Role::Label => TokenKind::Label,
            Role::Bound => continue,
        };
        let new = Heading { signature: one_line(text, head), ..heading(text, name, head, kind) };
        match found.last_mut().filter(|_| is_in_routine && role != Role::Routine) {
            Some(routine) => {
                (routine.extent.end_line, routine.extent.end_column) = (new.extent.end_line, new.extent.end_column);
                routine.children.push(new);
            }
            None => found.push(new),
        }
        is_in_routine |= role == Role::Routine;
    }
    found
}
