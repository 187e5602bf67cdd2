//! Operations on nodes, and a table that remembers the latest results.

use alloc::vec;
use alloc::vec::Vec;

use crate::relation::{IDENTITY, Relation};
use crate::store::{EMPTY, Marks, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Union,
    Meet,
    Minus,
    /// The image of `node` under the relation `with`, inside `other`.
    Step,
    /// All that events lead to inside `other`, from its part `node`.
    Forward,
    /// The same, with events that run backward.
    Backward,
    /// What remains of `node` when members without a successor in it are dropped, again and again. Its part `other` stays.
    Trim,
    /// What satisfies the condition `with`.
    Select,
    /// A part of that, which is empty only if the whole is.
    Find,
    /// Where the sum `with` is at most the number `other`.
    AtMost,
    /// A part of that, likewise.
    FindAtMost,
    /// The largest value of the sum `with`, which is a number and not a node.
    Most,
}

const OPS: [Op; 12] = [
    Op::Union,
    Op::Meet,
    Op::Minus,
    Op::Step,
    Op::Forward,
    Op::Backward,
    Op::Trim,
    Op::Select,
    Op::Find,
    Op::AtMost,
    Op::FindAtMost,
    Op::Most,
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Call {
    code: u32,
    pub node: Node,
    pub other: u32,
}

impl Call {
    #[inline]
    pub fn new(op: Op, with: u32, node: Node, other: u32) -> Call {
        let swap = matches!(op, Op::Union | Op::Meet) && node > other;
        let (node, other) = if swap { (other, node) } else { (node, other) };
        Call { code: with << 4 | op as u32, node, other }
    }

    #[inline]
    pub fn step(relation: Relation, node: Node, within: Node) -> Call {
        if relation == IDENTITY {
            Call::new(Op::Meet, 0, node, within)
        } else {
            Call::new(Op::Step, relation, node, within)
        }
    }

    #[inline]
    pub fn op(self) -> Op {
        OPS[self.code as usize & 15]
    }

    #[inline]
    pub fn with(self) -> u32 {
        self.code >> 4
    }

    fn has_bound(self) -> bool {
        matches!(self.op(), Op::AtMost | Op::FindAtMost)
    }

    pub fn nodes(self) -> [Node; 2] {
        [self.node, if self.has_bound() { EMPTY } else { self.other }]
    }

    pub fn moved(self, marks: &Marks) -> Call {
        let other = if self.has_bound() { self.other } else { marks.moved(self.other) };
        Call { code: self.code, node: marks.moved(self.node), other }
    }
}

/// The newer entry comes first.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Pair([(Call, u32); 2]);

pub(crate) struct Cache {
    pairs: Vec<Pair>,
    entered: usize,
}

impl Cache {
    pub fn new() -> Cache {
        Cache { pairs: vec![Pair::default(); 1 << 10], entered: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.pairs.len() * size_of::<Pair>()
    }

    #[inline]
    fn place(&self, call: Call) -> usize {
        let nodes = (u64::from(call.node) << 32 | u64::from(call.other)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (nodes.rotate_left(29) ^ u64::from(call.code)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        (hash >> (64 - self.pairs.len().trailing_zeros())) as usize
    }

    #[inline]
    pub fn get(&self, call: Call) -> Option<u32> {
        self.pairs[self.place(call)].0.iter().find(|entry| entry.0 == call).map(|entry| entry.1)
    }

    #[inline]
    pub fn put(&mut self, call: Call, result: u32) {
        let place = self.place(call);
        let pair = &mut self.pairs[place].0;
        *pair = [(call, result), pair[0]];
        self.entered += 1;
    }

    pub fn is_crowded(&self) -> bool {
        self.entered > self.pairs.len()
    }

    pub fn double(&mut self) {
        self.refill(self.pairs.len() * 2, Some);
    }

    pub fn keep(&mut self, marks: &Marks) {
        self.refill(self.pairs.len(), |(call, result)| {
            let is_number = call.op() == Op::Most;
            let stays = call.nodes().iter().all(|&node| marks.has(node)) && (is_number || marks.has(result));
            stays.then(|| (call.moved(marks), if is_number { result } else { marks.moved(result) }))
        });
    }

    fn refill(&mut self, size: usize, change: impl Fn((Call, u32)) -> Option<(Call, u32)>) {
        let old = core::mem::replace(&mut self.pairs, vec![Pair::default(); size]);
        self.entered = 0;
        let entries = old.iter().flat_map(|pair| [pair.0[1], pair.0[0]]).filter(|entry| entry.0.node != EMPTY);
        entries.filter_map(change).for_each(|(call, result)| self.put(call, result));
    }
}
