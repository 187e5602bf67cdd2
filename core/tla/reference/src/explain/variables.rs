//! Words for variables that have no value, or one that a state cannot hold.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, ExprId, ExprKind, VarId};

use super::Wording;
use super::place::Place;
use super::values::brief;
use crate::{Label, Value};

pub fn unassigned(name: &str, primed: bool, formula: Option<ExprId>, place: &Place) -> Wording {
    let variable = format!("{name}{}", if primed { "'" } else { "" });
    let general = Wording::error("unassigned-variable", format!("`{variable}` is read here before it has a value"));
    let formula = formula.map(|formula| place.beside(formula));
    if let Some(formula) = formula
        && let ExprKind::Builtin(op @ (Builtin::Equal | Builtin::In), args) = formula.kind()
    {
        let (left, right) = (formula.beside(args[0]), formula.beside(args[1]));
        let other = |side: &Place| side.text().unwrap_or("...".into());
        if let Some(path) = path_from(place.expr, &left).filter(|path| !path.is_empty()) {
            let message = format!(
                "`{variable}{path} {} ...` leaves the rest of `{variable}` open",
                if *op == Builtin::In { "\\in" } else { "=" }
            );
            let hint = match (primed, op) {
                (false, _) => format!("give the whole of `{name}` a value, as in `{name} = [i \\in S |-> ...]`"),
                (true, Builtin::In) => {
                    format!("write `\\E v \\in {} : {variable} = [{name} EXCEPT !{path} = v]`", other(&right))
                }
                (true, _) => format!("write `{variable} = [{name} EXCEPT !{path} = {}]`", other(&right)),
            };
            return Wording {
                span: formula.user_span(formula.expr),
                ..Wording::error("partial-assignment", message).hint(hint)
            };
        }
        if *op == Builtin::Equal
            && path_from(place.expr, &right).is_some_and(|path| path.is_empty())
            && !left.text().is_some_and(|text| text.ends_with('\''))
        {
            return general
                .hint(format!("only the left side of `=` is assigned: write `{variable} = {}`", other(&left)));
        }
    }
    general
        .hint(format!("conjuncts are read in order: put `{variable} = ...` or `{variable} \\in ...` before this one"))
}

/// The `[i].a` in `x'[i].a`, if `entry` has that form and `variable` is its `x`.
fn path_from(variable: ExprId, entry: &Place) -> Option<String> {
    let mut path = String::new();
    let mut expr = entry.expr;
    while expr != variable {
        expr = match &entry.spec[expr].kind {
            ExprKind::Builtin(Builtin::Prime, args) => args[0],
            ExprKind::Builtin(Builtin::Apply, args) => {
                let step = match entry.spec[args[1]].kind {
                    ExprKind::String(field) if !entry.sources.text(entry.spec[expr].span).ends_with(']') => {
                        format!(".{}", entry.spec[field])
                    }
                    _ => {
                        let key = entry.beside(args[1]).text().unwrap_or("...".into());
                        format!("[{}]", key.strip_prefix('[').and_then(|key| key.strip_suffix(']')).unwrap_or(&key))
                    }
                };
                path.insert_str(0, &step);
                args[0]
            }
            _ => return None,
        };
    }
    Some(path)
}

pub fn no_state(name: &str) -> Wording {
    Wording::error("variable-out-of-reach", format!("`{name}` is read in a state that this formula does not have"))
        .hint("only an action may prime a variable, and an assumption or a constant may use no variable at all")
}

pub fn incomplete(missing: &[VarId], initial: bool, label: &Label, branch: Option<ExprId>, place: &Place) -> Wording {
    let names: Vec<&str> = missing.iter().map(|&var| place.spec[var].name.as_str()).collect();
    let prime = if initial { "" } else { "'" };
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}{prime}`")).collect();
    let (variables, verb) = match quoted.split_last() {
        Some((last, before)) if !before.is_empty() => (format!("{} and {last}", before.join(", ")), "are"),
        _ => (quoted.concat(), "is"),
    };
    let first = names.first().unwrap_or(&"x");
    let hint = match (initial, names.len()) {
        (true, _) => format!("give every variable a value, as in `{first} = ...` or `{first} \\in ...`"),
        (false, 1) => format!("add `UNCHANGED {first}`, or give `{first}'` a value"),
        (false, _) => format!("add `UNCHANGED <<{}>>`, or give each a value, as in `{first}' = ...`", names.join(", ")),
    };
    let formula = if initial { "the initial predicate" } else { "action" };
    let message = format!("{formula} `{}` does not say what {variables} {verb}", label.name);
    let note = branch.and_then(|branch| place.user_span(branch)).map(|span| (span, "when it takes this branch".into()));
    Wording { span: Some(label.span), note, ..Wording::error("incomplete-state", message).hint(hint) }
}

pub fn unstorable(variable: Option<&str>, value: &Value) -> Wording {
    let holder = variable.map_or("the VIEW".into(), |name| format!("`{name}`"));
    let message =
        format!("{holder} cannot hold {}, because a set in it is infinite or too large to list", brief(value));
    Wording::limit("unstorable-value", message).hint(
        "use a small finite set, such as `0..10` in place of `Nat`; to pick one element write `\\in` in place of `=`",
    )
}
