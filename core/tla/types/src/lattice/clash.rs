//! Which values cannot be compared. It follows `docs/semantics.md`, by which a model value differs from all others.

use alloc::vec::Vec;
use core::ops::{BitAnd, BitOr, Not};

use super::join::by_names;
use super::{Lattice, Node, Ty};

/// Some of the kinds of value, other than model values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const BOOL: Kinds = Kinds(1);
    pub const INT: Kinds = Kinds(2);
    pub const STR: Kinds = Kinds(4);
    pub const SET: Kinds = Kinds(8);
    /// The functions that may be sequences.
    pub const SEQ: Kinds = Kinds(16);
    pub const FUNCTION: Kinds = Kinds(16 | 32);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// With all functions as one kind.
    fn coarse(self) -> Kinds {
        if (self & Kinds::FUNCTION).is_empty() { self } else { self | Kinds::FUNCTION }
    }

    pub fn is_mixed(self) -> bool {
        (self.coarse().0 & 31).count_ones() > 1
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;

    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl Not for Kinds {
    type Output = Kinds;

    fn not(self) -> Kinds {
        Kinds(!self.0)
    }
}

/// A place inside two types where the first has a kind of value that the second lacks.
#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub ours: Ty,
    pub theirs: Ty,
    /// Whether they have no kind in common there.
    pub is_total: bool,
    /// Whether the place is the types themselves.
    pub is_outermost: bool,
}

impl Lattice {
    /// Empty if nothing is known.
    pub fn kinds(&self, ty: Ty) -> Kinds {
        let node = &self[ty];
        let is_indexed = node.map.is_some_and(|(key, _)| self[key].is_vague() || self[key].int.is_some());
        let has = [
            node.boolean,
            node.int.is_some(),
            node.strings.is_some(),
            node.set.is_some(),
            is_indexed || node.list.is_some() || !node.tuples.is_empty(),
            node.map.is_some() && !is_indexed || !node.records.is_empty(),
        ];
        Kinds(if node.is_vague() { 0 } else { has.iter().rev().fold(0, |bits, &has| bits << 1 | u8::from(has)) })
    }

    /// The elements of a set inside `ty` that are of several kinds.
    pub fn mixed_set(&self, ty: Ty) -> Option<Ty> {
        let own = self[ty].set.map(|set| set.element).filter(|&element| self.kinds(element).is_mixed());
        own.or_else(|| self[ty].parts().find_map(|part| self.mixed_set(part)))
    }

    /// The worst clash, if there is any.
    pub fn clash(&mut self, ours: Ty, theirs: Ty) -> Option<Clash> {
        self.steps += 1;
        let (own, other) = (self.kinds(ours).coarse(), self.kinds(theirs).coarse());
        if ours == theirs || own.is_empty() || other.is_empty() {
            return None;
        } else if !(own & !other).is_empty() {
            return Some(Clash { ours, theirs, is_total: (own & other).is_empty(), is_outermost: true });
        }
        let (a, b) = (self.node(ours), self.node(theirs));
        let mut pairs = Vec::from_iter(a.set.zip(b.set).map(|(a, b)| (a.element, b.element)));
        self.function_pairs((ours, &a), (theirs, &b), &mut pairs);
        let found = pairs.into_iter().filter_map(|(ours, theirs)| self.clash(ours, theirs));
        found.min_by_key(|clash| !clash.is_total).map(|clash| Clash { is_outermost: false, ..clash })
    }

    /// The parts that meet when functions of the two types are compared.
    fn function_pairs(&mut self, (ours, a): (Ty, &Node), (theirs, b): (Ty, &Node), pairs: &mut Vec<(Ty, Ty)>) {
        let is_general = |node: &Node| node.list.is_some() || node.map.is_some();
        if is_general(a) || is_general(b) {
            let keys = (self.domain(ours).element, self.domain(theirs).element);
            // Functions with different domains are distinct, whatever their values.
            if self.meet(keys.0, keys.1) != Ty::NOTHING {
                pairs.push((self.apply(ours, keys.1), self.apply(theirs, keys.0)));
            }
            pairs.extend((a.records.is_empty() && b.records.is_empty()).then_some(keys));
            return;
        }
        let mut rows: Vec<Vec<(Ty, Ty)>> = Vec::new();
        for own in &a.tuples {
            let other = b.tuples.iter().find(|other| other.len() == own.len());
            rows.extend(other.map(|other| own.iter().copied().zip(other.iter().copied()).collect()));
        }
        for own in &a.records {
            let other = b.records.iter().find(|other| by_names(own, other).is_eq());
            rows.extend(other.map(|other| own.iter().zip(other).map(|(own, other)| (own.1, other.1)).collect()));
        }
        for row in rows {
            // One entry that surely differs, such as a tag, settles the comparison.
            let mut differs = |&(own, other): &(Ty, Ty)| {
                let (ours, theirs) = (self.kinds(own), self.kinds(other));
                (ours == theirs || ours.is_empty() || theirs.is_empty()) && self.meet(own, other) == Ty::NOTHING
            };
            if !row.iter().any(&mut differs) {
                pairs.extend(row);
            }
        }
    }
}
