//! The next-state relation as a tree of choices, with an action at each leaf.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, Def, DefId, Expr, ExprId, ExprKind, Model, Spec, VarId};

use super::likeness::children;

/// What lies deeper counts as one action.
const DEPTH: usize = 200;

#[derive(Default)]
pub struct Choices {
    /// The definitions on the way to the leaves. A step of one of them is a step of the spec.
    pub defs: BTreeSet<DefId>,
    pub leaves: Vec<ExprId>,
}

pub fn choices(model: &Model) -> Choices {
    let (spec, mut found) = (&model.spec, Choices::default());
    let mut waiting = Vec::from_iter(model.behavior.iter().map(|behavior| behavior.next.expr));
    while let Some(expr) = waiting.pop() {
        match &spec[expr].kind {
            ExprKind::Builtin(Builtin::Or, items) => waiting.extend(items),
            ExprKind::Exists(_, body) | ExprKind::Let(_, body) => waiting.push(*body),
            ExprKind::Call(def, _) if is_entered(&spec[*def]) => {
                waiting.extend(found.defs.insert(*def).then_some(spec[*def].body));
            }
            _ => found.leaves.push(expr),
        }
    }
    found
}

fn is_entered(def: &Def) -> bool {
    !def.local && !def.recursive
}

/// Every expression that the roots reach, through calls too.
pub fn reach(spec: &Spec, mut waiting: Vec<ExprId>) -> BTreeSet<ExprId> {
    let mut seen = BTreeSet::new();
    while let Some(expr) = waiting.pop() {
        if seen.insert(expr) {
            waiting.extend(children(spec, expr));
            if let ExprKind::Call(def, _) = spec[expr].kind {
                waiting.push(spec[def].body);
            }
        }
    }
    seen
}

/// Adds to a spec. What it adds stands at the place of one expression.
pub struct Builder<'a> {
    pub spec: &'a mut Spec,
    pub place: ExprId,
}

impl Builder<'_> {
    pub fn add(&mut self, kind: ExprKind) -> ExprId {
        let Expr { span, instance, .. } = self.spec[self.place];
        self.spec.exprs.push(Expr { kind, span, instance });
        ExprId(self.spec.exprs.len() as u32 - 1)
    }

    pub fn apply(&mut self, builtin: Builtin, args: impl Into<Box<[ExprId]>>) -> ExprId {
        self.add(ExprKind::Builtin(builtin, args.into()))
    }

    /// `x' # x` for each variable. Values of different kinds can be compared only `as_text`, which is slow.
    pub fn changes(&mut self, as_text: bool) -> Vec<ExprId> {
        let variables = (0..self.spec.variables.len() as u32).map(VarId);
        variables
            .map(|variable| {
                let mut before = self.add(ExprKind::Var(variable));
                if as_text {
                    before = self.apply(Builtin::ToString, [before]);
                }
                let after = self.apply(Builtin::Prime, [before]);
                self.apply(Builtin::NotEqual, [after, before])
            })
            .collect()
    }

    /// A copy of `next` in which every action but the `exempt` has to change a variable. Actions keep their names.
    pub fn moving(&mut self, next: ExprId, changes: &[ExprId], exempt: &[ExprId]) -> ExprId {
        let any = self.apply(Builtin::Or, changes);
        // As a disjunction it would give one successor for each variable that changes.
        let moves = self.apply(Builtin::Not, [any]);
        let moves = self.apply(Builtin::Not, [moves]);
        self.copy(next, moves, exempt, &mut BTreeMap::new(), 0)
    }

    fn copy(
        &mut self,
        expr: ExprId,
        moves: ExprId,
        exempt: &[ExprId],
        copies: &mut BTreeMap<DefId, DefId>,
        depth: usize,
    ) -> ExprId {
        let mut copy = |this: &mut Self, expr| this.copy(expr, moves, exempt, copies, depth + 1);
        let kind = match self.spec[expr].kind.clone() {
            _ if exempt.contains(&expr) => return expr,
            _ if depth > DEPTH => ExprKind::Builtin(Builtin::And, vec![expr, moves].into()),
            ExprKind::Builtin(Builtin::Or, items) => {
                ExprKind::Builtin(Builtin::Or, items.iter().map(|&item| copy(self, item)).collect())
            }
            ExprKind::Exists(bounds, body) => ExprKind::Exists(bounds, copy(self, body)),
            ExprKind::Let(defs, body) => ExprKind::Let(defs, copy(self, body)),
            ExprKind::Call(def, args) if is_entered(&self.spec[def]) => {
                if !copies.contains_key(&def) {
                    let body = self.copy(self.spec[def].body, moves, exempt, copies, depth + 1);
                    self.spec.defs.push(Def { body, ..self.spec[def].clone() });
                    copies.insert(def, DefId(self.spec.defs.len() as u32 - 1));
                }
                ExprKind::Call(copies[&def], args)
            }
            _ => ExprKind::Builtin(Builtin::And, vec![expr, moves].into()),
        };
        Builder { spec: self.spec, place: expr }.add(kind)
    }
}
