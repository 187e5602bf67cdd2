//! Formulas that look like invariants or properties, and that no configuration checks.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources};
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, InstanceId, Level, Levels, Model, Spec};

use super::surroundings::Surroundings;

pub const PROPERTY: &str = "unchecked-property";

/// How far the form of a formula is followed through definitions.
const DEPTH: usize = 32;

pub fn find(model: &Model, around: &Surroundings, sources: &Sources, levels: &mut Levels) -> Vec<Diagnostic> {
    let (spec, names) = (&model.spec, &around.names);
    if model.behavior.is_none() {
        return Vec::new();
    }
    let is_statement = |def: DefId| names.statements.contains(&spec[def].name);
    let is_covered = |def: DefId| {
        names.is_used_elsewhere(&spec[def].name, &sources[spec[def].span.file].path)
            || names.proved.has(&spec[def].name)
    };
    // `THEOREM Spec => []Inv` states a claim, and checks nothing.
    let users = spec.def_ids().filter(|&def| !is_statement(def));
    let parts: BTreeSet<DefId> = users.flat_map(|def| spec.callees(def).filter(move |&it| it != def)).collect();
    let covered = spec.def_ids().filter(|&def| !spec[def].local && is_covered(def));
    let covered: BTreeSet<ExprId> = covered.flat_map(|def| conjuncts(spec, spec[def].body, true)).collect();

    let mut found = Vec::new();
    for def in spec.def_ids() {
        let (name, body, source) = (&*spec[def].name, spec[def].body, &sources[spec[def].span.file]);
        let is_own = !source.built_in && spec[body].instance == InstanceId(0) && !name.contains('!');
        if !is_own || parts.contains(&def) || is_statement(def) || is_covered(def) || !is_claim(spec, def, levels) {
            continue;
        }
        let is_temporal = levels.of(spec, body) == Level::Temporal;
        if name.starts_with('_')
            || around.is_generated(name, &source.path)
            || if is_temporal { describes_behavior(spec, body, levels) } else { is_start(name) }
            || conjuncts(spec, body, true).is_subset(&covered)
        {
            continue;
        }
        let keyword = match is_temporal {
            true => "PROPERTY",
            false if name.to_ascii_lowercase().contains("constraint") => "CONSTRAINT",
            false => "INVARIANT",
        };
        let message = format!("`{name}` is never checked: no configuration names it");
        let hint = format!("add `{keyword} {name}` to the configuration, or remove the definition");
        found.push(Diagnostic::warning(Phase::Config, PROPERTY, spec[def].span, message).hint(hint));
    }
    found
}

/// Whether the definition is a state predicate or a temporal formula, without parameters.
pub fn is_claim(spec: &Spec, def: DefId, levels: &mut Levels) -> bool {
    let def = &spec[def];
    def.kind == DefKind::Operator
        && !def.local
        && def.params.is_empty()
        && match levels.of(spec, def.body) {
            Level::Temporal => true,
            Level::State => is_boolean(spec, def.body),
            Level::Constant | Level::Action => false,
        }
}

fn is_start(name: &str) -> bool {
    name.starts_with("Init") || name.ends_with("Init")
}

/// The conjuncts, behind names and LETs. With `always`, those of `[]P` are those of `P`.
fn conjuncts(spec: &Spec, root: ExprId, always: bool) -> BTreeSet<ExprId> {
    let (mut found, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), Vec::from([root]));
    while let Some(expr) = waiting.pop() {
        match &spec[expr].kind {
            _ if !seen.insert(expr) => {}
            ExprKind::Call(def, args) if args.is_empty() => waiting.push(spec[*def].body),
            ExprKind::Let(_, body) => waiting.push(*body),
            ExprKind::Builtin(Builtin::And, parts) => waiting.extend(parts),
            ExprKind::Builtin(Builtin::Always, parts) if always => waiting.extend(parts),
            _ => drop(found.insert(expr)),
        }
    }
    found
}

/// Whether the formula is another specification of the module itself, or only fairness for one. That of an instance
/// is a property: the spec refines it.
fn describes_behavior(spec: &Spec, formula: ExprId, levels: &mut Levels) -> bool {
    let parts = conjuncts(spec, formula, false);
    let is_steps = |&part: &ExprId| match &spec[part].kind {
        ExprKind::Builtin(Builtin::Always, inner) if spec[part].instance == InstanceId(0) => {
            inner.iter().any(|&it| matches!(spec[it].kind, ExprKind::Builtin(Builtin::Square, _)))
        }
        _ => false,
    };
    let is_beyond_search = |&part: &ExprId| {
        matches!(spec[part].kind, ExprKind::TemporalQuantifier { .. } | ExprKind::Builtin(Builtin::WhilePlus, _))
    };
    parts.iter().any(is_steps) && parts.iter().any(|&part| levels.of(spec, part) <= Level::State)
        || parts.iter().any(is_beyond_search)
        || parts.iter().all(|&part| {
            matches!(head(spec, part, true), ExprKind::Builtin(Builtin::WeakFairness | Builtin::StrongFairness, _))
        })
}

/// What decides the kind of an expression's value. With `inside`, also what its first conjunct says of each element.
fn head(spec: &Spec, mut expr: ExprId, inside: bool) -> &ExprKind {
    for _ in 0..DEPTH {
        expr = match &spec[expr].kind {
            ExprKind::Call(def, _) => spec[*def].body,
            ExprKind::Let(_, body) | ExprKind::If(_, body, _) => *body,
            ExprKind::Case { arms, .. } if !arms.is_empty() => arms[0].1,
            ExprKind::Forall(_, body) if inside => *body,
            ExprKind::Builtin(Builtin::And, parts) if inside && !parts.is_empty() => parts[0],
            _ => break,
        };
    }
    &spec[expr].kind
}

fn is_boolean(spec: &Spec, expr: ExprId) -> bool {
    use Builtin::*;
    match head(spec, expr, false) {
        ExprKind::Bool(_) | ExprKind::Forall(..) | ExprKind::Exists(..) => true,
        ExprKind::Builtin(builtin, _) => {
            matches!(builtin, And | Or | Not | Implies | Equivalent | Equal | NotEqual | In | NotIn | SubsetEq)
                || matches!(builtin, Less | LessEq | Greater | GreaterEq | IsFiniteSet | Enabled)
        }
        _ => false,
    }
}
