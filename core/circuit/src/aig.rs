//! And-inverter graphs. A node comes after its operands, and no two nodes have the same operands.

use alloc::vec::Vec;
use core::ops::Not;

use hashbrown::HashMap;

/// Twice the number of a node, plus one for its negation. Node 0 is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(pub u32);

impl Lit {
    pub const FALSE: Lit = Lit(0);
    pub const TRUE: Lit = Lit(1);

    pub fn of(node: usize) -> Lit {
        Lit(2 * node as u32)
    }

    pub fn node(self) -> usize {
        (self.0 / 2) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Lit {
        Lit(self.0 ^ u32::from(negate))
    }

    /// `values` has that of each node.
    pub fn value(self, values: &[bool]) -> bool {
        values[self.node()] != self.is_negated()
    }

    /// The same literal in a copy of its graph. `images` has the copy of each node.
    pub fn through(self, images: &[Lit]) -> Lit {
        images[self.node()].negated_if(self.is_negated())
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    False,
    /// An input or a latch.
    Leaf,
    And(Lit, Lit),
}

#[derive(Clone, Debug)]
pub struct Aig {
    nodes: Vec<Node>,
    known: HashMap<(Lit, Lit), Lit>,
}

impl Default for Aig {
    fn default() -> Aig {
        Aig { nodes: Vec::from([Node::False]), known: HashMap::default() }
    }
}

impl Aig {
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn leaf(&mut self) -> Lit {
        self.nodes.push(Node::Leaf);
        Lit::of(self.nodes.len() - 1)
    }

    /// The value of each node, given that of each leaf.
    pub fn evaluate(&self, mut leaf: impl FnMut(Lit) -> bool) -> Vec<bool> {
        let mut values = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            values.push(match *node {
                Node::False => false,
                Node::Leaf => leaf(Lit::of(values.len())),
                Node::And(a, b) => a.value(&values) && b.value(&values),
            });
        }
        values
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Lit::FALSE || a == !b {
            return Lit::FALSE;
        } else if a == Lit::TRUE || a == b {
            return b;
        }
        *self.known.entry((a, b)).or_insert_with(|| {
            self.nodes.push(Node::And(a, b));
            Lit::of(self.nodes.len() - 1)
        })
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a, !b, b)
    }

    pub fn mux(&mut self, condition: Lit, yes: Lit, no: Lit) -> Lit {
        if yes == no {
            return yes;
        }
        let (yes, no) = (self.and(condition, yes), self.and(!condition, no));
        self.or(yes, no)
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        lits.into_iter().fold(Lit::TRUE, |all, lit| self.and(all, lit))
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(Not::not))
    }
}
