//! Code for formulas, which jumps by their truth and makes no boolean.

use ravel_code::{Label, Operation, Relation, Test, Word};
use ravel_tla_resolve::Builtin as B;

use super::super::operations;
use super::writer::{Exit, FALSE, TRUE, Writer, ZERO, constant, equal, known};
use crate::ir::{NodeId, Op};
use crate::value::{Kind, Value};

impl Writer<'_, '_> {
    /// Whether [`Writer::condition`] takes the node.
    pub fn is_condition(&self, id: NodeId) -> bool {
        matches!(
            self.ir[id].op,
            Op::IsUnset(_)
                | Op::Builtin(B::And | B::Or | B::Not | B::Equal | B::NotEqual | B::In)
                | Op::Builtin(B::Less | B::LessEq | B::Greater | B::GreaterEq)
        ) && !self.is_too_wide(id)
    }

    /// Tests any node. It is an error if that is no boolean.
    pub fn test(&mut self, id: NodeId, exit: Exit) {
        let value = match self.elsewhere(id) {
            Some(value) => value,
            None if self.is_condition(id) => return self.condition(id, exit),
            None => self.plain(id),
        };
        if self.ir[id].facts.boolean {
            return self.exit_by(equal(value, TRUE), exit);
        }
        let Exit(when, label) = exit;
        self.code.jump_if(equal(value, if when { TRUE } else { FALSE }), label);
        self.error_unless(equal(value, if when { FALSE } else { TRUE }));
    }

    pub fn condition(&mut self, id: NodeId, exit: Exit) {
        let opposite = Exit(!exit.0, exit.1);
        self.nested(|this| match (&this.ir[id].op, &this.ir[id].args[..]) {
            (Op::Builtin(join @ (B::And | B::Or)), parts) => this.junction(parts, *join == B::Or, exit),
            (Op::Builtin(B::Not), &[inner]) => this.test(inner, opposite),
            (&Op::IsUnset(register), _) => {
                let is_known = this.is_known(register);
                this.exit_by(is_known, opposite);
            }
            (&Op::Builtin(builtin), &[a, b]) => {
                let (a, b) = (this.value(a), this.value(b));
                match builtin {
                    B::Equal => this.equality(a, b, exit),
                    B::NotEqual => this.equality(a, b, opposite),
                    B::In => this.decide(builtin, a, b, exit, |this, slow| this.membership(a, b, slow)),
                    _ => this.decide(builtin, a, b, exit, |this, slow| this.comparison(builtin, a, b, slow)),
                }
            }
            _ => this.error_unless(!equal(ZERO, ZERO)),
        });
    }

    /// The first part that is `decisive` decides.
    fn junction(&mut self, parts: &[NodeId], decisive: bool, exit: Exit) {
        if exit.0 == decisive {
            return parts.iter().for_each(|&part| self.test(part, exit));
        }
        let decided = self.code.block();
        if let Some((&last, others)) = parts.split_last() {
            others.iter().for_each(|&part| self.test(part, Exit(decisive, decided)));
            self.test(last, exit);
        } else {
            self.code.jump(exit.1);
        }
        self.code.end(decided);
    }

    /// Decides a relation by the test that `quickly` gives, unless that jumps to the label. Then it asks the runtime.
    fn decide(&mut self, relation: B, a: Word, b: Word, exit: Exit, quickly: impl FnOnce(&mut Self, Label) -> Test) {
        let (done, slow) = (self.code.block(), self.code.block());
        let test = quickly(self, slow);
        self.exit_by(test, exit);
        self.code.jump(done);
        self.code.end(slow);
        // Membership in a list is as common as in a mask.
        if relation != B::In {
            self.code.cold();
        }
        if let Some(operation) = operations::binary(&Op::Builtin(relation)) {
            let truth = self.attempt(operation.service(), [a, b]);
            self.exit_by(equal(truth, TRUE), exit);
        }
        self.code.end(done);
    }

    pub fn equality(&mut self, a: Word, b: Word, exit: Exit) {
        let (a, b) = if known(a).is_some() { (b, a) } else { (a, b) };
        // A model value can be compared with anything.
        if known(b).is_some_and(|b| b.as_model().is_some()) {
            return self.exit_by(equal(a, b), exit);
        }
        let done = self.code.block();
        let is_object = known(b).is_none_or(|b| !b.is_inline());
        if is_object {
            self.code.jump_if(equal(a, b), if exit.0 { exit.1 } else { done });
        }
        self.decide(B::Equal, a, b, exit, |this, slow| {
            let (a_tag, b_tag) = (this.tag(a), this.tag(b));
            this.code.jump_if(equal(b_tag, ZERO), slow);
            if known(b) == Some(Value::EMPTY) {
                let is_mask = this.is_mask(a);
                this.code.jump_if(!is_mask, slow);
            } else {
                this.code.jump_if(!equal(a_tag, b_tag), slow);
            }
            if is_object { !equal(ZERO, ZERO) } else { equal(a, b) }
        });
        self.code.end(done);
    }

    fn comparison(&mut self, builtin: B, a: Word, b: Word, slow: Label) -> Test {
        self.need_small(a, b, slow);
        match builtin {
            B::Less => Test(a, Relation::Less, b),
            B::GreaterEq => Test(a, Relation::NotLess, b),
            B::Greater => Test(b, Relation::Less, a),
            _ => Test(b, Relation::NotLess, a),
        }
    }

    fn membership(&mut self, element: Word, set: Word, slow: Label) -> Test {
        let zero = constant(Value::count(0));
        let bounds = known(set).and_then(Value::object).and_then(|set| match (set.kind(), set.items()) {
            (Kind::Nat, _) => Some((0, i64::MAX >> 3)),
            (Kind::Int, _) => Some((i64::MIN >> 3, i64::MAX >> 3)),
            (Kind::Range, [low, high]) => low.as_small().zip(high.as_small()),
            _ => None,
        });
        if let Some((low, high)) = bounds {
            self.need_small(element, zero, slow);
            let offset = self.subtract(element, Word::Constant((low << 3 | 1) as u64));
            return Test(Word::Constant(high.abs_diff(low) << 3), Relation::NotBelow, offset);
        }
        let bit = self.bit_for(set, element, slow);
        !equal(self.code.compute(set, Operation::And, bit), ZERO)
    }
}
