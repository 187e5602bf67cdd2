//! The text of a false guard.

use alloc::format;
use alloc::string::String;

use ravel_base::Sources;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind, Spec};

/// As the source has it, or as PlusCal's translation does where the source has only a label.
pub fn text(spec: &Spec, sources: &Sources, guard: ExprId) -> String {
    control(spec, sources, guard).unwrap_or_else(|| sources.text(spec[guard].span).into())
}

/// A test of `pc` that the translator wrote. Its string gives it away, by having no quotes in the source.
fn control(spec: &Spec, sources: &Sources, test: ExprId) -> Option<String> {
    let ExprKind::Builtin(Builtin::Equal, sides) = &spec[test].kind else { return None };
    let [counter, label] = sides[..] else { return None };
    let ExprKind::String(name) = spec[label].kind else { return None };
    if sources.text(spec[label].span).contains('"') {
        return None;
    }
    let ExprKind::Builtin(Builtin::Apply, args) = &spec[counter].kind else {
        return Some(format!("pc = \"{}\"", spec[name]));
    };
    let process = match spec[*args.last()?].kind {
        ExprKind::Local(local, _) => spec[local].name.clone(),
        ExprKind::Call(def, ref args) if args.is_empty() => spec[def].name.clone(),
        ExprKind::Int(number) => format!("{number}"),
        ExprKind::String(text) => format!("{}", Value::string(spec, &spec[text])),
        _ => "...".into(),
    };
    Some(format!("pc[{process}] = \"{}\"", spec[name]))
}
