//! Membership, in listed and symbolic sets.

use core::cmp::Ordering;

use super::sets::masks;
use super::{Machine, Res, Trouble};
use crate::value::{Class, Facts, Hash, Kind, Object, Value, distinct, order};

impl Machine {
    /// `element` has been through [`Machine::settle`].
    #[inline(always)]
    pub(crate) fn member(&mut self, element: Value, set: Value) -> Res<bool> {
        match set.bit_for(element) {
            Some(bit) => Ok(set.bits() & bit != 0),
            None => self.member_slowly(element, set),
        }
    }

    /// The commonest cases come first, in a function that has few registers to save.
    #[inline(never)]
    fn member_slowly(&mut self, element: Value, set: Value) -> Res<bool> {
        match set.of_kind(Kind::Set) {
            Some(list) if self.finder.find(list, element).is_some() => Ok(true),
            Some(list) => self.not_found(list, element),
            None if set == Value::EMPTY => Ok(false),
            None => self.member_of_unlisted(element, set),
        }
    }

    #[inline(never)]
    fn not_found(&mut self, list: Object, element: Value) -> Res<bool> {
        match list.items().last() {
            _ if (list.facts().flags | element.facts().flags) != 0 => self.apart(list.items(), element),
            Some(&last) if !last.alike(element) && !distinct(last, element) => self.absent(list, element),
            _ => Ok(false),
        }
    }

    #[inline(never)]
    fn member_of_unlisted(&mut self, element: Value, set: Value) -> Res<bool> {
        let Some(object) = set.object() else {
            let mut elements = self.need(set.elements())?;
            return match elements.next() {
                Some(first) if !distinct(first, element) => self.incomparable(first, element),
                _ => Ok(false),
            };
        };
        match object.kind() {
            Kind::Nat | Kind::Int | Kind::Range => {
                let Some(number) = element.as_int() else { return self.outsider(element) };
                Ok(match object.items() {
                    [low, high] => (low.as_int()..=high.as_int()).contains(&Some(number)),
                    _ => number >= 0 || object.kind() == Kind::Int,
                })
            }
            // A type invariant asks the same of most parts in one state after another.
            _ if !is_plain(element, object) && object.facts().flags & Facts::FRAMED == 0 => {
                let key = Hash::seed(u64::MAX).chain(object.hash()).chain(element.hash());
                if let Some(known) = self.memos[1].get(key) {
                    return Ok(known == Value::TRUE);
                }
                let member = self.member_by_structure(element, object)?;
                self.memos[1].put(key, Value::bool(member));
                Ok(member)
            }
            _ => self.member_by_structure(element, object),
        }
    }

    /// The answer for a value that is not in a list, and that cannot be compared with its last element.
    #[cold]
    fn absent(&mut self, list: Object, element: Value) -> Res<bool> {
        let (Ok(at) | Err(at), _) = bisect(list.items(), element);
        self.apart(&list.items()[at.saturating_sub(1)..list.items().len().min(at + 1)], element)
    }

    /// False if `element` is distinct from all these others.
    fn apart(&mut self, others: &[Value], element: Value) -> Res<bool> {
        let unclear = others.iter().find(|&&held| !distinct(held, element));
        unclear.map_or(Ok(false), |&held| self.incomparable(held, element))
    }

    /// The answer for an element of the wrong kind.
    #[cold]
    fn outsider(&mut self, element: Value) -> Res<bool> {
        match element.class() {
            Class::Model => Ok(false),
            Class::Rule => self.too_large(),
            _ => self.error(),
        }
    }

