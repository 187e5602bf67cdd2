//! A formula as the list of its conjuncts.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, Spec};

#[derive(Clone, Copy, Debug)]
pub struct Conjunct {
    /// It is closed.
    pub expr: ExprId,
    /// The definition whose whole body it is.
    pub name: Option<DefId>,
}

/// Looks through conjunctions, and through definitions without parameters. Each conjunct comes once.
pub fn conjuncts(spec: &Spec, formula: ExprId) -> Vec<Conjunct> {
    let (mut waiting, mut seen, mut found) = (Vec::from([(formula, None)]), BTreeSet::new(), Vec::new());
    while let Some((expr, name)) = waiting.pop() {
        match &spec[expr].kind {
            _ if !seen.insert(expr) => {}
            ExprKind::Builtin(Builtin::And, parts) => {
                waiting.extend(parts.iter().rev().map(|&part| (part, name.filter(|_| parts.len() == 1))))
            }
            ExprKind::Call(def, args) if args.is_empty() && !spec[*def].recursive => {
                waiting.push((spec[*def].body, if spec[*def].kind == DefKind::Hidden { name } else { Some(*def) }))
            }
            _ => found.push(Conjunct { expr, name }),
        }
    }
    found
}
