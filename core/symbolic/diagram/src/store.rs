//! The nodes, each stored once.
//!
//! No path skips a level, and no edge leads to the empty set. A node is the position of its header in one array, where
//! its edges follow in ascending order of values. Children come before their parents.

use alloc::vec;
use alloc::vec::Vec;

pub(crate) type Node = u32;

pub(crate) const EMPTY: Node = 0;
/// The one node of level 0.
pub(crate) const END: Node = 1;
/// Stands for all vectors, where an operation may be confined to a set.
pub(crate) const ANYWHERE: Node = 2;
const RESERVED: usize = 3;

/// A header has the same form, with the level as `value` and the number of edges as `child`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edge {
    pub value: u32,
    pub child: Node,
}

pub(crate) struct Store {
    words: Vec<Edge>,
    /// Hashes and nodes, by open addressing.
    table: Vec<(u32, Node)>,
    nodes: usize,
}

fn hash(level: u32, edges: &[Edge]) -> u32 {
    let mix = |hash: u64, edge: &Edge| {
        (hash.rotate_left(23) ^ (u64::from(edge.value) << 32 | u64::from(edge.child)))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (edges.iter().fold(u64::from(level) << 20, mix) >> 32) as u32
}

impl Store {
    pub fn new() -> Store {
        Store { words: vec![Edge::default(); RESERVED], table: vec![(0, EMPTY); 256], nodes: 0 }
    }

    /// The number of headers and edges.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn bytes(&self) -> usize {
        (self.words.capacity() + self.table.len()) * 8
    }

    #[inline]
    pub fn level(&self, node: Node) -> u32 {
        self.words[node as usize].value
    }

    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        let start = node as usize + 1;
        &self.words[start..start + self.words[node as usize].child as usize]
    }

    #[inline]
    pub fn child(&self, node: Node, value: u32) -> Node {
        if node == ANYWHERE {
            return ANYWHERE;
        }
        let edges = self.edges(node);
        match edges.get(value.wrapping_sub(edges[0].value) as usize) {
            Some(edge) if edge.value == value => edge.child,
            _ => edges.binary_search_by_key(&value, |edge| edge.value).map_or(EMPTY, |at| edges[at].child),
        }
    }

    pub fn node(&mut self, level: u32, edges: &[Edge]) -> Node {
        if edges.is_empty() {
            return EMPTY;
        }
        let (hash, mask) = (hash(level, edges), self.table.len() - 1);
        let mut at = hash as usize & mask;
        while self.table[at].1 != EMPTY {
            let (other, node) = self.table[at];
            if other == hash && self.level(node) == level && self.edges(node) == edges {
                return node;
            }
            at = (at + 1) & mask;
        }
        let node = self.words.len() as Node;
        if self.words.capacity() - self.words.len() <= edges.len() {
            self.words.reserve_exact(self.words.len() / 2 + edges.len() + 1024);
        }
        self.words.push(Edge { value: level, child: edges.len() as u32 });
        self.words.extend_from_slice(edges);
        self.table[at] = (hash, node);
        self.nodes += 1;
        if self.nodes * 8 > self.table.len() * 5 {
            let old = core::mem::replace(&mut self.table, vec![(0, EMPTY); (mask + 1) * 2]);
            old.into_iter().filter(|entry| entry.1 != EMPTY).for_each(|(hash, node)| self.enter(hash, node));
        }
        node
    }

    fn enter(&mut self, hash: u32, node: Node) {
        let mask = self.table.len() - 1;
        let mut at = hash as usize & mask;
        while self.table[at].1 != EMPTY {
            at = (at + 1) & mask;
        }
        self.table[at] = (hash, node);
    }

    /// Finds all that the roots lead to.
    pub fn mark(&self, mut roots: Vec<Node>) -> Marks {
        let mut marks = Marks { bits: vec![0; self.words.len().div_ceil(64)], before: Vec::new() };
        marks.bits[0] = (1 << RESERVED) - 1;
        while let Some(node) = roots.pop() {
            if !marks.has(node) {
                let edges = self.edges(node);
                (node as usize..=node as usize + edges.len()).for_each(|at| marks.bits[at / 64] |= 1 << (at % 64));
                roots.extend(edges.iter().map(|edge| edge.child).filter(|&child| !marks.has(child)));
            }
        }
        let mut count = 0;
        for bits in &marks.bits {
            marks.before.push(count);
            count += bits.count_ones();
        }
        marks
    }

    /// Drops the other nodes, and closes the gaps.
    pub fn keep(&mut self, marks: &Marks) {
        self.table.fill((0, EMPTY));
        self.nodes = 0;
        let (mut from, mut to) = (RESERVED, RESERVED);
        while let Some(&header) = self.words.get(from) {
            let size = header.child as usize + 1;
            if marks.has(from as Node) {
                self.words.copy_within(from..from + size, to);
                let edges = &mut self.words[to + 1..to + size];
                edges.iter_mut().for_each(|edge| edge.child = marks.moved(edge.child));
                let hash = hash(header.value, edges);
                self.enter(hash, to as Node);
                self.nodes += 1;
                to += size;
            }
            from += size;
        }
        self.words.truncate(to);
    }
}

/// A bit for each word that stays.
pub(crate) struct Marks {
    bits: Vec<u64>,
    before: Vec<u32>,
}

impl Marks {
    pub fn has(&self, node: Node) -> bool {
        self.bits[node as usize / 64] >> (node % 64) & 1 == 1
    }

    pub fn moved(&self, node: Node) -> Node {
        let at = node as usize / 64;
        self.before[at] + (self.bits[at] & ((1 << (node % 64)) - 1)).count_ones()
    }
}
