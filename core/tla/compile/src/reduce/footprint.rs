//! Which parts of the state a node reads and writes. Whatever is not understood touches the whole variable.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_tla_resolve::Builtin as B;

use crate::ir::{Act, Ir, NodeId, Op, Slot};
use crate::runtime::{Machine, Res};
use crate::value::{Kind, Value};

/// A variable, applied to constant keys: `pc[2]`, or `node[n].clock`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Path {
    pub variable: usize,
    pub keys: Vec<Value>,
}

impl Path {
    fn whole(variable: usize) -> Path {
        Path { variable, keys: Vec::new() }
    }

    fn at(&self, key: Value) -> Path {
        Path { variable: self.variable, keys: [&self.keys[..], &[key]].concat() }
    }

    /// Whether one lies within the other.
    pub fn overlaps(&self, other: &Path) -> bool {
        self.variable == other.variable && self.keys.iter().zip(&other.keys).all(|(a, b)| a.same(*b))
    }

    pub fn is(&self, other: &Path) -> bool {
        self.keys.len() == other.keys.len() && self.overlaps(other)
    }

    /// Whether `other` is a proper part of this.
    pub fn is_above(&self, other: &Path) -> bool {
        self.keys.len() < other.keys.len() && self.overlaps(other)
    }
}

/// A comparison with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Probe {
    Equal(Value),
    In(Value),
}

impl Probe {
    pub fn test(self, m: &mut Machine, value: Value) -> Res<bool> {
        match self {
            Probe::Equal(other) => m.equal(value, other),
            Probe::In(set) => m.member(value, set),
        }
    }
}

/// How much of a value matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Whole,
    /// Whether it is a function, and its keys. EXCEPT changes neither.
    Domain,
    Probe(Probe),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Read {
    pub path: Path,
    pub aspect: Aspect,
}

/// The place may also stay as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Write {
    pub path: Path,
    /// The new value, if it is a constant.
    pub value: Option<Value>,
}

/// What is written counts as read. So two writers of a place conflict, and `@` and `x'[k]` can be taken for the place in
/// the current state: their values depend only on that and on the action's other reads.
#[derive(Default)]
pub(super) struct Footprint {
    pub reads: HashSet<Read>,
    pub writes: HashSet<Write>,
}

impl Footprint {
    pub fn reading(read: Read) -> Footprint {
        Footprint { reads: [read].into_iter().collect(), writes: HashSet::new() }
    }
}

/// The node whose value a node just passes on. A state holds nothing symbolic, so settling a part of it does nothing.
pub(super) fn bare(ir: &Ir, mut node: NodeId) -> NodeId {
    loop {
        node = match ir[node].op {
            Op::Lazy(lazy) => ir.lazies[lazy].value,
            Op::Let(_) | Op::Settle => ir[node].args[0],
            _ => return node,
        };
    }
}

pub(super) struct Walker<'a> {
    ir: &'a Ir,
    footprint: Footprint,
    /// The places that `@` stands for.
    olds: HashMap<Slot, Path>,
    waiting: Vec<NodeId>,
    visited: HashSet<NodeId>,
    assigned: HashSet<(NodeId, Path)>,
}

