//! `\E s \in SUBSET S : (\A x \in s : P) /\ ...` need not try the subsets that have an element for which `P` is false.
//!
//! The other subsets come in the same order and still meet the whole body, so its ways and errors stay as they are.

use ravel_tla_resolve::Builtin as B;

use super::Lowerer;
use crate::facts::Input;
use crate::ir::{Act, Loop, NodeId, Op, Slot};
use crate::value::Kind;

impl Lowerer<'_> {
    /// A smaller set for the loop over `subsets` that binds `slot`, if its body starts with a test of each element.
    pub(super) fn narrowed(&mut self, subsets: NodeId, slot: Slot, body: NodeId) -> Option<NodeId> {
        let whole = match self.ir[subsets].op {
            Op::Builtin(B::Powerset) => self.ir[subsets].args[0],
            Op::Const(value) => self.constant(value.of_kind(Kind::Subsets)?.items()[0]),
            _ => return None,
        };
        let (element, test) = self.test_of_elements(slot, body)?;
        let facts = &self.ir[test].facts;
        if facts.effects || facts.provisional || facts.temporal || facts.inputs.contains(&Input::Slot(slot)) {
            return None;
        }
        let test = self.node(Op::Unrefuted, &[test]);
        let fitting = self.node(Op::Loop(Loop::Filter, element), &[whole, test]);
        Some(self.builtin_node(B::Powerset, &[fitting]))
    }

    /// What the first conjunct demands of each element of the set in `slot`, and the slot for that element.
    fn test_of_elements(&mut self, slot: Slot, body: NodeId) -> Option<(Slot, NodeId)> {
        let (op, args) = (self.ir[body].op.clone(), self.ir[body].args.clone());
        let is_about_set = self.ir[*args.first()?].op == Op::Slot(slot);
        match op {
            Op::Act(Act::Seq | Act::Guard | Act::Label(_)) | Op::Builtin(B::And) => {
                self.test_of_elements(slot, args[0])
            }
            Op::Let(lazies) => self.test_of_elements(slot, args[0]).filter(|&(_, test)| {
                lazies.iter().all(|&lazy| !self.ir[test].facts.inputs.contains(&Input::Lazy(lazy)))
            }),
            Op::Act(Act::All(element)) if is_about_set && !self.ir[args[1]].facts.assigns => {
                Some((element, self.as_test(args[1])))
            }
            Op::Loop(Loop::All, element) if is_about_set => Some((element, args[1])),
            Op::Builtin(B::SubsetEq) if is_about_set => {
                let element = self.ir.new_slot(self.frame);
                let held = self.ir.add(Op::Slot(element), &[]);
                Some((element, self.builtin_node(B::In, &[held, args[1]])))
            }
            _ => None,
        }
    }
}
