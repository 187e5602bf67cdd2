//! Formulas: what they assign, and what they show about values when they are true or false.

use ravel_tla_resolve::{Builtin, ExprId};

use super::scope::Facts;
use super::{Context, Flow, Mode, Value};
use crate::lattice::{Kinds, Test, Ty};

/// What is known after a formula, in either case.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub yes: Facts,
    pub no: Facts,
}

impl Outcome {
    fn either(facts: Facts) -> Outcome {
        Outcome { yes: facts, no: facts }
    }

    fn negated(self) -> Outcome {
        Outcome { yes: self.no, no: self.yes }
    }
}

pub fn is_condition(op: Builtin) -> bool {
    use Builtin::*;
    matches!(op, And | Or | Not | Implies | Equal | NotEqual | In | NotIn | SubsetEq)
}

impl Flow<'_> {
    /// For an expression that has to be a boolean.
    pub fn test(&mut self, expr: ExprId, context: Context) -> Outcome {
        match self.as_builtin(expr) {
            Some((op, args)) if is_condition(op) && self.enter() => {
                // A condition that must fail may also never be evaluated.
                let outer = self.must_fail;
                let outcome = self.condition(expr, op, args, context);
                self.must_fail = outer;
                self.leave(expr, Ty::BOOL);
                outcome
            }
            _ => {
                let ty = self.value(expr, context).ty;
                self.check_kind(Kinds::BOOL, expr, ty);
                Outcome::either(context.facts)
            }
        }
    }

    pub fn condition(&mut self, expr: ExprId, op: Builtin, args: &[ExprId], context: Context) -> Outcome {
        let facts = context.facts;
        match (op, args) {
            (Builtin::And | Builtin::Or, &[only]) => self.test(only, context),
            (Builtin::And, _) => Outcome {
                yes: args.iter().fold(facts, |facts, &arg| self.test(arg, context.given(facts)).yes),
                no: facts,
            },
            // An action takes every branch, also after one that is true.
            (Builtin::Or, _) if context.mode != Mode::Read => {
                for &arg in args {
                    self.test(arg, context);
                }
                Outcome::either(facts)
            }
            (Builtin::Or, _) => Outcome {
                yes: facts,
                no: args.iter().fold(facts, |facts, &arg| self.test(arg, context.given(facts)).no),
            },
            (Builtin::Not, &[arg]) => self.test(arg, context.reading()).negated(),
            (Builtin::Implies, &[premise, conclusion]) => {
                let given = self.test(premise, context.reading()).yes;
                Outcome { yes: facts, no: self.test(conclusion, context.given(given)).no }
            }
            (Builtin::NotEqual, &[left, right]) => {
                self.relation(expr, Builtin::Equal, [left, right], context.reading()).negated()
            }
            (Builtin::NotIn, &[left, right]) => {
                self.relation(expr, Builtin::In, [left, right], context.reading()).negated()
            }
            (_, &[left, right]) => self.relation(expr, op, [left, right], context),
            _ => Outcome::either(facts),
        }
    }

    /// The value of an operand. If it is `op` of something, the value of that as well.
    fn through(&mut self, op: Builtin, expr: ExprId, context: Context) -> (Value, Option<Value>) {
        match self.as_builtin(expr) {
            Some((found, &[arg])) if found == op => {
                let inner = self.value(arg, context.reading());
                let ty = if op == Builtin::Len { self.length(arg, inner.ty) } else { self.domain(arg, inner.ty) };
                self.note(expr, ty);
                (ty.into(), Some(inner))
            }
            _ => (self.value(expr, context.reading()), None),
        }
    }

    /// `=`, `\in` or `\subseteq`.
    #[inline(never)]
    fn relation(&mut self, expr: ExprId, op: Builtin, [left, right]: [ExprId; 2], context: Context) -> Outcome {
        let (ours, measured) = self.through(Builtin::Len, left, context);
        let (theirs, function) = self.through(Builtin::Domain, right, context);
        let mut other = theirs.ty;
        if op != Builtin::Equal {
            self.need(Kinds::SET, right, other);
            other = self.elements(other).element;
        }
        if op == Builtin::SubsetEq {
            other = self.lattice.set(other);
        }
        let mut outcome = Outcome::either(context.facts);
        if self.try_assign(expr, ours, other, context.mode) {
            return outcome;
        }
        self.learn_from(op, ours.ty, other);
        self.check_relation(expr, op, [(left, ours.ty), (right, theirs.ty)]);
        let scopes = &mut self.scopes;
        if op != Builtin::SubsetEq {
            outcome.yes = scopes.assume(outcome.yes, ours.path, Test::Is(other));
        }
        let mut add = |value: Value, yes: Option<Test>, no: Test| {
            outcome.yes = yes.map_or(outcome.yes, |yes| scopes.assume(outcome.yes, value.path, yes));
            outcome.no = scopes.assume(outcome.no, value.path, no);
        };
        match (op, measured.zip(self.lattice.number(other)), function.zip(self.lattice.name(ours.ty))) {
            (Builtin::Equal, Some((list, length)), _) => {
                add(list, Some(Test::HasLength(length, true)), Test::HasLength(length, false))
            }
            (Builtin::In, _, Some((record, name))) => {
                add(record, Some(Test::HasField(name, true)), Test::HasField(name, false))
            }
            (Builtin::Equal, ..) => {
                add(ours, None, Test::IsNot(other));
                add(theirs, Some(Test::Is(ours.ty)), Test::IsNot(ours.ty));
            }
            _ => {}
        }
        outcome
    }

    /// Whether the relation may give `target` its value. Where it has one already, that only widens its type.
    fn try_assign(&mut self, expr: ExprId, target: Value, ty: Ty, mode: Mode) -> bool {
        let Some(place) = target.place else { return false };
        match (mode, place.is_primed) {
            (Mode::Init, false) | (Mode::Next, true) => self.assign(place.variable, expr, ty),
            (Mode::Declare, false) if !self.lattice.mentions_any(ty) => self.assign(place.variable, expr, ty),
            (Mode::Trial, true) => {}
            _ => return false,
        }
        true
    }
}