impl<'a> Walker<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        let (olds, visited, assigned) = Default::default();
        Walker { ir, footprint: Footprint::default(), olds, waiting: Vec::new(), visited, assigned }
    }

    /// Takes an expression or an action into account.
    pub fn read(&mut self, node: NodeId) {
        if self.visited.insert(node) {
            self.waiting.push(node);
        }
    }

    pub fn finish(mut self) -> Footprint {
        while let Some(node) = self.waiting.pop() {
            self.visit(node);
        }
        self.footprint
    }

    fn note(&mut self, path: Path, aspect: Aspect) {
        self.footprint.reads.insert(Read { path, aspect });
    }

    /// A constant that a state can hold.
    fn plain(&self, node: NodeId) -> Option<Value> {
        self.ir.constant(bare(self.ir, node)).filter(|value| value.facts().flags == 0)
    }

    fn place(&self, node: NodeId) -> Option<Path> {
        let node = &self.ir[bare(self.ir, node)];
        match (&node.op, &node.args[..]) {
            (&Op::Var(variable), _) => Some(Path::whole(variable)),
            (&Op::Open(register), _) => self.ir.next_variable(register).map(Path::whole),
            (Op::Slot(slot), _) => self.olds.get(slot).cloned(),
            (Op::Builtin(B::Apply), &[function, key]) => {
                let key = self.plain(key)?;
                Some(self.place(function)?.at(key))
            }
            _ => None,
        }
    }

    /// For a comparison of a place with a constant: the two, and the answer for which the node is true.
    pub fn probe(&self, node: NodeId) -> Option<(Path, Probe, bool)> {
        match (&self.ir[node].op, &self.ir[node].args[..]) {
            (&Op::Builtin(builtin @ (B::Equal | B::NotEqual)), &[a, b]) => {
                let (place, value) = self.plain(b).map(|b| (a, b)).or_else(|| Some((b, self.plain(a)?)))?;
                Some((self.place(place)?, Probe::Equal(value), builtin == B::Equal))
            }
            (Op::Builtin(B::In), &[element, set]) => {
                let set = self.ir.constant(set)?;
                Some((self.place(element)?, Probe::In(set), true))
            }
            _ => None,
        }
    }

    fn visit(&mut self, id: NodeId) {
        if let Some(path) = self.place(id) {
            return self.note(path, Aspect::Whole);
        }
        if let Some((path, probe, _)) = self.probe(id) {
            return self.note(path, Aspect::Probe(probe));
        }
        let (ir, args) = (self.ir, &self.ir[id].args[..]);
        match ir[id].op {
            Op::Builtin(B::Domain | B::Len) if let Some(path) = self.place(args[0]) => {
                return self.note(path, Aspect::Domain);
            }
            Op::Act(Act::Assign(register)) if let Some(variable) = ir.next_variable(register) => {
                return self.assign(Path::whole(variable), args[0]);
            }
            Op::Act(Act::AssignFrom(register)) if let Some(variable) = ir.next_variable(register) => {
                self.write(Path::whole(variable), None);
            }
            Op::Lazy(lazy) => self.read(ir.lazies[lazy].value),
            Op::Call(procedure) | Op::Act(Act::Run(procedure) | Act::Every(procedure)) => {
                ir.procedures[procedure].body.into_iter().for_each(|body| self.read(body));
            }
            _ => {}
        }
        args.iter().for_each(|&arg| self.read(arg));
    }

    fn write(&mut self, path: Path, value: Option<Value>) {
        self.note(path.clone(), Aspect::Whole);
        self.footprint.writes.insert(Write { path, value });
    }

    /// Whether the node is the value at `path`, after any number of EXCEPTs.
    fn updates(&self, node: NodeId, path: &Path) -> bool {
        let node = bare(self.ir, node);
        match self.ir[node].op {
            Op::Except(_) => self.updates(self.ir[node].args[0], path),
            _ => self.place(node).is_some_and(|place| place.is(path)),
        }
    }

    /// The node gives the next value at `path`.
    fn assign(&mut self, path: Path, node: NodeId) {
        let node = bare(self.ir, node);
        if !self.assigned.insert((node, path.clone())) {
            return;
        }
        let args = &self.ir[node].args[..];
        match self.ir[node].op {
            Op::Fail(_) => {}
            Op::If => {
                self.read(args[0]);
                self.assign(path.clone(), args[1]);
                self.assign(path, args[2]);
            }
            Op::Except(old)
                if self.updates(args[0], &path)
                    && let Some(key) = self.plain(args[1]) =>
            {
                self.note(path.clone(), Aspect::Domain);
                self.olds.insert(old, path.at(key));
                self.assign(path.at(key), args[2]);
                self.assign(path, args[0]);
            }
            _ if self.place(node).is_some_and(|place| place.is(&path)) => {
                if !path.keys.is_empty() {
                    // It fails if the place does not exist.
                    self.note(path, Aspect::Domain);
                }
            }
            _ => {
                self.read(node);
                self.write(path, self.plain(node));
            }
        }
    }

    /// For `place \in Type`, the reads of the tests that it is the conjunction of. A set of functions or records is taken
    /// apart as far down as the places that are written.
    pub fn typing(&self, node: NodeId, written: &HashSet<&Path>) -> Option<Vec<Read>> {
        let (path, Probe::In(set), _) = self.probe(node)? else { return None };
        let (mut reads, mut waiting) = (Vec::new(), vec![(path, set)]);
        while let Some((path, set)) = waiting.pop() {
            let shape = set.of_kind(Kind::Functions).or(set.of_kind(Kind::Choices)).map(|set| set.split());
            match shape.filter(|_| written.iter().any(|other| path.is_above(other))) {
                Some((domain, ranges)) if let Some(keys) = keys_of(domain) => {
                    waiting.extend(keys.into_iter().map(|key| path.at(key)).zip(ranges.iter().copied().cycle()));
                }
                _ => reads.push(Read { path, aspect: Aspect::Probe(Probe::In(set)) }),
            }
        }
        Some(reads)
    }
}

fn keys_of(domain: Value) -> Option<Vec<Value>> {
    domain.elements().filter(|_| domain.facts().flags == 0).map(Iterator::collect)
}
