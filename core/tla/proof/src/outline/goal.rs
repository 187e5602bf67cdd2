//! The steps that take the goal apart. Each gives what it takes for granted, or says why it does not fit.

use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, ExprId};

use super::{Context, Outliner};
use crate::logic::{Moods, Op, Term};

type Needed = Result<Vec<usize>, &'static str>;

/// How many definitions are opened in search of the goal's form.
const OPENINGS: u32 = 100;

impl Outliner<'_, '_> {
    /// The operands of `formula`, if opening definitions and moving a prime shows that it is an `op`.
    fn seen_as(&mut self, op: Op, mut formula: Term) -> Option<Vec<Term>> {
        let mut primed = false;
        for _ in 0..=OPENINGS {
            let terms = &mut self.logic.terms;
            formula = match terms.parts(formula) {
                (found, args) if found == op => {
                    return Some(args.into_iter().map(|arg| if primed { self.primed(arg) } else { arg }).collect());
                }
                (Op::Prime, args) if !primed => {
                    primed = true;
                    args[0]
                }
                (Op::Subset, args) if op == Op::Forall => {
                    let element = terms.fresh();
                    let members = [args[0], args[1]].map(|set| terms.make(Op::In, &[element, set]));
                    let body = terms.make(Op::Implies, &members);
                    terms.quantify(Op::Forall, &[element], body)
                }
                _ => self.logic.open(formula)?,
            };
        }
        None
    }

    fn primed(&mut self, term: Term) -> Term {
        let (op, operand) = match self.logic.terms.op(term) {
            Op::Lambda => (Op::Lambda, self.primed(self.logic.terms.args(term)[0])),
            _ => (Op::Prime, term),
        };
        self.logic.terms.make(op, &[operand])
    }

    /// Assumes `given`, which the goal has provided, and `stated`, which has to follow from it.
    fn grant(&mut self, context: &mut Context, given: Term, stated: Term, needed: &mut Vec<usize>) {
        self.assume(context, given, None);
        if stated != given {
            needed.push(self.obligation(context, stated, false));
            self.assume(context, stated, None);
        }
    }

    pub fn have(&mut self, context: &mut Context, formula: ExprId) -> Needed {
        let parts = self.seen_as(Op::Implies, context.goal).ok_or("HAVE needs a goal of the form `A => B`")?;
        let (stated, mut needed) = (self.logic.translate(formula), Vec::new());
        self.grant(context, parts[0], stated, &mut needed);
        context.goal = parts[1];
        Ok(needed)
    }

    pub fn take_bounds(&mut self, context: &mut Context, bounds: &[Bound]) -> Needed {
        let mut needed = Vec::new();
        for bound in bounds {
            for &local in bound.pattern.locals() {
                let parts =
                    self.seen_as(Op::Forall, context.goal).ok_or(r"TAKE needs a goal of the form `\A x : P`")?;
                let symbol = self.logic.local(local);
                context.goal = self.logic.terms.instantiate(parts[0], symbol);
            }
            let Some(set) = bound.set else { continue };
            let parts =
                self.seen_as(Op::Implies, context.goal).ok_or("this TAKE has a bound, but the goal has none")?;
            let member = [self.element(&bound.pattern), self.logic.translate(set)];
            let stated = self.logic.terms.make(Op::In, &member);
            self.grant(context, parts[0], stated, &mut needed);
            context.goal = parts[1];
        }
        Ok(needed)
    }

    pub fn witness(&mut self, context: &mut Context, values: &[ExprId]) -> Needed {
        let (mut needed, mut pending) = (Vec::new(), Vec::new());
        for &value in values {
            let stated = self.logic.translate(value);
            let bounded = self.logic.terms.op(stated) == Op::In;
            let value = if bounded { self.logic.terms.args(stated)[0] } else { stated };
            let lambda =
                self.seen_as(Op::Exists, context.goal).ok_or(r"WITNESS needs a goal of the form `\E x : P`")?[0];
            if bounded {
                needed.push(self.obligation(context, stated, false));
                context.learn(stated, None);
            }
            context.goal = self.witnessed(lambda, value);
            // What is left of a bound would hide the next `\E`.
            if let (Op::And, &[bound, body]) = (self.logic.terms.op(context.goal), self.logic.terms.args(context.goal))
                && self.logic.terms.op(bound) == Op::In
            {
                pending.extend((bound != stated).then_some(bound));
                context.goal = body;
            }
        }
        pending.push(context.goal);
        context.goal = self.logic.terms.make(Op::And, &pending);
        Ok(needed)
    }

    fn witnessed(&mut self, lambda: Term, value: Term) -> Term {
        let terms = &mut self.logic.terms;
        if terms.is_rigid(value) || !terms.has(lambda, Moods::SHIFTS) {
            return terms.instantiate(lambda, value);
        }
        // The identifier keeps its value in other states, and the witness does not.
        let symbol = terms.fresh();
        let parts = [terms.make(Op::Equal, &[symbol, value]), terms.instantiate(lambda, symbol)];
        let body = terms.make(Op::And, &parts);
        terms.quantify(Op::Exists, &[symbol], body)
    }
}
