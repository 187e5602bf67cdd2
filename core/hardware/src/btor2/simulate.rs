//! Replays a run on a BTOR2 design, node by node, on integers and sparse arrays.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use num_bigint::BigUint;
use ravel_base::Meter;

use super::arithmetic::{binary, unary, wrap};
use super::{Assignment, Binary, Btor2, Frame, NodeId, Op};
use crate::trace::{Memory, Recorder};
use crate::{Array, Property, PropertyKind, Replay, ReplayError, Role, Value};

pub fn replay(
    design: &Btor2,
    run: &[Frame],
    property: &Property,
    meter: &Arc<Meter>,
    mut recorder: Option<&mut Recorder>,
) -> Result<Replay, ReplayError> {
    let mut shown = Vec::new();
    if let Some(recorder) = &mut recorder {
        for (name, role, node) in signals(design) {
            recorder.declare(name, role, design.nodes[node].sort)?;
            shown.push(node);
        }
    }
    let recurring: Vec<NodeId> = match property.kind {
        PropertyKind::Bad => Vec::new(),
        PropertyKind::Justice => [&design.justice[property.index].item[..], &design.fairness].concat(),
    };
    let mut last_true = vec![None; recurring.len()];
    let (mut history, mut memory) = (Vec::new(), Memory::new(meter));
    // The value that the step before gave to each state that has a `next`.
    let mut state: Vec<Option<Value>> = vec![None; design.states.len()];
    for (number, frame) in run.iter().enumerate() {
        let step = Step::new(design, number, frame, &state, meter)?;
        if let Some(constraint) = design.constraints.iter().position(|&node| !step.is_true(node)) {
            return Err(ReplayError::constraint(constraint, number));
        }
        if let Some(recorder) = &mut recorder {
            for (signal, &node) in shown.iter().enumerate() {
                recorder.record(signal, number, step.value(node))?;
            }
        }
        if property.kind == PropertyKind::Justice {
            let now_true = recurring.iter().zip(&mut last_true).filter(|(node, _)| step.is_true(**node));
            now_true.for_each(|(_, last)| *last = Some(number));
            let values: Vec<Value> = design.states.iter().map(|state| step.value(state.node)).collect();
            memory.add(values.iter().map(Value::bytes).sum())?;
            history.push(values);
        } else if step.is_true(design.bad[property.index].item) {
            return Ok(Replay { steps: number + 1, loop_start: None });
        }
        state = design.states.iter().map(|state| Some(step.value(state.next?))).collect();
    }
    if property.kind == PropertyKind::Bad {
        return Err(ReplayError::never_bad(&property.label()));
    }
    // A state without `next` may take whatever value closes the loop.
    let closes = |old: &Vec<Value>| {
        design.states.iter().zip(old).zip(&state).all(|((state, old), new)| match (old, new) {
            (Value::Array(old), Some(Value::Array(new))) => same_cells(old, new, design.nodes[state.node].sort.index),
            _ => new.as_ref().is_none_or(|new| new == old),
        })
    };
    Replay::lasso(history.len(), history.iter().position(closes), &last_true)
}

/// The values of all nodes in one step.
struct Step<'a> {
    design: &'a Btor2,
    /// Nothing for a `write` or an `ite` of arrays, which is followed back to a state or an input when it is read.
    values: Vec<Option<Value>>,
}

