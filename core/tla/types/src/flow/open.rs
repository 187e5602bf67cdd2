//! Constants without a value. Each is a type of its own, unless the spec shows it to be a number, a boolean or a set.

use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, Builtin, DefId, DefKind, ExprKind};

use super::{Flow, Pass};
use crate::lattice::{Keys, Kinds, Open, Set, Ty};

#[derive(Clone, Copy)]
pub enum Learnt {
    Is(Ty),
    IsSet,
}

impl Flow<'_> {
    /// The type of a definition that has no value to compute.
    pub fn open_value(&mut self, id: DefId) -> Option<Ty> {
        let def = &self.spec[id];
        let is_open = match self.spec[def.body].kind {
            ExprKind::Opaque => def.kind == DefKind::Constant,
            ExprKind::Choose(Bound { set: None, .. }, _) => !def.local,
            _ => false,
        };
        (is_open && def.params.is_empty()).then(|| self.open(Open { def: id, is_element: false }))
    }

    fn open(&mut self, open: Open) -> Ty {
        match self.learnt.get(&open) {
            Some(&Learnt::Is(ty)) => ty,
            Some(Learnt::IsSet) => {
                let element = self.open(Open { is_element: true, ..open });
                self.lattice.set(element)
            }
            None => self.lattice.open(open),
        }
    }

    pub fn elements(&mut self, ty: Ty) -> Set {
        let (node, set) = (self.lattice.node(ty), self.lattice.elements(ty));
        if node.opens.is_empty() {
            return set;
        }
        let inner = |open: &Open| if open.is_element { Ty::ANY } else { self.open(Open { is_element: true, ..*open }) };
        let elements: Vec<_> = node.opens.iter().map(inner).chain([set.element]).collect();
        Set { element: self.lattice.join_all(elements), keys: Keys::Other }
    }

    /// A value of `ty` is used as one of `kinds`. That says something of a constant only if `ty` has nothing else.
    pub fn learn(&mut self, ty: Ty, kinds: Kinds) {
        let &[open] = &self.lattice[ty].opens[..] else { return };
        let learnt = match kinds {
            Kinds::INT => Learnt::Is(Ty::INT),
            Kinds::BOOL => Learnt::Is(Ty::BOOL),
            Kinds::STR => Learnt::Is(Ty::STR),
            Kinds::SET if !open.is_element => Learnt::IsSet,
            _ => return,
        };
        if self.pass == Pass::Check && self.lattice.open(open) == ty {
            self.learnt.entry(open).or_insert(learnt);
        }
    }

    /// From `ASSUME N \in Nat` and the like. `other` has the values that the relation allows.
    pub fn learn_from(&mut self, op: Builtin, mut ty: Ty, mut other: Ty) {
        if self.is_assuming {
            if op == Builtin::SubsetEq {
                (ty, other) = (self.elements(ty).element, self.elements(other).element);
            }
            if self.lattice[other].models.is_empty() {
                self.learn(ty, self.lattice.kinds(other));
            }
        }
    }
}
