//! BTOR2 (Niemetz, Preiner, Wolf and Biere, "Btor2, BtorMC and Boolector 3.0"). Operators mean what they do in SMT-LIB.

mod arithmetic;
mod operator;
mod read;
mod simulate;
mod witness;

use alloc::string::String;
use alloc::vec::Vec;

use num_bigint::{BigInt, BigUint};

pub use self::operator::{Binary, Unary};
pub use self::read::read;
pub use self::simulate::replay;
pub use self::witness::{read_witness, write_witness};
use crate::Sort;
use crate::design::Named;

/// A position in [`Btor2::nodes`].
pub type NodeId = usize;

#[derive(Debug, Default)]
pub struct Btor2 {
    /// Each comes after its operands. A negated operand is a node of its own.
    pub nodes: Vec<Node>,
    /// All nodes in the order for the first step, in which a state also comes after its initial value.
    pub first_order: Vec<NodeId>,
    pub inputs: Vec<NodeId>,
    pub states: Vec<State>,
    pub outputs: Vec<Named<NodeId>>,
    pub bad: Vec<Named<NodeId>>,
    pub constraints: Vec<NodeId>,
    pub justice: Vec<Named<Vec<NodeId>>>,
    pub fairness: Vec<NodeId>,
}

#[derive(Debug)]
pub struct Node {
    pub op: Op,
    pub sort: Sort,
    pub name: Option<String>,
}

#[derive(Debug)]
pub enum Op {
    /// With its position among the inputs.
    Input(usize),
    /// With its position among the states.
    State(usize),
    /// Modulo two to the width.
    Constant(BigInt),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    Ite(NodeId, NodeId, NodeId),
    /// The array and the index.
    Read(NodeId, NodeId),
    /// The array, the index and the value.
    Write(NodeId, NodeId, NodeId),
}

#[derive(Clone, Copy, Debug)]
pub struct State {
    pub node: NodeId,
    /// For an array, either an array or the value of every cell.
    pub init: Option<NodeId>,
    pub next: Option<NodeId>,
}

/// The values that one step of a run chooses. What it leaves out is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub states: Vec<Assignment>,
    pub inputs: Vec<Assignment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// Among the states, or among the inputs.
    pub position: usize,
    pub sort: Sort,
    /// Absent for a bit-vector, and for the value of all cells of an array that are not listed.
    pub index: Option<BigUint>,
    pub value: BigUint,
}

impl Op {
    pub fn operands(&self) -> impl Iterator<Item = NodeId> + use<> {
        let (operands, count) = match *self {
            Op::Input(_) | Op::State(_) | Op::Constant(_) => ([0; 3], 0),
            Op::Unary(_, a) => ([a, 0, 0], 1),
            Op::Binary(_, a, b) | Op::Read(a, b) => ([a, b, 0], 2),
            Op::Ite(a, b, c) | Op::Write(a, b, c) => ([a, b, c], 3),
        };
        operands.into_iter().take(count)
    }
}

impl Btor2 {
    pub fn is_array(&self, node: NodeId) -> bool {
        self.nodes[node].sort.index.is_some()
    }

    pub fn array_bits(&self) -> u64 {
        let bits =
            |node: &Node| Some(2u64.saturating_pow(node.sort.index? as u32).saturating_mul(node.sort.width as u64));
        let variables = self.nodes.iter().filter(|node| matches!(node.op, Op::Input(_) | Op::State(_)));
        variables.filter_map(bits).fold(0, u64::saturating_add)
    }
}
