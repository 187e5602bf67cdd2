//! The shapes that a formula such as a TypeOK gives to the variables.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind};

use crate::builder::{Encoded, Failure};
use crate::evaluate::{Encoder, Env, Form, Operand};
use crate::limits::BITS;
use crate::shape::{Domains, Shape};
use crate::term::Term;

/// What a formula says of one variable.
#[derive(Clone, Debug)]
pub struct Declared {
    pub shape: Shape,
    /// Whether the shape has every value that the formula allows. If not, it has the parts that are finite.
    pub is_finite: bool,
    /// The conjunct that says so.
    pub conjunct: ExprId,
}

impl<'a> Encoder<'a> {
    /// Reads the conjuncts `x \in S`, `x \subseteq S` and `x = e` of the formulas, where the right side is constant. Of
    /// several for one variable, the smallest finite one counts. `known` shapes show how long sequences get.
    pub fn declared(&mut self, formulas: &[ExprId], known: &[Shape]) -> Encoded<Vec<Option<Declared>>> {
        let mut found: Vec<Option<Declared>> = vec![None; known.len()];
        let mut waiting: Vec<_> = formulas.iter().rev().map(|&formula| (formula, Env::default())).collect();
        while let Some((expr, env)) = waiting.pop() {
            self.out.spend(16)?;
            let (conjunct, env) = self.unfolded(expr, env);
            match &self.spec[conjunct].kind {
                ExprKind::Builtin(Builtin::And, parts) => {
                    waiting.extend(parts.iter().rev().map(|&it| (it, env.clone())))
                }
                ExprKind::Builtin(op @ (Builtin::In | Builtin::SubsetEq | Builtin::Equal), args) => {
                    let ExprKind::Var(variable) = self.spec[self.unfolded(args[0], env.clone()).0].kind else {
                        continue;
                    };
                    let variable = variable.0 as usize;
                    let Some((shape, is_finite)) = self.side(*op, args[1], &env, &known[variable])? else { continue };
                    let rank = |shape: &Shape, is_finite: bool| (!is_finite, shape.bits());
                    if found[variable].as_ref().is_none_or(|it| rank(&shape, is_finite) < rank(&it.shape, it.is_finite))
                    {
                        found[variable] = Some(Declared { shape, is_finite, conjunct });
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn side(&mut self, op: Builtin, right: ExprId, env: &Env<'a>, known: &Shape) -> Encoded<Option<(Shape, bool)>> {
        let mut shape = Shape::default();
        let attempt = self.attempt(|this| {
            let operand = this.eval(right, env)?;
            match (op, &operand) {
                (Builtin::In, _) => this.widen(&mut shape, &operand, known),
                (Builtin::SubsetEq, _) => this.widen_sets(&mut shape, &operand),
                (_, Operand::Term(Term::Known(value))) => {
                    shape.add(value);
                    Ok(true)
                }
                _ => Ok(false),
            }
        })?;
        Ok(attempt.filter(|_| shape.bits() <= BITS).map(|is_finite| (shape, is_finite)))
    }

    fn widen_sets(&mut self, shape: &mut Shape, elements: &Operand<'a>) -> Encoded<bool> {
        let sets = shape.sets.get_or_insert_default();
        // Parts that cannot be listed together, or not at all, are taken one by one.
        if let Operand::Set(union) = elements
            && let Form::Union(parts) = &union.form
        {
            return parts.iter().try_fold(true, |all, part| Ok(self.widen_sets(shape, &part.1)? && all));
        }
        let members = self.attempt(|this| this.list(elements))?;
        Ok(members.map(|members| sets.extend(members.into_iter().map(|member| member.0))).is_some())
    }

    /// Adds the elements of a set, and says whether that was all of them.
    fn widen(&mut self, shape: &mut Shape, set: &Operand<'a>, known: &Shape) -> Encoded<bool> {
        let form = match set {
            Operand::Set(set) => &set.form,
            _ => return self.widen_listed(shape, set),
        };
        let (mut is_finite, nothing) = (true, Shape::default());
        let mut field = |this: &mut Self, set: &Operand<'a>, keys: &[Value]| {
            let (mut field, mut within) = (Shape::default(), Shape::default());
            known.fields().filter(|it| keys.binary_search(it.0).is_ok()).for_each(|it| within.join(it.1));
            is_finite &= this.widen(&mut field, set, &within)?;
            if field.bits().saturating_mul(keys.len() as u64) > BITS {
                return Err(this.out.too_large("a state with too many bits"));
            }
            // A key needs some value, or there would be no such function.
            Ok(if field == nothing { within } else { field })
        };
        match form {
            Form::Nat | Form::Int | Form::Strings | Form::Any => return Ok(false),
            Form::Range(Term::Known(Value::Int(low)), Term::Known(Value::Int(high))) if low <= high => {
                shape.add_range(*low, *high)
            }
            Form::Powerset(elements) => return self.widen_sets(shape, elements),
            Form::Seq(elements) => {
                let length = known.functions.as_ref().and_then(|functions| functions.lengths()).map_or(0, |it| it.1);
                let element = field(self, elements, &(1..=length as i64).map(Value::Int).collect::<Vec<_>>())?;
                shape.add_sequences(0..=length, &element);
                return Ok(false);
            }
            Form::Functions(keys, range) | Form::Partial(keys, range) => {
                let keys: Vec<_> = self.list(keys)?.into_iter().map(|key| key.0).collect();
                let range = field(self, range, &keys)?;
                if keys.is_empty() || !range.is_empty() {
                    shape.add_functions(keys.into_iter().map(|key| (key, range.clone())).collect());
                }
                if matches!(form, Form::Partial(..)) {
                    shape.functions_mut().domains = Domains::Any;
                }
            }
            Form::Fields(fields) => {
                let each = |(key, set): &(Value, _)| Ok((key.clone(), field(self, set, core::slice::from_ref(key))?));
                let fields = fields.iter().map(each).collect::<Result<Vec<_>, Failure>>()?;
                if fields.iter().all(|field| !field.1.is_empty()) {
                    shape.add_functions(fields);
                }
            }
            Form::Union(parts) => {
                return parts.iter().try_fold(true, |all, part| Ok(self.widen(shape, &part.1, known)? && all));
            }
            Form::Terms(terms) => terms.iter().for_each(|term| shape.add_term(&term.1)),
            Form::Restricted(base, ..) | Form::Filter(base, ..) if !set.is_at_hand() => {
                return self.widen(shape, base, known);
            }
            _ => return self.widen_listed(shape, set),
        }
        Ok(is_finite)
    }

    fn widen_listed(&mut self, shape: &mut Shape, set: &Operand<'a>) -> Encoded<bool> {
        self.list(set)?.iter().filter(|member| member.1 != Lit::FALSE).for_each(|member| shape.add(&member.0));
        Ok(true)
    }
}
