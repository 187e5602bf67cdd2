//! What is left of a type once a test has come out true or false.

use alloc::vec::Vec;

use ravel_tla_resolve::StringId;

use super::join::by_names;
use super::{Ints, Keys, Lattice, Node, Set, Strings, Ty};

/// Something that is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Is(Ty),
    /// It differs from some value of the type.
    IsNot(Ty),
    /// Whether its domain has the string.
    HasField(StringId, bool),
    /// Whether this is its length.
    HasLength(i64, bool),
}

const NO_ELEMENTS: Set = Set { element: Ty::NOTHING, keys: Keys::FromOne };

pub fn is_single(node: &Node) -> bool {
    let many = |is_many: bool| if is_many { 2 } else { 1 };
    let counts = [
        2 * usize::from(node.any || node.boolean || node.list.is_some() || node.map.is_some()),
        node.int.map_or(0, |int| many(int == Ints::All)),
        node.strings.as_ref().map_or(0, |strings| if let Strings::Few(few) = strings { few.len() } else { 2 }),
        node.models.len(),
        node.opens.iter().map(|open| many(open.is_element)).sum(),
        node.set.map_or(0, |set| many(set != NO_ELEMENTS)),
        node.tuples.iter().map(|items| many(!items.is_empty())).sum(),
        2 * node.records.len(),
    ];
    counts.iter().sum::<usize>() == 1
}

fn keep_strings(node: &mut Node, keep: impl Fn(StringId) -> bool) {
    if let Some(Strings::Few(few)) = &mut node.strings {
        few.retain(|&name| keep(name));
        if few.is_empty() {
            node.strings = None;
        }
    }
}

impl Lattice {
    pub fn narrow(&mut self, ty: Ty, test: Test) -> Ty {
        let mut node = match test {
            Test::Is(other) => return self.meet(ty, other),
            Test::IsNot(other) => return self.without(ty, other),
            _ if self[ty].is_vague() => return ty,
            _ => self[ty].clone(),
        };
        if let Test::HasField(name, has) = test {
            node.records.retain(|fields| fields.iter().any(|field| field.0 == name) == has);
            node.tuples.retain(|_| !has);
        } else if let Test::HasLength(length, has) = test {
            node.tuples.retain(|items| (items.len() as i64 == length) == has);
            if has && length == 0 && (node.list.take().is_some() | node.map.take().is_some()) {
                node.tuples = Vec::from([Vec::new()]);
            }
        }
        self.add(node)
    }

    /// Keeps the records and tuples whose entry at `key`, a single value, may pass the test.
    pub fn narrow_at(&mut self, ty: Ty, key: Ty, test: Test) -> Ty {
        let (name, number, mut node) = (self.name(key), self.number(key), self[ty].clone());
        let mut passes = |entry: Option<&mut Ty>| {
            entry.is_some_and(|entry| {
                *entry = self.narrow(*entry, test);
                *entry != Ty::NOTHING
            })
        };
        let index = number.and_then(|number| usize::try_from(number).ok()?.checked_sub(1));
        node.records.retain_mut(|fields| passes(fields.iter_mut().find(|it| Some(it.0) == name).map(|it| &mut it.1)));
        node.tuples.retain_mut(|items| passes(index.and_then(|index| items.get_mut(index))));
        node.models.clear();
        self.add(node)
    }

    /// The part of `ty` that may equal a value of `other`. It does not look inside sets and functions.
    pub fn meet(&mut self, ty: Ty, other: Ty) -> Ty {
        if ty == Ty::ANY {
            return other;
        }
        let theirs = self.node(other);
        if ty == other || theirs.is_vague() {
            return ty;
        }
        let mut node = self[ty].clone();
        node.boolean &= theirs.boolean;
        node.int =
            node.int.filter(|&int| if let Ints::One(one) = int { theirs.has_int(one) } else { theirs.int.is_some() });
        node.strings.take_if(|_| theirs.strings.is_none());
        keep_strings(&mut node, |name| theirs.has_string(name));
        node.models.retain(|value| theirs.models.binary_search(value).is_ok());
        node.set = node.set.zip(theirs.set).map(|(ours, theirs)| if theirs == NO_ELEMENTS { theirs } else { ours });
        if theirs.map.is_none() {
            node.records.retain(|ours| theirs.records.iter().any(|fields| by_names(ours, fields).is_eq()));
            if theirs.list.is_none() {
                node.tuples.retain(|ours| theirs.tuples.iter().any(|items| items.len() == ours.len()));
                if theirs.records.is_empty() && theirs.tuples.iter().all(Vec::is_empty) {
                    let had_empty = node.list.take().is_some() | node.map.take().is_some();
                    node.tuples = if had_empty { theirs.tuples.clone() } else { node.tuples };
                }
            }
        }
        self.add(node)
    }

    /// `ty` less the one value of `other`, if that has just one.
    fn without(&mut self, ty: Ty, other: Ty) -> Ty {
        if other == Ty::NOTHING {
            return other;
        } else if !self.is_single(other) {
            return ty;
        }
        let (name, theirs, mut node) = (self.name(other), self.node(other), self[ty].clone());
        node.int.take_if(|int| Some(*int) == theirs.int);
        keep_strings(&mut node, |own| Some(own) != name);
        node.models.retain(|value| !theirs.models.contains(value));
        node.opens.retain(|open| !theirs.opens.contains(open));
        node.set.take_if(|set| Some(*set) == theirs.set);
        node.tuples.retain(|items| !theirs.tuples.contains(items));
        self.add(node)
    }
}