impl<'a> Step<'a> {
    fn new(
        design: &'a Btor2,
        number: usize,
        frame: &Frame,
        state: &[Option<Value>],
        meter: &Arc<Meter>,
    ) -> Result<Step<'a>, ReplayError> {
        let mut step = Step { design, values: vec![None; design.nodes.len()] };
        let mut memory = Memory::new(meter);
        for assignment in &frame.inputs {
            step.assign(design.inputs.get(assignment.position).copied(), assignment)?;
        }
        for assignment in &frame.states {
            step.assign(design.states.get(assignment.position).map(|state| state.node), assignment)?;
        }
        for (count, &node) in design.first_order.iter().enumerate() {
            let sort = design.nodes[node].sort;
            if count % 1024 == 0 || sort.width > 1024 || sort.index.is_some() {
                meter.poll()?;
            }
            let determined = match design.nodes[node].op {
                Op::State(position) if number > 0 => state[position].clone(),
                Op::State(position) => design.states[position].init.map(|init| match step.value(init) {
                    Value::Bits(rest) if sort.index.is_some() => Value::Array(Array { rest, ..Array::default() }),
                    value => value,
                }),
                Op::Input(_) => None,
                _ if sort.index.is_some() => continue,
                _ => Some(Value::Bits(step.evaluate(node))),
            };
            let value = determined.or(step.values[node].take()).unwrap_or_else(|| step.zero(node));
            memory.add(value.bytes())?;
            step.values[node] = Some(value);
        }
        // A witness may also list states that are not free. Those must be right.
        for Assignment { position, index, value, .. } in &frame.states {
            let is_right = match (&step.values[design.states[*position].node], index) {
                (Some(Value::Bits(bits)), _) => bits == value,
                (Some(Value::Array(array)), Some(index)) => array.get(index) == value,
                _ => true,
            };
            if !is_right {
                return Err(ReplayError::Refused(format!("state {position} has another value in step {number}")));
            }
        }
        Ok(step)
    }

    fn zero(&self, node: NodeId) -> Value {
        if self.design.is_array(node) { Value::Array(Array::default()) } else { Value::Bits(BigUint::ZERO) }
    }

    fn assign(&mut self, node: Option<NodeId>, assignment: &Assignment) -> Result<(), ReplayError> {
        let Some(node) = node.filter(|&node| self.design.nodes[node].sort == assignment.sort) else {
            return Err(ReplayError::Refused("the run sets an input or state that the design does not have".into()));
        };
        let (zero, value) = (self.zero(node), assignment.value.clone());
        match (self.values[node].get_or_insert(zero), &assignment.index) {
            (Value::Bits(bits), _) => *bits = value,
            (Value::Array(array), None) => array.rest = value,
            (Value::Array(array), Some(index)) => drop(array.cells.insert(index.clone(), value)),
        }
        Ok(())
    }

    fn bits(&self, node: NodeId) -> &BigUint {
        match &self.values[node] {
            Some(Value::Bits(bits)) => bits,
            _ => unreachable!("operands are checked for their sort, and evaluated first"),
        }
    }

    fn is_true(&self, node: NodeId) -> bool {
        self.bits(node).bit(0)
    }

    /// The state or input that an array comes from, and the writes to it, last first.
    fn unwind(&self, mut node: NodeId) -> (&Array, Vec<(&BigUint, &BigUint)>) {
        let mut writes = Vec::new();
        loop {
            node = match (&self.design.nodes[node].op, &self.values[node]) {
                (_, Some(Value::Array(array))) => return (array, writes),
                (&Op::Ite(condition, yes, no), _) => *if self.is_true(condition) { &yes } else { &no },
                (&Op::Write(array, index, value), _) => {
                    writes.push((self.bits(index), self.bits(value)));
                    array
                }
                _ => unreachable!("operands are checked for their sort, and evaluated first"),
            }
        }
    }

    fn array(&self, node: NodeId) -> Array {
        let (base, writes) = self.unwind(node);
        let mut array = base.clone();
        array.cells.extend(writes.into_iter().rev().map(|(index, value)| (index.clone(), value.clone())));
        array
    }

    fn value(&self, node: NodeId) -> Value {
        if self.design.is_array(node) { Value::Array(self.array(node)) } else { Value::Bits(self.bits(node).clone()) }
    }

    /// The value of an operation that gives a bit-vector.
    fn evaluate(&self, node: NodeId) -> BigUint {
        let sort = |node: NodeId| self.design.nodes[node].sort;
        let width = sort(node).width;
        match self.design.nodes[node].op {
            Op::Constant(ref value) => wrap(value, width),
            Op::Unary(op, a) => wrap(&unary(op, self.bits(a), sort(a).width), width),
            Op::Binary(op, a, b) if self.design.is_array(a) => {
                u8::from(same_cells(&self.array(a), &self.array(b), sort(a).index) == (op == Binary::Eq)).into()
            }
            Op::Binary(op, a, b) => wrap(&binary(op, self.bits(a), self.bits(b), sort(b).width), width),
            Op::Ite(condition, yes, no) => self.bits(if self.is_true(condition) { yes } else { no }).clone(),
            Op::Read(array, index) => {
                let ((base, writes), index) = (self.unwind(array), self.bits(index));
                writes.iter().find(|write| write.0 == index).map_or(base.get(index), |write| write.1).clone()
            }
            Op::Input(_) | Op::State(_) | Op::Write(..) => unreachable!("these are no operations on bit-vectors"),
        }
    }
}

fn same_cells(a: &Array, b: &Array, index_width: Option<usize>) -> bool {
    let listed = a.cells.len() + b.cells.keys().filter(|index| !a.cells.contains_key(*index)).count();
    let lists_all = index_width.is_some_and(|width| width < 32 && listed == 1 << width);
    (lists_all || a.rest == b.rest) && a.cells.keys().chain(b.cells.keys()).all(|index| a.get(index) == b.get(index))
}

fn signals(design: &Btor2) -> Vec<(String, Role, NodeId)> {
    let mut signals = Vec::new();
    let mut aliases = vec![None; design.nodes.len()];
    for output in design.outputs.iter().rev().filter(|output| output.name.is_some()) {
        aliases[output.item] = output.name.as_ref();
    }
    // Yosys leaves a state unnamed if an output names it.
    let name = |node: NodeId| design.nodes[node].name.as_ref().or(aliases[node]).cloned();
    for (position, &node) in design.inputs.iter().enumerate() {
        signals.push((name(node).unwrap_or_else(|| format!("i{position}")), Role::Input, node));
    }
    for (position, state) in design.states.iter().enumerate() {
        signals.push((name(state.node).unwrap_or_else(|| format!("s{position}")), Role::State, state.node));
    }
    for (position, output) in design.outputs.iter().enumerate() {
        signals.push((output.name.clone().unwrap_or_else(|| format!("o{position}")), Role::Output, output.item));
    }
    for (id, node) in design.nodes.iter().enumerate().filter(|(_, node)| node.sort.index.is_none()) {
        signals.extend(node.name.clone().map(|name| (name, Role::Wire, id)));
    }
    let mut seen = HashSet::new();
    signals.retain(|(name, _, node)| seen.insert((name.clone(), *node)));
    signals
}
