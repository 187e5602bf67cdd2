//! The union of two types. Since types are bounded in size, any chain of unions comes to rest.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem::take;

use super::{Fields, Ints, Lattice, List, Node, Set, Strings, Ty};
use crate::limits;

fn either<T>(a: Option<T>, b: Option<T>, both: impl FnOnce(T, T) -> T) -> Option<T> {
    match (a, b) {
        (Some(a), Some(b)) => Some(both(a, b)),
        (a, b) => a.or(b),
    }
}

/// Merges two ascending lists.
fn merge<T: Clone>(a: &[T], b: &[T], order: impl Fn(&T, &T) -> Ordering, mut both: impl FnMut(&T, &T) -> T) -> Vec<T> {
    let (mut all, mut left, mut right) = (Vec::new(), 0, 0);
    while let (Some(x), Some(y)) = (a.get(left), b.get(right)) {
        let order = order(x, y);
        all.push(match order {
            Ordering::Less => x.clone(),
            Ordering::Equal => both(x, y),
            Ordering::Greater => y.clone(),
        });
        (left, right) = (left + usize::from(order.is_le()), right + usize::from(order.is_ge()));
    }
    all.extend_from_slice(&a[left..]);
    all.extend_from_slice(&b[right..]);
    all
}

fn union<T: Copy + Ord>(a: &[T], b: &[T]) -> Vec<T> {
    merge(a, b, T::cmp, |x, _| *x)
}

pub fn by_names(a: &Fields, b: &Fields) -> Ordering {
    a.iter().map(|field| field.0).cmp(b.iter().map(|field| field.0))
}

impl Lattice {
    pub fn join(&mut self, a: Ty, b: Ty) -> Ty {
        let (a, b) = (a.min(b), a.max(b));
        if a == b || a == Ty::NOTHING {
            return b;
        } else if a == Ty::ANY {
            return a;
        } else if let Some(&known) = self.joins.get(&(a, b)) {
            return known;
        }
        let mut node = self.unite(&self.node(a), &self.node(b));
        self.absorb(&mut node);
        let joined = self.add(node);
        self.bytes += 32;
        self.joins.insert((a, b), joined);
        joined
    }

    /// Joins in pairs, so that a long list of model values is not copied for each of them.
    pub fn join_all(&mut self, mut types: Vec<Ty>) -> Ty {
        while types.len() > 1 {
            let half = types.len().div_ceil(2);
            for at in half..types.len() {
                types[at - half] = self.join(types[at - half], types[at]);
            }
            types.truncate(half);
        }
        types.pop().unwrap_or(Ty::NOTHING)
    }

    fn unite(&mut self, a: &Node, b: &Node) -> Node {
        let strings = |a, b| match (a, b) {
            (Strings::Few(a), Strings::Few(b)) => {
                Some(union(&a, &b)).filter(|few| few.len() <= limits::STRINGS).map_or(Strings::All, Strings::Few)
            }
            _ => Strings::All,
        };
        Node {
            any: false,
            boolean: a.boolean || b.boolean,
            int: either(a.int, b.int, |a, b| if a == b { a } else { Ints::All }),
            strings: either(a.strings.clone(), b.strings.clone(), strings),
            models: union(&a.models, &b.models),
            opens: union(&a.opens, &b.opens),
            set: either(a.set, b.set, |a, b| Set {
                element: self.join(a.element, b.element),
                keys: a.keys.max(b.keys),
            }),
            tuples: merge(
                &a.tuples,
                &b.tuples,
                |a, b| a.len().cmp(&b.len()),
                |a, b| a.iter().zip(b).map(|(&a, &b)| self.join(a, b)).collect(),
            ),
            records: merge(&a.records, &b.records, by_names, |a, b| {
                a.iter().zip(b).map(|(a, b)| (a.0, self.join(a.1, b.1))).collect()
            }),
            list: either(a.list, b.list, |a, b| List {
                item: self.join(a.item, b.item),
                is_table: a.is_table && b.is_table,
            }),
            map: either(a.map, b.map, |a, b| (self.join(a.0, b.0), self.join(a.1, b.1))),
        }
    }

    /// Takes tuples into a sequence, and both them and records into a function that has such keys.
    fn absorb(&mut self, node: &mut Node) {
        if node.records.len() > limits::SHAPES {
            let (key, value) = node.map.unwrap_or((Ty::NOTHING, Ty::NOTHING));
            node.map = Some((self.join(key, Ty::STR), value));
        }
        if let Some(list) = node.list.as_mut().filter(|_| !node.tuples.is_empty()) {
            let item = self.join_all(take(&mut node.tuples).into_iter().flatten().chain([list.item]).collect());
            *list = List { item, is_table: false };
        }
        let Some((key, value)) = node.map else { return };
        let (mut keys, mut values, known) = (Vec::from([key]), Vec::from([value]), self.node(key));
        node.tuples.retain(|items| !items.is_empty());
        if (known.any || known.int.is_some()) && (node.list.is_some() || !node.tuples.is_empty()) {
            keys.push(Ty::INT);
            values.extend(take(&mut node.tuples).into_iter().flatten().chain(node.list.take().map(|list| list.item)));
        }
        if known.any || known.strings.is_some() {
            for fields in take(&mut node.records) {
                keys.push(self.strings(fields.iter().map(|field| field.0).collect()));
                values.extend(fields.iter().map(|field| field.1));
            }
        }
        node.map = Some((self.join_all(keys), self.join_all(values)));
    }
}
