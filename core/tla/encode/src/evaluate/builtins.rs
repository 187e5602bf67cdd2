//! The built-in operators that work on settled values, and the way to all the others.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::{Caller, Value};
use ravel_tla_resolve::{Builtin, Effect, ExprId, ExprKind, Native};

use super::{Encoder, Env, Operand};
use crate::builder::Encoded;
use crate::term::Term;

/// The most bytes in the text of a value.
const TEXT: usize = 1 << 16;

fn characters(value: &Value) -> Option<Vec<char>> {
    if let Value::String { text, .. } = value { Some(text.chars().collect()) } else { None }
}

impl<'a> Encoder<'a> {
    #[inline(never)]
    pub(super) fn builtin(
        &mut self,
        op: Builtin,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'a>,
    ) -> Encoded<Operand<'a>> {
        use Builtin::*;
        let truth = match op {
            Set | Booleans | Strings | Nat | Int | Any | Range | Powerset | Seq | Product | FunctionSet => {
                return self.set_constructor(op, args, env);
            }
            Union | Intersection | Difference => return self.set_operator(op, args, env),
            Flatten => return self.flatten(args[0], env),
            Apply => return self.application(args[0], args[1], env),
            Domain => return self.domain(args[0], env),
            Fold => return self.fold(args[0], args[1], args[2], env),
            Prime => return self.eval(args[0], &env.primed()),
            Print => return self.eval(args[0], env).and_then(|_| self.eval(args[1], env)),
            Native(self::Native::Fixed) => return self.eval(args[1], env),
            And | Or | Not | Implies => self.boolean(expr, env)?,
            In | NotIn | SubsetEq => self.set_relation(op, args, env)?,
            Unchanged | Square | Angle | Enabled | Compose => self.action(op, args, expr, env)?,
            Assert => {
                let holds = self.boolean(args[0], env)?;
                self.out.fail_if(!holds);
                Lit::TRUE
            }
            Cardinality | IsFiniteSet => return self.size(op, args[0], env).map(Operand::Term),
            SelectSeq => return self.selection(args[0], args[1], env).map(Operand::Term),
            Always | Eventually | LeadsTo | WhilePlus | WeakFairness | StrongFairness => return Ok(self.fail().into()),
            _ => {
                let terms = self.all_settled(args, env)?;
                return self.operate(op, terms).map(Operand::Term);
            }
        };
        Ok(Term::boolean(truth).into())
    }

    #[inline(never)]
    fn operate(&mut self, op: Builtin, terms: Vec<Term>) -> Encoded<Term> {
        use Builtin::*;
        let (spec, out) = (self.spec, &mut self.out);
        match op {
            Equal | NotEqual => Ok(Term::boolean(out.equal(&terms[0], &terms[1])?.negated_if(op == NotEqual))),
            Equivalent => {
                let (a, b) = (out.truth(&terms[0]), out.truth(&terms[1]));
                Ok(Term::boolean(!out.aig.xor(a, b)))
            }
            Tuple => Ok(Term::tuple(terms)),
            MapsTo => out.maps_to(&terms[0], &terms[1]),
            Merge => out.merged(&terms[0], &terms[1]),
            Negate => out.arithmetic(Subtract, &Term::Known(Value::Int(0)), &terms[0]),
            Len | Concat | Tail | SubSeq if terms[0].open().function.is_none() => self.text_operator(op, &terms),
            Len | Concat | Append | Head | Tail | SubSeq => self.sequence_operator(op, &terms),
            ToString => out.by_cases(&terms, |values| Some(Value::string(spec, &values[0].text_within(TEXT).ok()?))),
            Eval => Ok(terms[0].clone()),
            Native(native) => self.native(native, &terms),
            _ => out.arithmetic(op, &terms[0], &terms[1]),
        }
    }

    fn native(&mut self, native: Native, terms: &[Term]) -> Encoded<Term> {
        if native.effect() != Effect::None {
            return Ok(self.unsupported("an operator whose value depends on the run"));
        } else if native == Native::SetToSeq && matches!(terms[0], Term::Open(_)) {
            let members = self.out.members(&terms[0]);
            return self.sequence_of(members.into_iter().map(|(value, lit)| (lit, Term::Known(value))));
        }
        let meter = self.out.meter.clone();
        let mut caller =
            Caller { spec: self.spec, sources: Some(self.sources), meter: &meter, context: &mut self.context };
        let term = self.out.by_cases(terms, |values| caller.call(native, values).ok())?;
        // A call that was stopped has not failed.
        meter.poll()?;
        Ok(term)
    }

    fn sequence_operator(&mut self, op: Builtin, terms: &[Term]) -> Encoded<Term> {
        let out = &mut self.out;
        let elements = out.elements(&terms[0])?;
        let second = match op {
            Builtin::Len => return Ok(out.length(&elements)),
            Builtin::Head => return Ok(out.head_and_tail(elements).0),
            Builtin::Tail => return Ok(out.head_and_tail(elements).1),
            Builtin::SubSeq => return out.subsequence(&elements, &terms[1], &terms[2]),
            Builtin::Append => Vec::from([(Lit::TRUE, terms[1].clone())]),
            _ => out.elements(&terms[1])?,
        };
        out.concatenated(elements, &second).map(Term::sequence)
    }

    fn text_operator(&mut self, op: Builtin, terms: &[Term]) -> Encoded<Term> {
        let spec = self.spec;
        self.out.by_cases(terms, |values| {
            let text = characters(&values[0])?;
            let part = match (op, &values[1..]) {
                (Builtin::Len, _) => return Some(Value::Int(text.len() as i64)),
                (Builtin::Concat, [second]) => &[text, characters(second)?].concat(),
                (Builtin::SubSeq, [Value::Int(from), Value::Int(to)]) if from > to => &[][..],
                (Builtin::SubSeq, [Value::Int(from), Value::Int(to)]) => {
                    text.get(usize::try_from(from.checked_sub(1)?).ok()?..usize::try_from(*to).ok()?)?
                }
                _ => text.get(1..).filter(|_| op == Builtin::Tail)?,
            };
            (part.len() <= TEXT).then(|| Value::string(spec, &part.iter().collect::<String>()))
        })
    }

    /// The sequence of those candidates whose literal is true.
    fn sequence_of(&mut self, candidates: impl Iterator<Item = (Lit, Term)>) -> Encoded<Term> {
        let mut kept = Vec::new();
        for candidate in candidates.filter(|candidate| candidate.0 != Lit::FALSE) {
            kept = self.out.concatenated(kept, &Vec::from([candidate]))?;
        }
        Ok(Term::sequence(kept))
    }

    fn selection(&mut self, sequence: ExprId, test: ExprId, env: &Env<'a>) -> Encoded<Term> {
        let sequence = self.settled(sequence, env)?;
        let mut elements = self.out.elements(&sequence)?;
        for (present, element) in &mut elements {
            *present = self.and_then(*present, |this| {
                let truth = this.call_with(test, Vec::from([element.clone().into()]), env)?;
                let truth = this.settle(truth)?;
                Ok(this.out.truth(&truth))
            })?;
        }
        self.sequence_of(elements.into_iter())
    }

    #[inline(never)]
    fn action(&mut self, op: Builtin, args: &[ExprId], expr: ExprId, env: &Env<'a>) -> Encoded<Lit> {
        match op {
            Builtin::Unchanged => self.unchanged(args[0], env),
            Builtin::Enabled => self.enabled(expr, args[0], None, env),
            Builtin::Compose => self.enabled(expr, args[0], Some(args[1]), env),
            _ => {
                let is_square = op == Builtin::Square;
                let undecided = self.boolean(args[0], env)?.negated_if(is_square);
                Ok(self.and_then(undecided, |this| Ok(!this.unchanged(args[1], env)?))?.negated_if(is_square))
            }
        }
    }

    /// A tuple is taken apart, and the first part that changes decides.
    pub(super) fn unchanged(&mut self, expr: ExprId, env: &Env<'a>) -> Encoded<Lit> {
        let (inner, scope) = self.unfolded(expr, env.clone());
        if let ExprKind::Builtin(Builtin::Tuple, parts) = &self.spec[inner].kind {
            let part = |this: &mut Self, part| this.nested(Some(part), |this| this.unchanged(part, &scope));
            return parts.iter().try_fold(Lit::TRUE, |same, &next| self.and_then(same, |this| part(this, next)));
        }
        let (before, after) = (self.settled(expr, env)?, self.settled(expr, &env.primed())?);
        self.out.equal(&before, &after)
    }
}
