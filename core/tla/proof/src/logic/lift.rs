//! Splits a term that binds identifiers, or looks at other states, into a skeleton and the parts that are mere values
//! to it. The skeleton is then a function of those values. This is how such terms enter first-order logic.

use alloc::vec::Vec;

use super::term::TOO_LARGE;
use super::{Moods, Op, Symbol, Term, Terms};

/// The most nodes in one skeleton.
const SIZE: usize = 100_000;

struct Lifter<'t> {
    terms: &'t mut Terms,
    only_rigid: bool,
    parts: Vec<Term>,
    size: usize,
}

impl Lifter<'_> {
    fn part(&mut self, term: Term, binders: u32) -> Term {
        let is_outer = self.terms.loose(term).trailing_zeros() >= binders.min(64);
        if !is_outer || self.terms.op(term) == Op::Lambda || self.only_rigid && !self.terms.is_rigid(term) {
            return self.skeleton(term, binders);
        }
        self.parts.push(self.terms.shift(term, -(binders as i32)));
        self.terms.constant(Symbol::Hole(self.parts.len() as u32 - 1))
    }

    fn skeleton(&mut self, term: Term, binders: u32) -> Term {
        self.size += 1;
        if self.size > SIZE {
            return self.terms.unsupported(TOO_LARGE);
        }
        let (op, mut args) = self.terms.parts(term);
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = match (op, self.terms.op(*arg)) {
                (Op::Call, Op::Bound(_)) if index == 0 => {
                    self.terms.unsupported("a NEW operator in a temporal formula")
                }
                (Op::Call, _) if index == 0 => *arg,
                (Op::Record | Op::RecordSet, _) if index % 2 == 0 => *arg,
                // With these known, arithmetic stays linear.
                (Op::Multiply | Op::Divide | Op::Modulo, Op::Int(_)) => *arg,
                _ => self.part(*arg, binders + u32::from(op == Op::Lambda)),
            };
        }
        self.terms.make(op, &args)
    }
}

impl Terms {
    /// The skeleton has a numbered hole for each part. With `only_rigid`, what depends on the state stays in it.
    pub fn lift(&mut self, term: Term, only_rigid: bool) -> (Term, Vec<Term>) {
        let mut lifter = Lifter { terms: self, only_rigid, parts: Vec::new(), size: 0 };
        (lifter.skeleton(term, 0), lifter.parts)
    }

    /// Puts a symbol for each temporal formula and ENABLED of a normal term, as in Doligez and others, "Coalescing:
    /// syntactic abstraction for reasoning in first-order modal logics", 2014.
    pub fn coalesce(&mut self, term: Term) -> Term {
        self.rewrite(term, &mut |terms, term, _| match terms.op(term) {
            Op::Always | Op::Eventually | Op::Enabled(_) => Some(terms.modal(term)),
            Op::Prime if matches!(terms.op(terms.args(term)[0]), Op::Enabled(_)) => Some(terms.modal(term)),
            _ => None,
        })
    }

    fn modal(&mut self, term: Term) -> Term {
        if let Some(outer) = self.quantifier_first(term) {
            return self.coalesce(outer);
        }
        let (skeleton, parts) = self.lift(term, true);
        if self.has(skeleton, Moods::UNSUPPORTED) {
            return skeleton;
        }
        let head = self.leaf(Op::Symbol(Symbol::Modal(skeleton), Moods::FLEXIBLE));
        self.call(head, &parts)
    }

    /// `[]\A x \in S : F` is `\A x \in S : []F` for a constant `S`, and likewise for `<>` and `\E`.
    fn quantifier_first(&mut self, term: Term) -> Option<Term> {
        let (modal, &[inner]) = (self.op(term), self.args(term)) else { return None };
        match (modal, self.op(inner), self.args(inner)) {
            (Op::Always, op @ Op::Forall, &[lambda]) | (Op::Eventually, op @ Op::Exists, &[lambda]) => {
                let body = *self.args(lambda).first()?;
                let body = self.make(modal, &[body]);
                let lambda = self.make(Op::Lambda, &[body]);
                Some(self.make(op, &[lambda]))
            }
            (Op::Always, op @ Op::Implies, &[guard, body]) | (Op::Eventually, op @ Op::And, &[guard, body])
                if self.is_rigid(guard) =>
            {
                let body = self.make(modal, &[body]);
                Some(self.make(op, &[guard, body]))
            }
            _ => None,
        }
    }
}
