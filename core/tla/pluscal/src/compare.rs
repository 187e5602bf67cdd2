//! Tells whether a stored translation still says what its algorithm says. Both are brought into a form in which
//! layout, flags and the habits of older translators make no difference.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use ravel_base::{CompactSort, Diagnostic, Phase, Sources, Span};
use ravel_tla_syntax::ast::{Definition, DefinitionKind, Expr, ExprKind, Junction, Name, Unit, UnitKind};
use ravel_tla_syntax::walk::Walker;

use crate::splice::Parsed;

/// These follow from the flags and the variables.
const IGNORED: [&str; 4] = ["Spec", "Termination", "Terminating", "vars"];

/// Longer formulas are not quoted.
const QUOTED: usize = 60;

pub fn variables(units: &[Unit]) -> BTreeSet<&str> {
    let lists = units.iter().filter_map(|unit| if let UnitKind::Variables(it) = &unit.kind { Some(it) } else { None });
    lists.flatten().map(|name| &*name.text).collect()
}

fn definitions(units: &[Unit]) -> impl Iterator<Item = &Definition> {
    units.iter().filter_map(|unit| if let UnitKind::Definition(it) = &unit.kind { Some(&**it) } else { None })
}

/// The `-labelRoot` of the stored translation, if it lacks the first added label. `written` is the text before it.
pub fn label_root(stored: &[Unit], added: &[Name], written: &str) -> Option<String> {
    let first = &added.first()?.text;
    let names = || definitions(stored).map(|definition| &definition.name.text);
    if names().any(|name| name == first) {
        return None;
    }
    let words: BTreeSet<_> = written.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let roots = names().filter(|name| !words.contains(name.as_str())).filter_map(|name| name.strip_suffix('1'));
    roots.min_by_key(|root| root.len()).map(String::from)
}

pub fn staleness(sources: &Sources, stored: &[Unit], fresh: &Parsed, marker: Span) -> Option<Diagnostic> {
    let warning = |detail: String| {
        let message = format!("the algorithm has changed since this translation was made: {detail}");
        Diagnostic::warning(Phase::Semantic, "stale-translation", marker, message)
            .hint("translate again with `ravel pcal`, or check the algorithm itself with `--translate`")
    };
    let (old, new) = (variables(stored), variables(&fresh.module.units));
    if let Some(name) = old.symmetric_difference(&new).next() {
        let holder = if old.contains(name) { "translation" } else { "algorithm" };
        return Some(warning(format!("only the {holder} has the variable `{name}`")));
    }
    let old: BTreeMap<_, _> = definitions(stored).map(|definition| (&definition.name.text, definition)).collect();
    for new in definitions(&fresh.module.units).filter(|new| !IGNORED.contains(&&*new.name.text)) {
        let name = &new.name.text;
        let Some(&old) = old.get(name) else {
            let warning = warning(format!("the translation lacks `{name}`"));
            return Some(warning.note(fresh.origin(new.name.span), "the algorithm has it here"));
        };
        let (old, new) = (normal(old), normal(new));
        if bare(old.clone(), |walker, it| walker.definition(it))
            == bare(new.clone(), |walker, it| walker.definition(it))
        {
            continue;
        }
        let (was, is) = match (&old.kind, &new.kind) {
            (DefinitionKind::Operator { body: old, .. }, DefinitionKind::Operator { body: new, .. }) => {
                narrow(old, new)
            }
            _ => (old.name.span, new.name.span),
        };
        let (before, now) = (sources.text(was), sources.text(is));
        let is_short = |text: &str| text.len() <= QUOTED && !text.contains('\n');
        let detail = if is_short(before) && is_short(now) && before != now {
            format!("in `{name}` the algorithm has `{now}`, but the translation has `{before}`")
        } else {
            format!("`{name}` differs")
        };
        return Some(warning(detail).note(fresh.origin(is), "the algorithm says this").note(was, "this is checked"));
    }
    None
}