    fn all_members(&mut self, elements: impl ExactSizeIterator<Item = Value>, set: Value) -> Res<bool> {
        self.spend(elements.len())?;
        for element in elements {
            if !self.member(element, set)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn member_by_structure(&mut self, element: Value, set: Object) -> Res<bool> {
        let (first, rest) = set.split();
        match (set.kind(), element.as_function()) {
            (Kind::Any, _) => Ok(true),
            (Kind::Strings, _) if element.class() == Class::String => Ok(true),
            (Kind::Subsets, _) if element.is_set() => self.subset(element, first),
            (Kind::Sequences, Some(f)) => {
                Ok(f.kind() == Kind::Sequence && self.all_members(f.values().iter().copied(), first)?)
            }
            (Kind::Functions, Some(f)) => {
                Ok(self.has_domain(f, first)? && self.all_members(f.values().iter().copied(), rest[0])?)
            }
            (Kind::Choices, Some(f)) => {
                if !self.has_domain(f, first)? {
                    return Ok(false);
                }
                for (&value, &set) in f.values().iter().zip(rest) {
                    if !self.member(value, set)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Kind::Strings | Kind::Subsets | Kind::Sequences | Kind::Functions | Kind::Choices, _) => {
                self.outsider(element)
            }
            (Kind::Union, _) => self.member_of_any(element, set.items()),
            (Kind::Intersection, _) => Ok(self.member(element, first)? && self.member(element, rest[0])?),
            (Kind::Difference, _) => Ok(self.member(element, first)? && !self.member(element, rest[0])?),
            (Kind::Filter, _) => {
                if !self.member(element, first)? {
                    return Ok(false);
                }
                let fits = self.run_closure(set, element)?;
                self.truth(fits)
            }
            _ => self.error(),
        }
    }

    pub(crate) fn member_of_any(&mut self, element: Value, parts: &[Value]) -> Res<bool> {
        let (base, mut trouble) = (self.stack.len(), None);
        for &part in parts {
            match self.member(element, part) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(fault) if matches!(self.trouble, Trouble::Stopped(_)) => return Err(fault),
                Err(_) => {
                    self.stack.truncate(base);
                    trouble.get_or_insert(self.trouble);
                }
            }
        }
        trouble.map_or(Ok(false), |trouble| self.fail(trouble))
    }

    fn has_domain(&mut self, function: Object, domain: Value) -> Res<bool> {
        if !function.values().is_empty() && function.split().0.same(domain) && domain != Value::EMPTY {
            return Ok(true);
        }
        let domain = self.settle(domain)?;
        match domain.elements() {
            Some(keys) => {
                Ok(keys.len() == function.values().len() && keys.zip(function.keys()).all(|(a, b)| a.same(b)))
            }
            None if domain.is_infinite() => Ok(false),
            None => self.too_large(),
        }
    }

    #[inline(always)]
    pub(crate) fn subset(&mut self, a: Value, b: Value) -> Res<bool> {
        match masks(a, b) {
            Some((_, x, y)) => Ok(x & !y == 0),
            None => self.subset_slowly(a, b),
        }
    }

    fn subset_slowly(&mut self, a: Value, b: Value) -> Res<bool> {
        self.need_set(b)?;
        match a.elements() {
            Some(elements) => self.all_members(elements, b),
            None => self.each(a, |m, element| m.member(element, b)),
        }
    }
}

/// Whether looking at the element costs less than looking up the answer.
#[inline(always)]
fn is_plain(element: Value, set: Object) -> bool {
    let has_masks = || set.kind() == Kind::Functions && set.items()[1].is_inline();
    element.object().is_none_or(|element| element.items().len() <= 16 && has_masks())
}

/// Finds `value` in an ascending list, or the place for it. The flag says whether a comparison was doubtful.
pub(super) fn bisect(list: &[Value], value: Value) -> (Result<usize, usize>, bool) {
    let (mut low, mut high, mut doubtful) = (0, list.len(), false);
    while low < high {
        let middle = (low + high) / 2;
        let order = order(list[middle], value);
        doubtful |= order.doubtful;
        match order.ordering {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return (Ok(middle), false),
            Ordering::Greater => high = middle,
        }
    }
    (Err(low), doubtful)
}
