//! The types that inference works with. Each is a union with at most one part of a sort, and is stored once.
//!
//! They know more than users see: which strings and model values, and which integer if there is just one. That is what
//! tells the shapes of a union apart, and the items of a tuple.

mod access;
mod clash;
mod join;
mod narrow;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Index;

use hashbrown::HashMap;
use ravel_tla_resolve::{DefId, ModelValueId, StringId};

pub use self::clash::{Clash, Kinds};
pub use self::narrow::Test;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ty(u32);

impl Ty {
    pub const NOTHING: Ty = Ty(0);
    pub const ANY: Ty = Ty(1);
    pub const BOOL: Ty = Ty(2);
    pub const INT: Ty = Ty(3);
    pub const STR: Ty = Ty(4);
    /// `<<>>`
    pub const EMPTY: Ty = Ty(5);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ints {
    One(i64),
    All,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Strings {
    Few(Vec<StringId>),
    All,
}

/// A definition that has no value to compute, or an element of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Open {
    pub def: DefId,
    pub is_element: bool,
}

/// What a function on a set is. Two sets together have the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Keys {
    /// `1..n`
    FromOne,
    /// `1..n`, where that is the domain of a sequence.
    Positions,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set {
    pub element: Ty,
    pub keys: Keys,
}

/// The functions on some `1..n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List {
    pub item: Ty,
    /// Whether it has only ever been written as a function, like the `pc` of the processes `1..N`.
    pub is_table: bool,
}

pub type Fields = Vec<(StringId, Ty)>;

/// Every list is ascending and has no repeats: tuples by their length, and records by their fields' names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub any: bool,
    pub boolean: bool,
    pub int: Option<Ints>,
    pub strings: Option<Strings>,
    pub models: Vec<ModelValueId>,
    pub opens: Vec<Open>,
    pub set: Option<Set>,
    pub tuples: Vec<Vec<Ty>>,
    pub records: Vec<Fields>,
    pub list: Option<List>,
    /// The keys and the values of any other function.
    pub map: Option<(Ty, Ty)>,
}

impl Node {
    /// Whether a value of it may be of any kind.
    pub fn is_vague(&self) -> bool {
        self.any || !self.opens.is_empty()
    }

    fn parts(&self) -> impl Iterator<Item = Ty> {
        let (tuples, fields) = (self.tuples.iter().flatten(), self.records.iter().flatten());
        let others = [self.set.map(|set| set.element), self.list.map(|list| list.item)].into_iter().flatten();
        tuples
            .copied()
            .chain(fields.map(|field| field.1))
            .chain(others)
            .chain(self.map.into_iter().flat_map(<[Ty; 2]>::from))
    }

    fn has_string(&self, name: StringId) -> bool {
        self.is_vague()
            || self.strings.as_ref().is_some_and(|it| !matches!(it, Strings::Few(few) if !few.contains(&name)))
    }

    fn has_int(&self, number: i64) -> bool {
        self.is_vague() || self.int.is_some_and(|it| it == Ints::All || it == Ints::One(number))
    }
}

struct Entry {
    node: Arc<Node>,
    depth: u32,
    parts: u32,
    mentions_any: bool,
    is_single: bool,
}

pub struct Lattice {
    entries: Vec<Entry>,
    ids: HashMap<Arc<Node>, Ty>,
    joins: HashMap<(Ty, Ty), Ty>,
    /// The parts that were built, and about how much memory is held.
    pub steps: usize,
    pub bytes: usize,
}

impl Index<Ty> for Lattice {
    type Output = Node;

    fn index(&self, ty: Ty) -> &Node {
        &self.entries[ty.0 as usize].node
    }
}

impl Lattice {
    pub fn new() -> Lattice {
        let mut lattice =
            Lattice { entries: Vec::new(), ids: HashMap::new(), joins: HashMap::new(), steps: 0, bytes: 0 };
        lattice.add(Node::default());
        lattice.add(Node { any: true, ..Node::default() });
        lattice.add(Node { boolean: true, ..Node::default() });
        lattice.add(Node { int: Some(Ints::All), ..Node::default() });
        lattice.add(Node { strings: Some(Strings::All), ..Node::default() });
        lattice.tuple(Vec::new());
        lattice
    }

