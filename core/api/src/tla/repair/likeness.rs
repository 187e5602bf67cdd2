//! Whether two formulas of two versions of a spec are the same.
//!
//! Equal tokens would not be enough: indentation groups a bulleted list, and a name can come to mean something else
//! through an instance or another module. So this compares resolved trees, through every definition that they call.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::discriminant;

use ravel_tla_resolve::{Bound, Builtin, DefId, DefKind, ExprId, ExprKind, LocalId, Spec, StringId};

#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub old: &'a Spec,
    pub new: &'a Spec,
}

pub fn children(spec: &Spec, expr: ExprId) -> Vec<ExprId> {
    let mut children = Vec::new();
    spec[expr].kind.for_each_child(|child| children.push(child));
    children
}

/// Whether the definition is like `vars == <<x, y>>`.
pub fn lists_variables(spec: &Spec, def: DefId) -> bool {
    let is_variable = |expr: &ExprId| matches!(spec[*expr].kind, ExprKind::Var(_));
    match &spec[spec[def].body].kind {
        ExprKind::Builtin(Builtin::Tuple, items) => items.iter().all(is_variable),
        _ => is_variable(&spec[def].body),
    }
}

impl Versions<'_> {
    /// On a difference, gives the innermost named definition of the old version that has it. Of a pair of definitions
    /// that `may_differ`, only the names count.
    pub fn compare(
        self,
        old: ExprId,
        new: ExprId,
        may_differ: &dyn Fn(DefId, DefId) -> bool,
    ) -> Result<(), Option<DefId>> {
        let (mut waiting, mut seen) = (vec![(old, new, None)], BTreeSet::new());
        while let Some((old, new, owner)) = waiting.pop() {
            if !seen.insert((old, new)) {
                continue;
            }
            let parts = (children(self.old, old), children(self.new, new));
            if parts.0.len() != parts.1.len() || !self.same_node(&self.old[old].kind, &self.new[new].kind) {
                return Err(owner);
            }
            waiting.extend(parts.0.into_iter().zip(parts.1).map(|(old, new)| (old, new, owner)));
            if let (&ExprKind::Call(old, _), &ExprKind::Call(new, _)) = (&self.old[old].kind, &self.new[new].kind)
                && !may_differ(old, new)
            {
                let is_named = !self.old[old].local && self.old[old].kind != DefKind::Hidden;
                let owner = if is_named { Some(old) } else { owner };
                if !self.same_locals(&self.old[old].params, &self.new[new].params) {
                    return Err(owner);
                }
                waiting.push((self.old[old].body, self.new[new].body, owner));
            }
        }
        Ok(())
    }

    pub fn same(self, old: ExprId, new: ExprId) -> bool {
        self.compare(old, new, &|_, _| false).is_ok()
    }

    /// As [`Self::same`], but variables may have been added.
    pub fn same_step(self, old: ExprId, new: ExprId) -> bool {
        self.compare(old, new, &|old, new| lists_variables(self.old, old) && lists_variables(self.new, new)).is_ok()
    }

    /// Everything but the subexpressions and the bodies of definitions.
    fn same_node(self, old: &ExprKind, new: &ExprKind) -> bool {
        use ExprKind::*;
        let same_string = |old: StringId, new: StringId| self.old[old] == self.new[new];
        match (old, new) {
            (Bool(old), Bool(new)) => old == new,
            (Int(old), Int(new)) => old == new,
            (String(old), String(new)) => same_string(*old, *new),
            (ModelValue(old), ModelValue(new)) => self.old[*old] == self.new[*new],
            (Var(old), Var(new)) => self.old[*old].name == self.new[*new].name,
            (Mapped { var: old, .. }, Mapped { var: new, .. }) => self.old[*old].name == self.new[*new].name,
            (Local(old, _), Local(new, _)) => self.same_locals(&[*old], &[*new]),
            (Call(old, _), Call(new, _)) => self.old[*old].name == self.new[*new].name,
            (Builtin(old, _), Builtin(new, _)) => old == new,
            (Lambda(old, _), Lambda(new, _)) => self.same_locals(old, new),
            (Record(old), Record(new)) | (RecordSet(old), RecordSet(new)) => {
                pairwise(old, new, |old, new| same_string(old.0, new.0))
            }
            (Except(_, old), Except(_, new)) => pairwise(old, new, |old, new| old.path.len() == new.path.len()),
            (TemporalQuantifier { forall, locals: old, .. }, TemporalQuantifier { forall: other, locals: new, .. }) => {
                forall == other && self.same_locals(old, new)
            }
            // The last two have no value, so no verdict rests on them.
            (Let(..), Let(..))
            | (If(..), If(..))
            | (Case { .. }, Case { .. })
            | (Number, Number)
            | (Opaque, Opaque) => true,
            _ => {
                let bounds = old.binder().zip(new.binder()).filter(|_| discriminant(old) == discriminant(new));
                bounds.is_some_and(|(old, new)| pairwise(old.0, new.0, |old, new| self.same_bound(old, new)))
            }
        }
    }

    fn same_bound(self, old: &Bound, new: &Bound) -> bool {
        discriminant(&old.pattern) == discriminant(&new.pattern)
            && old.set.is_some() == new.set.is_some()
            && self.same_locals(old.pattern.locals(), new.pattern.locals())
    }

    fn same_locals(self, old: &[LocalId], new: &[LocalId]) -> bool {
        pairwise(old, new, |&old, &new| self.old[old].name == self.new[new].name)
    }
}

pub fn pairwise<T>(old: &[T], new: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new))
}
