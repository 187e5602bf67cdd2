//! Making sets. An operand may be symbolic unless a comment says otherwise.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::make::mask_of;
use super::members::bisect;
use super::{Machine, Res};
use crate::value::{Kind, Object, Value, distinct, order};

impl Machine {
    #[inline(always)]
    pub(crate) fn need_set(&mut self, value: Value) -> Res {
        if value.is_set() { Ok(value) } else { self.error() }
    }

    /// The set of the values on the stack from `base` on, which it takes off.
    pub(crate) fn pop_set(&mut self, base: usize) -> Res {
        let mut draft = self.draft(self.stack.len() - base)?;
        let elements = &mut self.stack[base..];
        let mut doubtful = false;
        elements.sort_unstable_by(|&a, &b| {
            let order = order(a, b);
            doubtful |= order.doubtful;
            order.ordering
        });
        for run in elements.chunk_by(|a, b| a.same(*b)) {
            draft.push(run[0]);
        }
        self.stack.truncate(base);
        self.spend(draft.items().len())?;
        let set = self.seal_set(draft)?;
        if doubtful { self.vet(set) } else { Ok(set) }
    }

    /// The same for values that are already ascending.
    pub(crate) fn pop_sorted_set(&mut self, base: usize) -> Res {
        let set = match mask_of(&self.stack[base..]) {
            Some(mask) => mask,
            None => {
                let mut draft = self.draft_list(self.stack.len() - base)?;
                draft.extend(&self.stack[base..]);
                self.seal_set(draft)?
            }
        };
        self.stack.truncate(base);
        Ok(set)
    }

    /// A set whose elements cannot all be told apart becomes a union of singletons, which supports only membership.
    #[cold]
    fn vet(&mut self, set: Value) -> Res {
        let elements = set.object().map_or(&[][..], Object::items);
        // Where something is symbolic, the order says nothing about which elements may be the same.
        let reach = if set.facts().flags == 0 { 1 } else { elements.len() };
        if elements.iter().enumerate().all(|(at, &a)| elements[at + 1..].iter().take(reach).all(|&b| distinct(a, b))) {
            return Ok(set);
        }
        let parts = elements.iter().map(|&element| self.singleton(element)).collect::<Res<Vec<_>>>()?;
        self.make(Kind::Union, &parts)
    }

    #[inline(always)]
    pub(crate) fn singleton(&mut self, element: Value) -> Res {
        if let Some(mask) = element.as_singleton() {
            return Ok(mask);
        }
        let mut draft = self.draft(1)?;
        draft.push(element);
        self.seal_set(draft)
    }

    #[inline(always)]
    pub(crate) fn range(&mut self, low: Value, high: Value) -> Res {
        let (from, to) = (self.number(low)?, self.number(high)?);
        Value::small_range(from, to).map_or_else(|| self.make(Kind::Range, &[low, high]), Ok)
    }

    /// A symbolic set whose items are all sets.
    pub(crate) fn compound(&mut self, kind: Kind, parts: &[Value]) -> Res {
        if parts.iter().all(|part| part.is_set()) { self.make(kind, parts) } else { self.error() }
    }

    /// `set \cup {element}`
    #[inline(always)]
    pub(crate) fn insert(&mut self, set: Value, element: Value) -> Res {
        match set.bit_for(element) {
            Some(bit) => Ok(set.with_mask((set.bits() | bit) >> 3)),
            None => self.insert_in_list(set, element),
        }
    }

    fn insert_in_list(&mut self, set: Value, element: Value) -> Res {
        if let Some(list) = set.of_kind(Kind::Set) {
            match self.finder.find(list, element).map_or_else(|| bisect(list.items(), element), |at| (Ok(at), false)) {
                (Ok(_), _) => return Ok(set),
                (Err(at), false) => {
                    let (before, after) = list.items().split_at(at);
                    let mut draft = self.draft_list(list.items().len() + 1)?;
                    draft.extend(before);
                    draft.push(element);
                    draft.extend(after);
                    let mut facts = list.facts();
                    facts.add(element);
                    return self.seal_as(draft, Kind::Set, facts, list.hash() + element.hash().term(0));
                }
                (Err(_), true) => {}
            }
        }
        let singleton = self.singleton(element)?;
        self.union(set, singleton)
    }

    /// `set \ {element}`
    #[inline(always)]
    pub(crate) fn remove(&mut self, set: Value, element: Value) -> Res {
        match set.bit_for(element) {
            Some(bit) => Ok(set.with_mask((set.bits() & !bit) >> 3)),
            None => self.remove_from_list(set, element),
        }
    }

