//! The Rust types that values are held in.
//!
//! A TLA+ value has at most one form in each of them, so Rust's `==` is TLA+'s `=`. That is why a union never has two
//! parts that could hold the same function.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::StringId;

/// Rust's traits end at tuples of this length.
const LONGEST_TUPLE: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ty {
    /// There is no such value.
    Never,
    /// A class of model values.
    Model(usize),
    Bool,
    Int,
    Str,
    Set(Rc<Ty>),
    Seq(Rc<Ty>),
    Map(Rc<Ty>, Rc<Ty>),
    Tuple(Rc<[Ty]>),
    /// The fields ascend by rank.
    Record(Rc<[(StringId, Ty)]>),
    /// The parts are in the order of their values, as far as there is one.
    Union(Rc<[Ty]>),
}

impl Ty {
    pub fn set(element: Ty) -> Ty {
        Ty::Set(element.into())
    }

    pub fn seq(item: Ty) -> Ty {
        Ty::Seq(item.into())
    }

    pub fn map(key: Ty, value: Ty) -> Ty {
        Ty::Map(key.into(), value.into())
    }

    pub fn tuple(items: Vec<Ty>) -> Ty {
        if items.len() > LONGEST_TUPLE { Ty::seq(Ty::union(items)) } else { Ty::Tuple(items.into()) }
    }

    pub fn join(&self, other: &Ty) -> Ty {
        if self == other { self.clone() } else { Ty::union([self.clone(), other.clone()]) }
    }

    pub fn union(all: impl IntoIterator<Item = Ty>) -> Ty {
        let mut sorted = Sorted::default();
        all.into_iter().for_each(|ty| ty.parts().iter().for_each(|part| sorted.add(part)));
        let mut parts = sorted.parts();
        if parts.len() > 1 { Ty::Union(parts.into()) } else { parts.pop().unwrap_or(Ty::Never) }
    }

    pub fn parts(&self) -> &[Ty] {
        match self {
            Ty::Never => &[],
            Ty::Union(parts) => parts,
            _ => core::slice::from_ref(self),
        }
    }

    pub fn children(&self) -> Vec<&Ty> {
        match self {
            Ty::Set(item) | Ty::Seq(item) => vec![item],
            Ty::Map(key, value) => vec![key, value],
            Ty::Tuple(items) | Ty::Union(items) => items.iter().collect(),
            Ty::Record(fields) => fields.iter().map(|field| &field.1).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the type or any within it passes the test.
    pub fn has(&self, test: &mut dyn FnMut(&Ty) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.has(test))
    }

    pub fn is_copy(&self) -> bool {
        !self.has(&mut |ty| matches!(ty, Ty::Set(_) | Ty::Seq(_) | Ty::Map(..)))
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Ty::Seq(_) | Ty::Map(..) | Ty::Tuple(_) | Ty::Record(_))
    }

    /// The keys and the values of the functions among its values.
    pub fn entries(&self) -> (Ty, Ty) {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for part in self.parts().iter().filter(|part| part.is_function()) {
            let mut children = part.children();
            keys.push(match part {
                Ty::Map(..) => children.remove(0).clone(),
                Ty::Record(_) => Ty::Str,
                _ if children.iter().all(|child| **child == Ty::Never) => Ty::Never,
                _ => Ty::Int,
            });
            values.extend(children.into_iter().cloned());
        }
        (Ty::union(keys), Ty::union(values))
    }

    /// The items of the sequences among its values.
    pub fn items(&self) -> Ty {
        let lists = self.parts().iter().filter(|part| !matches!(part, Ty::Record(_)));
        Ty::union(lists.map(|part| part.entries().1))
    }

    /// The elements of the sets among its values.
    pub fn elements(&self) -> Option<Ty> {
        self.parts().iter().find_map(|part| if let Ty::Set(element) = part { Some(Ty::clone(element)) } else { None })
    }

    /// Whether it can hold every value of `other`.
    pub fn covers(&self, other: &Ty) -> bool {
        other.parts().iter().all(|small| self.parts().iter().any(|big| big.covers_part(small)))
    }

