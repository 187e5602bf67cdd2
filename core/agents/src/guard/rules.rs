//! A policy's invariants and action properties, cut into the parts that a refusal names.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_tla_reference::{Error, Value};
use ravel_tla_resolve::{Builtin, DefKind, ExprId, ExprKind, Named, Spec, VarId};

use crate::stepper::{State, Stepper};

/// A variable of one of these names, which an invariant wants to be `{}`, holds the names of broken rules.
const LEDGERS: [&str; 3] = ["broken", "violated", "violations"];

const DEPTH: usize = 4;

pub struct Rule {
    pub formula: Named,
    /// Whether it is about a step, and not about the state after it.
    pub on_steps: bool,
    ledger: Option<VarId>,
}

/// An invariant that only conjoins other definitions stands for those.
pub fn invariant(spec: &Spec, formula: Named, depth: usize, rules: &mut Vec<Rule>) {
    let named = |expr: ExprId| match &spec[expr].kind {
        ExprKind::Call(def, args) if args.is_empty() && spec[*def].kind == DefKind::Operator => {
            Some(Named { name: spec[*def].name.clone(), span: spec[*def].span, expr: spec[*def].body })
        }
        _ => None,
    };
    let body = named(formula.expr).map_or(formula.expr, |inner| inner.expr);
    let ledger = match &spec[body].kind {
        ExprKind::Builtin(Builtin::And, parts) if depth < DEPTH && parts.iter().all(|&part| named(part).is_some()) => {
            let parts = parts.iter().filter_map(|&part| named(part));
            return parts.for_each(|part| invariant(spec, part, depth + 1, rules));
        }
        ExprKind::Builtin(Builtin::Equal, sides) => match (&spec[sides[0]].kind, &spec[sides[1]].kind) {
            (ExprKind::Var(var), ExprKind::Builtin(Builtin::Set, elements)) if elements.is_empty() => {
                Some(*var).filter(|&var| LEDGERS.contains(&&*spec[var].name))
            }
            _ => None,
        },
        _ => None,
    };
    rules.push(Rule { formula, on_steps: false, ledger });
}

pub fn on_steps(formula: Named) -> Rule {
    Rule { formula, on_steps: true, ledger: None }
}

/// Adds the names of the rules that the step breaks. Without `from`, `to` is an initial state.
pub fn judge(
    rules: &[Rule],
    stepper: &mut Stepper,
    from: Option<&State>,
    to: &State,
    broken: &mut BTreeSet<String>,
) -> Result<(), Error> {
    let mut failure = None;
    for rule in rules.iter().filter(|rule| from.is_some() || !rule.on_steps) {
        let (state, next) = if rule.on_steps { (from, Some(to)) } else { (Some(to), None) };
        match (stepper.holds(rule.formula.expr, state, next), rule.ledger.map(|var| &to[var.0 as usize])) {
            (Ok(true), _) => {}
            (Ok(false), Some(Value::Set(names))) => broken.extend(names.iter().map(name)),
            (Ok(false), _) => drop(broken.insert(rule.formula.name.clone())),
            (Err(error), _) => failure = failure.or(Some(error)),
        }
    }
    // One rule may make sense only where another holds.
    failure.filter(|_| broken.is_empty()).map_or(Ok(()), Err)
}

fn name(value: &Value) -> String {
    match value {
        Value::String { text, .. } => text.to_string(),
        _ => value.to_string(),
    }
}
