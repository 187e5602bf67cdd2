//! Variables to which some branch of the next-state relation gives no next value.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources, Span};
use ravel_tla_resolve::{DefId, ExprId, Levels, Model, Spec};
use ravel_tla_syntax::ast::UnitKind;

use super::steps::{Branch, Form, Given, branches};
use super::surroundings::Surroundings;

pub const VARIABLE: &str = "open-variable";

pub fn find(model: &Model, around: &Surroundings, sources: &Sources, levels: &mut Levels) -> Vec<Diagnostic> {
    let spec = &model.spec;
    let configured = model.behavior.as_ref().map(|it| (it.next.expr, Place { span: it.next.span, action: None }));
    let Some((next, place)) = configured.or_else(|| conventional(spec, around)) else { return Vec::new() };
    let Some(whole) = branches(spec, levels, next) else { return Vec::new() };
    let mut open = BTreeMap::<Place, Vec<&str>>::new();
    for (variable, declared) in spec.variables.iter().enumerate() {
        // A variable that is declared below Next belongs to a larger spec.
        if model.behavior.is_none() && declared.span.file == place.span.file && declared.span > place.span {
            continue;
        }
        let mut places = Vec::new();
        Blame { spec, sources, variable, places: &mut places }.visit(&whole, place, true);
        for place in places {
            let names = open.entry(place).or_default();
            names.extend((names.last() != Some(&&*declared.name)).then_some(&*declared.name));
        }
    }
    open.into_iter().map(|(place, names)| warning(spec, sources, place, &names)).collect()
}

/// Without a configuration, the root module's own `Next`.
fn conventional(spec: &Spec, around: &Surroundings) -> Option<(ExprId, Place)> {
    let is_next = |kind: &UnitKind| matches!(kind, UnitKind::Definition(it) if it.name.text == "Next");
    around.root.units.iter().find(|unit| is_next(&unit.kind))?;
    let def =
        spec.def_ids().find(|&def| spec[def].name == "Next" && !spec[def].local && spec[def].params.is_empty())?;
    Some((spec[def].body, Place { span: spec[def].span, action: Some(def) }))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// The action's name, or one of its branches.
    span: Span,
    action: Option<DefId>,
}

/// Finds the largest branches that never give one variable a value, but none larger than a named action.
struct Blame<'a> {
    spec: &'a Spec,
    sources: &'a Sources,
    variable: usize,
    places: &'a mut Vec<Place>,
}

impl Blame<'_> {
    /// `is_whole` says that nothing around the branch gives any value, so that it describes a step by itself.
    fn visit(&mut self, branch: &Branch, place: Place, is_whole: bool) {
        let given = branch.given[self.variable];
        if given == Given::Always {
            return;
        }
        let is_own = |span: Span| !self.sources[span.file].built_in;
        let goes_on = given == Given::Sometimes || is_whole && has_named_choices(branch);
        match branch.form {
            Form::Named(def) if is_own(self.spec[def].span) && (goes_on || is_whole) => {
                let place = Place { span: self.spec[def].span, action: Some(def) };
                match goes_on {
                    true => branch.parts.iter().for_each(|body| self.visit(body, place, is_whole)),
                    false => self.places.push(place),
                }
            }
            Form::Any if goes_on && is_own(branch.span) => {
                for part in &branch.parts {
                    self.visit(part, Place { span: part.span, ..place }, is_whole);
                }
            }
            Form::All => {
                let acting: Vec<_> = branch.parts.iter().filter(|it| it.acts() || branch.parts.len() == 1).collect();
                match (acting.iter().find(|it| it.given[self.variable] == Given::Sometimes), &acting[..]) {
                    (Some(part), _) => self.visit(part, place, is_whole && acting.len() == 1),
                    (None, [only]) if goes_on || branch.parts.len() == 1 => self.visit(only, place, is_whole),
                    _ => self.places.push(place),
                }
            }
            _ => self.places.push(place),
        }
    }
}

/// Whether the branch is a choice among named actions, as `Next` is.
fn has_named_choices(branch: &Branch) -> bool {
    let is_named = |part: &Branch| {
        let mut chain = core::iter::successors(Some(part), |it| it.parts.first().filter(|_| it.parts.len() == 1));
        chain.any(|it| matches!(it.form, Form::Named(_)) && it.acts())
    };
    matches!(branch.form, Form::Any) && branch.parts.iter().any(is_named)
        || branch.parts.iter().any(|part| part.acts() && has_named_choices(part))
}

fn warning(spec: &Spec, sources: &Sources, place: Place, names: &[&str]) -> Diagnostic {
    let subject = match place.action.map(|def| &spec[def]) {
        Some(action) if action.span == place.span => format!("`{}`", action.name),
        Some(action) => format!("this branch of `{}`", action.name),
        None => "this action".into(),
    };
    let (quoted, listed) = (names.join("`, `"), names.join(", "));
    let (what, kept) = match names {
        [_] => ("its next value", listed),
        _ => ("their next values", format!("<<{listed}>>")),
    };
    let message = format!("{subject} leaves `{quoted}` open: it does not give {what}");
    let (first, before) = (names[0], sources.text(Span { start: 0, end: place.span.start, ..place.span }));
    let before = before.rsplit('\n').next().unwrap_or(before).trim_end_matches([' ', '(']);
    let hint = match before.strip_suffix("\\/").and_then(|it| it.rsplit_once(&format!("{first}' ="))) {
        Some((_, value)) if !value.contains("/\\") && !sources.text(place.span).contains('\'') => {
            format!("`=` binds more tightly than `\\/`; if both are the new value, write `{first}' = (a \\/ b)`")
        }
        _ => format!("add `/\\ UNCHANGED {kept}`, or write `{first}' = ...` with the whole new value"),
    };
    Diagnostic::warning(Phase::Semantic, VARIABLE, place.span, message).hint(hint)
}