    fn remove_from_list(&mut self, set: Value, element: Value) -> Res {
        let list = set.of_kind(Kind::Set).filter(|list| list.facts().flags == 0);
        let Some((list, at)) = list.and_then(|list| Some((list, self.finder.find(list, element)?))) else {
            let singleton = self.singleton(element)?;
            return self.difference(set, singleton);
        };
        let mut draft = self.draft_list(list.items().len() - 1)?;
        draft.extend(&list.items()[..at]);
        draft.extend(&list.items()[at + 1..]);
        let hash = list.hash() - element.hash().term(0);
        mask_of(draft.items()).map_or_else(|| self.seal_as(draft, Kind::Set, list.facts(), hash), Ok)
    }

    #[inline(always)]
    pub(crate) fn union(&mut self, a: Value, b: Value) -> Res {
        match masks(a, b) {
            Some((kind, x, y)) => Ok(kind.with_mask(x | y)),
            None => self.union_of_lists(a, b),
        }
    }

    fn union_of_lists(&mut self, a: Value, b: Value) -> Res {
        let (Some(xs), Some(ys)) = (a.elements(), b.elements()) else { return self.compound(Kind::Union, &[a, b]) };
        if xs.len() == 0 || ys.len() == 0 {
            return Ok(if xs.len() == 0 { b } else { a });
        }
        if (xs.len() + ys.len()) as u64 > ravel_base::limits::LISTED {
            return self.make(Kind::Union, &[a, b]);
        }
        let (count, mut draft) = (xs.len(), self.draft_list(xs.len() + ys.len())?);
        let (mut ys, mut doubtful) = (ys.peekable(), false);
        for x in xs {
            while let Some(&y) = ys.peek() {
                let order = order(y, x);
                doubtful |= order.doubtful;
                match order.ordering {
                    Ordering::Less => draft.push(y),
                    Ordering::Equal => {}
                    Ordering::Greater => break,
                }
                ys.next();
            }
            draft.push(x);
        }
        ys.for_each(|y| draft.push(y));
        if draft.items().len() == count {
            return Ok(a);
        }
        let set = self.seal_set(draft)?;
        if doubtful { self.vet(set) } else { Ok(set) }
    }

    #[inline(always)]
    pub(crate) fn intersection(&mut self, a: Value, b: Value) -> Res {
        match masks(a, b) {
            Some((kind, x, y)) => Ok(kind.with_mask(x & y)),
            None if a.is_symbolic() && b.is_symbolic() => self.compound(Kind::Intersection, &[a, b]),
            None if a.is_symbolic() => self.sift(b, a, true),
            None => self.sift(a, b, true),
        }
    }

    #[inline(always)]
    pub(crate) fn difference(&mut self, a: Value, b: Value) -> Res {
        match masks(a, b) {
            Some((kind, x, y)) => Ok(kind.with_mask(x & !y)),
            None if a.is_symbolic() => self.compound(Kind::Difference, &[a, b]),
            None => self.sift(a, b, false),
        }
    }

    /// The elements of the listed set `a` that are in `b`, or that are not.
    pub(super) fn sift(&mut self, a: Value, b: Value, wanted: bool) -> Res {
        let (elements, base) = (self.need(a.elements())?, self.stack.len());
        self.need_set(b)?;
        self.spend(elements.len())?;
        for element in elements {
            if self.member(element, b)? == wanted {
                self.stack.push(element);
            }
        }
        self.pop_subset(a, base)
    }

    /// Like [`Machine::pop_sorted_set`], for elements that were picked from `set`.
    #[inline]
    pub(crate) fn pop_subset(&mut self, set: Value, base: usize) -> Res {
        if set.of_kind(Kind::Set).is_some_and(|list| list.items().len() == self.stack.len() - base) {
            self.stack.truncate(base);
            return Ok(set);
        }
        self.pop_sorted_set(base)
    }

    /// `UNION sets`
    pub(crate) fn flatten(&mut self, sets: Value) -> Res {
        let sets = self.list(sets)?;
        let (parts, base) = (self.need(sets.elements())?, self.stack.len());
        let total: Option<u64> = parts.map(|part| Some(part.elements()?.len() as u64)).sum();
        if total.is_none_or(|total| total > ravel_base::limits::LISTED) {
            return self.compound(Kind::Union, &parts.collect::<Vec<_>>());
        }
        self.stack.extend(parts.filter_map(Value::elements).flatten());
        self.pop_set(base)
    }
}

/// The bits of two masks that can be combined, and one of them that shows the kind of their elements.
#[inline(always)]
pub(super) fn masks(a: Value, b: Value) -> Option<(Value, u64, u64)> {
    let (x, y) = (a.as_mask()?, b.as_mask()?);
    (a.alike(b) || x == 0 || y == 0).then_some((if x == 0 { b } else { a }, x, y))
}