    /// A handle that lets the lattice grow meanwhile.
    pub fn node(&self, ty: Ty) -> Arc<Node> {
        self.entries[ty.0 as usize].node.clone()
    }

    pub fn mentions_any(&self, ty: Ty) -> bool {
        self.entries[ty.0 as usize].mentions_any
    }

    /// Whether it has just one value.
    pub fn is_single(&self, ty: Ty) -> bool {
        self.entries[ty.0 as usize].is_single
    }

    fn add(&mut self, node: Node) -> Ty {
        let width = 1 + node.parts().count() + node.models.len() / 4 + node.opens.len();
        self.steps += width;
        if let Some(&ty) = self.ids.get(&node) {
            return ty;
        }
        // Model values count a little, since each that is in no named set is written out.
        let (mut depth, mut parts, mut mentions_any) = (1, 1 + node.models.len() as u32 / 64, node.any);
        for part in node.parts().map(|part| &self.entries[part.0 as usize]) {
            (depth, parts) = (depth.max(part.depth + 1), parts.saturating_add(part.parts));
            mentions_any |= part.mentions_any;
        }
        if depth > limits::DEPTH || parts > limits::PARTS {
            return Ty::ANY;
        }
        let (ty, is_single, node) = (Ty(self.entries.len() as u32), narrow::is_single(&node), Arc::new(node));
        self.bytes += 2 * size_of::<Node>() + 16 * width;
        self.ids.insert(node.clone(), ty);
        self.entries.push(Entry { node, depth, parts, mentions_any, is_single });
        ty
    }

    pub fn int(&mut self, number: i64) -> Ty {
        self.add(Node { int: Some(Ints::One(number)), ..Node::default() })
    }

    /// `names` must ascend.
    pub fn strings(&mut self, names: Vec<StringId>) -> Ty {
        match names.len() {
            0 => Ty::NOTHING,
            1..=limits::STRINGS => self.add(Node { strings: Some(Strings::Few(names)), ..Node::default() }),
            _ => Ty::STR,
        }
    }

    /// `models` must ascend.
    pub fn models(&mut self, models: Vec<ModelValueId>) -> Ty {
        self.add(Node { models, ..Node::default() })
    }

    pub fn open(&mut self, open: Open) -> Ty {
        self.add(Node { opens: Vec::from([open]), ..Node::default() })
    }

    pub fn set(&mut self, element: Ty) -> Ty {
        self.keyed_set(element, Keys::Other)
    }

    pub fn keyed_set(&mut self, element: Ty, keys: Keys) -> Ty {
        let keys = if element == Ty::NOTHING { Keys::FromOne } else { keys };
        self.add(Node { set: Some(Set { element, keys }), ..Node::default() })
    }

    pub fn seq(&mut self, item: Ty) -> Ty {
        self.add(Node { list: Some(List { item, is_table: false }), ..Node::default() })
    }

    pub fn tuple(&mut self, items: Vec<Ty>) -> Ty {
        if items.len() > limits::TUPLE {
            let item = self.join_all(items);
            return self.seq(item);
        }
        self.add(Node { tuples: Vec::from([items]), ..Node::default() })
    }

    pub fn record(&mut self, mut fields: Fields) -> Ty {
        fields.sort_unstable();
        self.add(Node { records: Vec::from([fields]), ..Node::default() })
    }

    pub fn function(&mut self, Set { element, keys }: Set, value: Ty) -> Ty {
        let list = Some(List { item: value, is_table: keys == Keys::FromOne });
        match keys {
            _ if element == Ty::NOTHING => Ty::EMPTY,
            Keys::Other => self.add(Node { map: Some((element, value)), ..Node::default() }),
            _ => self.add(Node { list, ..Node::default() }),
        }
    }

    pub fn map(&mut self, key: Ty, value: Ty) -> Ty {
        self.function(Set { element: key, keys: Keys::Other }, value)
    }

    /// The string that is its only value.
    pub fn name(&self, ty: Ty) -> Option<StringId> {
        match &self[ty].strings {
            Some(Strings::Few(few)) if self.is_single(ty) => few.first().copied(),
            _ => None,
        }
    }

    /// The integer that is its only value.
    pub fn number(&self, ty: Ty) -> Option<i64> {
        match self[ty].int {
            Some(Ints::One(number)) if self.is_single(ty) => Some(number),
            _ => None,
        }
    }
}