    fn covers_part(&self, small: &Ty) -> bool {
        match (self, small) {
            (Ty::Set(big), Ty::Set(small)) => big.covers(small),
            (Ty::Seq(big), Ty::Seq(_) | Ty::Tuple(_)) => small.children().into_iter().all(|item| big.covers(item)),
            (Ty::Map(key, value), _) if small.is_function() => {
                let (keys, values) = small.entries();
                key.covers(&keys) && value.covers(&values)
            }
            (Ty::Tuple(_), Ty::Tuple(_)) | (Ty::Record(_), Ty::Record(_)) if self.resembles(small) => {
                self.children().into_iter().zip(small.children()).all(|(big, small)| big.covers(small))
            }
            _ => self == small,
        }
    }

    /// Whether the two, which are not unions, may share a value as far as their outermost form tells.
    pub fn resembles(&self, other: &Ty) -> bool {
        match (self, other) {
            (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len(),
            (Ty::Record(a), Ty::Record(b)) => a.iter().map(|field| field.0).eq(b.iter().map(|field| field.0)),
            (Ty::Record(_), Ty::Seq(_) | Ty::Tuple(_)) | (Ty::Seq(_) | Ty::Tuple(_), Ty::Record(_)) => false,
            (Ty::Set(_), Ty::Set(_)) => true,
            _ => self == other || self.is_function() && other.is_function(),
        }
    }
}

/// The parts of several types, by their kind.
#[derive(Default)]
struct Sorted {
    scalars: BTreeSet<Ty>,
    elements: Vec<Ty>,
    items: Vec<Ty>,
    maps: Vec<Ty>,
    tuples: BTreeMap<usize, Vec<Ty>>,
    records: BTreeMap<(usize, Vec<StringId>), Vec<Ty>>,
}

/// The union of each child of types that have one shape.
fn columns(rows: &[Ty]) -> Vec<Ty> {
    let rows: Vec<_> = rows.iter().map(Ty::children).collect();
    (0..rows[0].len()).map(|at| Ty::union(rows.iter().map(|row| row[at].clone()))).collect()
}

impl Sorted {
    fn add(&mut self, part: &Ty) {
        match part {
            Ty::Set(element) => self.elements.push(Ty::clone(element)),
            Ty::Seq(item) => self.items.push(Ty::clone(item)),
            Ty::Map(..) => self.maps.push(part.clone()),
            Ty::Tuple(items) => self.tuples.entry(items.len()).or_default().push(part.clone()),
            Ty::Record(fields) => {
                let names = fields.iter().map(|field| field.0).collect();
                self.records.entry((fields.len(), names)).or_default().push(part.clone());
            }
            _ => drop(self.scalars.insert(part.clone())),
        }
    }

    fn parts(mut self) -> Vec<Ty> {
        let mut parts: Vec<Ty> = self.scalars.into_iter().collect();
        parts.extend((!self.elements.is_empty()).then(|| Ty::set(Ty::union(self.elements))));

        let mut functions: Vec<Ty> = self.tuples.values().map(|rows| Ty::Tuple(columns(rows).into())).collect();
        let listed: BTreeSet<Ty> = functions.iter().flat_map(Ty::children).cloned().collect();
        if !self.items.is_empty() || functions.len() > 1 && listed.len() == 1 {
            functions = vec![Ty::seq(Ty::union(self.items.into_iter().chain(listed)))];
        }
        for ((_, names), rows) in self.records {
            functions.push(Ty::Record(names.into_iter().zip(columns(&rows)).collect()));
        }
        if !self.maps.is_empty() {
            // A map may be empty, and so may a sequence.
            self.maps.extend(functions.extract_if(.., |part| matches!(part, Ty::Seq(_))));
            let keys = Ty::union(self.maps.iter().map(|map| map.entries().0));
            self.maps.extend(functions.extract_if(.., |part| keys.covers(&part.entries().0)));
            let (keys, values): (Vec<_>, Vec<_>) = self.maps.iter().map(Ty::entries).unzip();
            functions.push(Ty::map(Ty::union(keys), Ty::union(values)));
        }
        functions.sort_by_key(|part| part.children().len());
        parts.extend(functions);
        parts
    }
}
