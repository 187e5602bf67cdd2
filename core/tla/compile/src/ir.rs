//! The lowered form of a spec. No names remain, most operators are inlined, and constants are folded.
//!
//! Nodes are shared wherever they are alike. Each slot belongs to one binder, so a node means the same everywhere.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::{Index, Range};

use hashbrown::HashMap;
use ravel_explicit::Changes;
use ravel_tla_resolve::Builtin;

use crate::facts::Facts;
use crate::runtime::Limit;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    pub frame: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Loop {
    All,
    Any,
    Choose,
    Filter,
    Map,
    Function,
    /// `SelectSeq`: it steps through a sequence.
    Select,
    /// The sum or the product of numbers of ways.
    Sum,
    Product,
}

/// The comments give the arguments. An argument that is compared or stored has been through [`Op::Settle`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Const(Value),
    /// A register that has its value.
    Var(usize),
    /// A register that is being assigned, and may have no value yet.
    Open(usize),
    IsUnset(usize),
    Slot(Slot),
    /// A parameter of a procedure, whose argument is evaluated at its first use.
    Param(Slot),
    /// An argument or definition that was inlined, evaluated at its first use.
    Lazy(usize),
    /// Body. Declares lazies. This, `Bind`, `If` and `Fail` are actions too.
    Let(Box<[usize]>),
    /// Value, body.
    Bind(Slot),
    If,
    /// An error, or a limit.
    Fail(Option<Limit>),

    Builtin(Builtin),
    Settle,
    /// Value. Evaluates it at the level of the next state.
    Ahead,
    /// Value. Counts its evaluations, for coverage.
    Count(usize),
    /// A conjunct of an invariant. It was true of the parent, so it is true unless one of these variables has changed.
    IfChanged(Changes),
    /// Formula. True unless that is false, so also where it is an error.
    Unrefuted,
    /// Set, element.
    Insert,
    Remove,
    /// Element, sets.
    InAny,
    /// The values of a function with this listed domain.
    Table(Value),
    /// The set for each key of this listed domain.
    Choices(Value),
    /// A condition for each element of this listed set.
    Pick(Value),
    /// A tuple with `count` components.
    Component {
        at: usize,
        count: usize,
    },
    /// Function, key, new value. The slot holds the old value.
    Except(Slot),
    /// Set, body.
    Loop(Loop, Slot),
    /// Base, set, body. The slots hold the element and the result so far.
    Fold(Slot, Slot),
    /// Numbers of ways, where a boolean counts as one way or none. A product stops at none.
    Sum,
    Product,
    Call(usize),
    /// An action that assigns these registers. True if it has a way.
    Possible(Range<usize>),
    Act(Act),
}

/// The parts of an action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Act {
    /// Actions, one after another.
    Seq,
    Branch,
    Guard,
    /// A test that waits until the end of the way.
    Finally,
    /// A number of ways, by which all that follows is multiplied.
    Weigh,
    /// Set, action.
    Each(Slot),
    /// Set, and an action that assigns nothing.
    All(Slot),
    /// Set. Runs a procedure for one element after another.
    Every(usize),
    /// Value.
    Assign(usize),
    /// Set.
    AssignFrom(usize),
    /// These variables are the same in the next state as in the current one.
    Keep(Box<[usize]>),
    /// An action for when every variable has its value, and one for otherwise.
    IfComplete,
    /// An action that uses these registers for the state between two steps.
    Between(Range<usize>),
    /// Arguments.
    Run(usize),
    /// An action that has a name.
    Label(usize),
}

pub(crate) struct Node {
    pub op: Op,
    pub args: Box<[NodeId]>,
    pub facts: Facts,
}

pub(crate) struct Lazy {
    pub slot: Slot,
    pub value: NodeId,
    /// Whether it may be used more than once. If not, it needs no slot.
    pub shared: bool,
}

pub(crate) struct FrameShape {
    pub parent: Option<usize>,
    pub depth: usize,
    pub size: usize,
}

/// A body with a frame of its own, whose first slots are the parameters.
pub(crate) struct Procedure {
    pub frame: usize,
    /// Absent while it is being lowered.
    pub body: Option<NodeId>,
    pub is_action: bool,
    /// The parameters, of the first 64, that every call uses. Their arguments need not wait.
    pub strict: u64,
    pub routine: usize,
}

#[derive(Default)]
pub(crate) struct Ir {
    pub nodes: Vec<Node>,
    pub lazies: Vec<Lazy>,
    pub frames: Vec<FrameShape>,
    pub procedures: Vec<Procedure>,
    /// The number of variables, and the number of registers in a bank.
    pub variables: usize,
    pub stride: usize,
    known: HashMap<(Op, Box<[NodeId]>), NodeId>,
}

impl Index<NodeId> for Ir {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Ir {
    pub fn new(variables: usize, stride: usize) -> Ir {
        Ir { variables, stride, ..Ir::default() }
    }

    pub fn add(&mut self, op: Op, args: &[NodeId]) -> NodeId {
        let key = (op, Box::<[NodeId]>::from(args));
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = NodeId(self.nodes.len());
        let facts = Facts::of(self, &key.0, args);
        self.nodes.push(Node { op: key.0.clone(), args: key.1.clone(), facts });
        self.known.insert(key, id);
        id
    }

    pub fn constant(&self, id: NodeId) -> Option<Value> {
        match self[id].op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    /// The parts of a sequence. Any other action is its own only step.
    pub fn steps(&self, action: NodeId) -> Vec<NodeId> {
        if self[action].op == Op::Act(Act::Seq) { self[action].args.to_vec() } else { alloc::vec![action] }
    }

    /// Whether it is as cheap to evaluate again as to remember.
    pub fn is_atomic(&self, id: NodeId) -> bool {
        matches!(self[id].op, Op::Const(_) | Op::Var(_) | Op::Open(_) | Op::Slot(_) | Op::Param(_) | Op::Fail(_))
    }

    /// The variable of the next state that a register stands for.
    pub fn next_variable(&self, register: usize) -> Option<usize> {
        register.checked_sub(self.stride).filter(|&variable| variable < self.variables)
    }

    pub fn new_frame(&mut self, parent: Option<usize>) -> usize {
        let depth = parent.map_or(0, |parent| self.frames[parent].depth + 1);
        self.frames.push(FrameShape { parent, depth, size: 0 });
        self.frames.len() - 1
    }

    pub fn new_slot(&mut self, frame: usize) -> Slot {
        self.frames[frame].size += 1;
        Slot { frame, index: self.frames[frame].size - 1 }
    }
}
