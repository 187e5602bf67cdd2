//! Parts of an action that assign nothing need not be explored way by way: it is enough to count the ways.
//!
//! TLC generates one successor for each true disjunct of a guard, until every variable has its value. Counting keeps
//! its `generated` without building the duplicates.

use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::Builtin as B;

use super::{Lowerer, View};
use crate::facts::Input;
use crate::ir::{Act, Loop, NodeId, Op};

impl Lowerer<'_> {
    /// `midway` says that variables may have been assigned before the action starts.
    pub(super) fn tighten(&mut self, action: NodeId, view: View, midway: bool) -> NodeId {
        // Under ENABLED only the first way matters.
        let counts = view.target == Some(self.ir.stride);
        self.tighten_from(action, counts, &mut vec![midway; self.ir.variables])
    }

    /// `assigned` has the variables that may have a value by now.
    fn tighten_from(&mut self, action: NodeId, counts: bool, assigned: &mut Vec<bool>) -> NodeId {
        let facts = self.ir[action].facts.clone();
        if !facts.assigns && self.ir[action].op != Op::Act(Act::Seq) && (!facts.branches || !counts) {
            let test = self.as_test(action);
            return self.guard(test);
        }
        if !facts.branches && self.ir[action].args.is_empty() || matches!(self.ir[action].op, Op::Act(Act::Assign(_))) {
            self.note_assigned(action, assigned);
            return action;
        }
        let may_be_complete = counts && facts.branches && !assigned.contains(&false);
        let tight = self.tighten_parts(action, counts, assigned);
        let op = &self.ir[action].op;
        let parts_decide = *op == Op::Act(Act::Seq)
            || facts.assigns && matches!(op, Op::Act(Act::Label(_)) | Op::Let(_) | Op::Bind(_));
        if !may_be_complete || parts_decide {
            return tight;
        }
        let test = self.as_test(action);
        let plain = self.guard(test);
        self.ir.add(Op::Act(Act::IfComplete), &[plain, tight])
    }

    fn tighten_parts(&mut self, action: NodeId, counts: bool, assigned: &mut Vec<bool>) -> NodeId {
        let (op, mut args) = (self.ir[action].op.clone(), self.ir[action].args.to_vec());
        if !self.ir[action].facts.assigns && op != Op::Act(Act::Seq) {
            let ways = self.as_ways(action);
            return self.ir.add(Op::Act(Act::Weigh), &[ways]);
        }
        let first_action = match op {
            Op::Act(Act::Seq) => {
                args.iter_mut().for_each(|step| *step = self.tighten_from(*step, counts, assigned));
                return self.seq(&args);
            }
            Op::If | Op::Bind(_) | Op::Act(Act::Each(_)) => 1,
            Op::Let(_) | Op::Act(Act::Branch | Act::Label(_) | Act::Between(_)) => 0,
            _ => {
                self.note_assigned(action, assigned);
                return action;
            }
        };
        let before = assigned.clone();
        for arm in &mut args[first_action..] {
            let mut after = before.clone();
            *arm = self.tighten_from(*arm, counts, &mut after);
            assigned.iter_mut().zip(after).for_each(|(assigned, after)| *assigned |= after);
        }
        self.ir.add(op, &args)
    }

    fn note_assigned(&self, action: NodeId, assigned: &mut [bool]) {
        let facts = &self.ir[action].facts;
        for (variable, assigned) in assigned.iter_mut().enumerate() {
            *assigned |= facts.provisional || facts.inputs.contains(&Input::Open(self.ir.stride + variable));
        }
    }

    /// The action as a plain boolean, for when it has nothing to assign.
    pub(super) fn as_test(&mut self, action: NodeId) -> NodeId {
        let (op, mut args) = (self.ir[action].op.clone(), self.ir[action].args.to_vec());
        let (op, first_action) = match op {
            Op::Act(Act::Guard) => return args[0],
            Op::Act(Act::Label(_)) => return self.as_test(args[0]),
            Op::Act(Act::Seq) => (Op::Builtin(B::And), 0),
            Op::Act(Act::Branch) => (Op::Builtin(B::Or), 0),
            Op::Act(Act::Each(slot)) => (Op::Loop(Loop::Any, slot), 1),
            Op::Act(Act::All(slot)) => (Op::Loop(Loop::All, slot), 1),
            Op::Let(_) => (op, 0),
            Op::If | Op::Bind(_) => (op, 1),
            Op::Fail(_) => return action,
            // These test a variable that has its value, and have at most one way.
            _ => return self.ir.add(Op::Possible(0..0), &[action]),
        };
        args[first_action..].iter_mut().for_each(|part| *part = self.as_test(*part));
        self.node(op, &args)
    }

    /// The number of ways of an action that assigns nothing.
    fn as_ways(&mut self, action: NodeId) -> NodeId {
        let (op, mut args) = (self.ir[action].op.clone(), self.ir[action].args.to_vec());
        let (op, first_action) = match op {
            _ if !self.ir[action].facts.branches => return self.as_test(action),
            Op::Act(Act::Seq) => (Op::Product, 0),
            Op::Act(Act::Branch) => (Op::Sum, 0),
            Op::Act(Act::Each(slot)) => (Op::Loop(Loop::Sum, slot), 1),
            Op::Act(Act::All(slot)) => (Op::Loop(Loop::Product, slot), 1),
            Op::Let(_) => (op, 0),
            _ => (op, 1),
        };
        args[first_action..].iter_mut().for_each(|part| *part = self.as_ways(*part));
        self.node(op, &args)
    }
}
