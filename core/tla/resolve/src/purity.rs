//! Which formulas have a value that depends on nothing but the sources and the states.

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Sources;

use crate::{Builtin, Effect, ExprId, ExprKind, Model, Native, Spec};

/// The initial predicate, the next-state action, the constraints and the safety properties.
pub fn safety_formulas(model: &Model) -> Vec<ExprId> {
    let lists = [
        &model.invariants,
        &model.initial_properties,
        &model.action_properties,
        &model.constraints,
        &model.action_constraints,
    ];
    let behavior = model.behavior.iter().flat_map(|behavior| [&behavior.init, &behavior.next]);
    behavior.chain(lists.into_iter().flatten()).map(|formula| formula.expr).collect()
}

/// The user's expression, within the formulas, that draws at random, asks about the run or acts outside it.
pub fn find_effect(spec: &Spec, sources: &Sources, formulas: &[ExprId]) -> Option<ExprId> {
    let mut waiting: Vec<_> = formulas.iter().map(|&formula| (formula, formula)).collect();
    let mut seen = vec![false; spec.exprs.len()];
    while let Some((expr, own)) = waiting.pop() {
        if core::mem::replace(&mut seen[expr.0 as usize], true) {
            continue;
        }
        let own = if sources[spec[expr].span.file].built_in { own } else { expr };
        match spec[expr].kind {
            ExprKind::Builtin(Builtin::Native(native), _)
                if native.effect() != Effect::None || native == Native::Environment =>
            {
                return Some(own);
            }
            ExprKind::Call(def, _) => waiting.push((spec[def].body, own)),
            _ => {}
        }
        spec[expr].kind.for_each_child(|child| waiting.push((child, own)));
    }
    None
}