/// Without its spans.
fn bare<T>(mut tree: T, walk: impl FnOnce(&mut Walker<'_>, &mut T)) -> T {
    walk(&mut Walker { span: &mut |span| *span = Span::default(), expr: &mut |_| {} }, &mut tree);
    tree
}

/// The first statements in which two formulas differ.
fn narrow<'a>(mut old: &'a Expr, mut new: &'a Expr) -> (Span, Span) {
    let parts = |expr: &'a Expr| match &expr.kind {
        ExprKind::Junction { items, .. } => items.iter().collect(),
        ExprKind::If(test, then, otherwise) => vec![&**test, then, otherwise],
        ExprKind::Let(_, body) | ExprKind::Quantified(_, _, body) => vec![&**body],
        _ => Vec::new(),
    };
    let differ = |(a, b): &(&Expr, &Expr)| {
        bare((*a).clone(), |walker, it| walker.expr(it)) != bare((*b).clone(), |walker, it| walker.expr(it))
    };
    while let Some(pair) = parts(old).into_iter().zip(parts(new)).find(differ) {
        (old, new) = pair;
    }
    (old.span, new.span)
}

fn normal(definition: &Definition) -> Definition {
    let mut definition = definition.clone();
    Walker { span: &mut |_| {}, expr: &mut simplify }.definition(&mut definition);
    if let DefinitionKind::Operator { body, .. } = &mut definition.kind
        && let ExprKind::Junction { junction: Junction::Or, items, .. } = &mut body.kind
        && definition.name.text == "Next"
    {
        items.retain(|item| !is_stuttering(item));
        simplify(body);
    }
    definition
}

fn applied<'a>(expr: &'a Expr, operator: &str) -> Option<&'a [Expr]> {
    match &expr.kind {
        ExprKind::Apply(name, arguments) if name.text == operator => Some(arguments),
        _ => None,
    }
}

fn plain_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Apply(name, arguments) if arguments.is_empty() => Some(&name.text),
        _ => None,
    }
}

/// The `x` of `UNCHANGED x`.
fn kept(expr: &Expr) -> Option<&str> {
    plain_name(applied(expr, "UNCHANGED")?.first()?)
}

/// `Terminating`, or the same written out.
fn is_stuttering(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Junction { items, .. } => items.iter().any(is_stuttering),
        ExprKind::Quantified(_, _, body) => is_stuttering(body),
        _ => plain_name(expr) == Some("Terminating") || kept(expr) == Some("vars"),
    }
}

/// The parts of the expression are simple already.
fn simplify(expr: &mut Expr) {
    let span = expr.span;
    let unchanged = |it: Expr| Expr { kind: ExprKind::Apply(Name { text: "UNCHANGED".into(), span }, vec![it]), span };
    match &mut expr.kind {
        ExprKind::Apply(name, arguments) => match (&*name.text, &mut arguments[..]) {
            ("Assert", [_, Expr { kind: ExprKind::String(message), .. }])
                if message.starts_with("Failure of assert") =>
            {
                message.clear();
            }
            ("=", [left, right])
                if plain_name(right).is_some()
                    && applied(left, "'").and_then(|it| plain_name(it.first()?)) == plain_name(right) =>
            {
                *expr = unchanged(right.clone());
            }
            ("UNCHANGED", [Expr { kind: ExprKind::Tuple(items), .. }]) => {
                let items = mem::take(items).into_iter().map(unchanged).collect();
                expr.kind = ExprKind::Junction { junction: Junction::And, bulleted: true, items };
                simplify(expr);
            }
            _ => {}
        },
        ExprKind::Junction { junction, bulleted, items } => {
            *bulleted = true;
            for item in mem::take(items) {
                match item.kind {
                    ExprKind::Junction { junction: inner, items: parts, .. } if inner == *junction => {
                        items.extend(parts)
                    }
                    _ if *junction == Junction::And && plain_name(&item) == Some("TRUE") => {}
                    _ => items.push(item),
                }
            }
            items.compact_sort_by(|a, b| kept(a).cmp(&kept(b)));
            if items.len() == 1 {
                *expr = items.remove(0);
            }
        }
        // Older translators chose the first label by a CASE even for a single process.
        ExprKind::Case { arms, other: None } if arms.len() == 1 && matches!(arms[0].1.kind, ExprKind::String(_)) => {
            *expr = arms.remove(0).1;
        }
        _ => {}
    }
}
