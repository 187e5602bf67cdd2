//! Cuts an initial predicate with many ways in two, so that workers can share it.
//!
//! The first half chooses some of the variables, which gives a *seed*. The second reads a seed from the current state,
//! and chooses the rest. Each is an initial predicate of its own.

use alloc::vec::Vec;

use crate::ir::{Act, Ir, NodeId, Op};
use crate::value::Value;

/// What grows from one seed is held in memory at once, and cannot be shared further.
const MOST_WAYS: u64 = 256;

pub(crate) struct Halves<T> {
    pub sow: T,
    pub sprout: T,
    /// The most ways of the second half.
    pub ways: usize,
}

pub(crate) fn halve(ir: &mut Ir, init: NodeId) -> Option<Halves<NodeId>> {
    if let Op::Let(_) = ir[init].op {
        let (declare, halves) = (ir[init].op.clone(), halve(ir, ir[init].args[0])?);
        return Some(Halves {
            sow: ir.add(declare.clone(), &[halves.sow]),
            sprout: ir.add(declare, &[halves.sprout]),
            ..halves
        });
    }
    let (mut first, mut second, mut ways) = (ir.steps(init), Vec::new(), 1u64);
    while let Some(more) = first.last().map(|&step| most_ways(ir, step).saturating_mul(ways))
        && more <= MOST_WAYS
    {
        second.extend(first.pop());
        ways = more;
    }
    if first.is_empty() || second.is_empty() {
        return None;
    }
    let mut chosen = Vec::new();
    for &step in &first {
        match ir[step].op {
            Op::Act(Act::Assign(register) | Act::AssignFrom(register)) => chosen.push(ir.next_variable(register)?),
            Op::Act(Act::Guard) => {}
            _ => return None,
        }
    }
    for variable in 0..ir.variables {
        let (half, value) = match chosen.contains(&variable) {
            true => (&mut second, Op::Var(variable)),
            false => (&mut first, Op::Const(Value::FALSE)),
        };
        let value = ir.add(value, &[]);
        half.push(ir.add(Op::Act(Act::Assign(ir.stride + variable)), &[value]));
    }
    second.reverse();
    let (sow, sprout) = (ir.add(Op::Act(Act::Seq), &first), ir.add(Op::Act(Act::Seq), &second));
    Some(Halves { sow, sprout, ways: ways as usize })
}

/// At least one, and at least the number of times that the action goes on to what follows it.
fn most_ways(ir: &Ir, action: NodeId) -> u64 {
    let (node, of) = (&ir[action], |&part: &NodeId| most_ways(ir, part));
    match node.op {
        Op::Act(Act::Guard | Act::Weigh | Act::Assign(_)) => 1,
        Op::Act(Act::AssignFrom(_)) => ir.constant(node.args[0]).map_or(u64::MAX, |set| set.size().max(1)),
        Op::Act(Act::Seq) => node.args.iter().map(of).fold(1, u64::saturating_mul),
        Op::Act(Act::Branch) => node.args.iter().map(of).fold(0, u64::saturating_add).max(1),
        Op::Act(Act::IfComplete) => node.args.iter().map(of).fold(1, u64::max),
        Op::If | Op::Bind(_) => node.args[1..].iter().map(of).fold(1, u64::max),
        Op::Let(_) => of(&node.args[0]),
        _ => u64::MAX,
    }
}
