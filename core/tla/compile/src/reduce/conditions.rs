//! What an action evaluates before it assigns anything. A guard that is false tells what must happen to enable it.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_tla_resolve::Builtin as B;

use super::footprint::{Path, Probe, Walker, bare};
use crate::build::Get;
use crate::facts::Input;
use crate::ir::{Ir, NodeId, Op};
use crate::lower::Lowerer;
use crate::program::{Entry, Program};
use crate::runtime::{Machine, Res};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Condition {
    /// The action goes on if the probe gives this answer.
    Probe(Path, Probe, bool),
    /// The action goes on if the node, in this frame, has this value.
    Formula(NodeId, usize, bool),
    /// Something that cannot be evaluated on its own, such as a guard about a bound name. It may fail.
    Opaque(NodeId),
}

/// What is evaluated, in order, to find that `node` has the value `wanted`, and the value that each part must have.
pub(super) fn conjuncts(ir: &Ir, node: NodeId, wanted: bool) -> Vec<(NodeId, bool)> {
    let (mut parts, mut visited, mut waiting) = (Vec::new(), HashSet::new(), vec![(node, wanted)]);
    while let Some((node, wanted)) = waiting.pop() {
        let node = bare(ir, node);
        match (&ir[node].op, wanted) {
            _ if !visited.insert((node, wanted)) => {}
            (Op::Builtin(B::And), true) | (Op::Builtin(B::Or), false) => {
                waiting.extend(ir[node].args.iter().rev().map(|&part| (part, wanted)));
            }
            (Op::Builtin(B::Not), _) => waiting.push((ir[node].args[0], !wanted)),
            _ => parts.push((node, wanted)),
        }
    }
    parts
}

impl Condition {
    pub fn all(ir: &Ir, node: NodeId, wanted: bool, frame: usize) -> Vec<Condition> {
        let condition = |(node, wanted): (NodeId, bool)| {
            if !ir[node].facts.inputs.iter().all(|input| matches!(input, Input::Var(_) | Input::Lazy(_))) {
                return Condition::Opaque(node);
            }
            match Walker::new(ir).probe(node) {
                Some((path, probe, answer)) => Condition::Probe(path, probe, answer == wanted),
                None => Condition::Formula(node, frame, wanted),
            }
        };
        conjuncts(ir, node, wanted).into_iter().map(condition).collect()
    }

    pub fn check(&self, lowerer: &mut Lowerer) -> Option<Check> {
        match *self {
            Condition::Probe(ref path, probe, answer) => Some(Check::Probe(path.clone(), probe, answer)),
            Condition::Formula(node, frame, wanted) => {
                let lazy = |input: &Input| if let Input::Lazy(lazy) = *input { Some(lazy) } else { None };
                let lazies: Vec<_> = lowerer.ir[node].facts.inputs.iter().filter_map(lazy).collect();
                let node = if lazies.is_empty() { node } else { lowerer.ir.add(Op::Let(lazies.into()), &[node]) };
                Some(Check::Formula(lowerer.build(node, frame), wanted))
            }
            Condition::Opaque(_) => None,
        }
    }
}

/// A condition that can be evaluated.
pub(super) enum Check {
    Probe(Path, Probe, bool),
    Formula(Entry<Get>, bool),
}

impl Check {
    /// Whether an action goes on past it. The state is in the machine's registers as well.
    pub fn passes(&self, program: &Program, m: &mut Machine, state: &[Value]) -> Res<bool> {
        match self {
            Check::Probe(path, probe, answer) => {
                let value = path.keys.iter().try_fold(state[path.variable], |value, &key| m.apply(value, key))?;
                Ok(probe.test(m, value)? == *answer)
            }
            Check::Formula(entry, wanted) => {
                let value = program.value(m, entry)?;
                Ok(m.truth(value)? == *wanted)
            }
        }
    }
}
