//! The forms that bind identifiers to the elements of sets: quantifiers, CHOOSE, folds and `{e : x \in S}`.

use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::slice;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Bound, ExprId, LocalId, Pattern};

use super::scope::Binding;
use super::{Encoder, Env, Operand};
use crate::builder::Encoded;
use crate::term::Term;

/// Terms that may be in a set, each with whether it is. There may be repeats.
pub type Candidates = Vec<(Lit, Term)>;

type Locals<'a> = Vec<(LocalId, Binding<'a>)>;

impl<'a> Encoder<'a> {
    fn components(&mut self, tuple: &Term, count: usize) -> Encoded<Vec<Term>> {
        let mut elements = self.out.elements(tuple)?;
        elements.resize(elements.len().max(count + 1), (Lit::FALSE, Term::void()));
        self.out.fail_if(!elements[count - 1].0);
        self.out.fail_if(elements[count].0);
        Ok(elements.into_iter().take(count).map(|element| element.1).collect())
    }

    fn bind(&mut self, pattern: &Pattern, term: &Term, locals: &mut Locals<'a>) -> Encoded<()> {
        let value = |term: Term| Binding::Value(term.into());
        match pattern {
            Pattern::One(local) => locals.push((*local, value(term.clone()))),
            Pattern::Tuple(names) => {
                locals.extend(names.iter().copied().zip(self.components(term, names.len())?.into_iter().map(value)));
            }
        }
        Ok(())
    }

    /// Lets one bound stand for `argument`, or several for its components.
    pub(super) fn bind_argument(&mut self, bounds: &[Bound], argument: &Term, env: &Env<'a>) -> Encoded<Env<'a>> {
        let parts =
            if bounds.len() == 1 { Vec::from([argument.clone()]) } else { self.components(argument, bounds.len())? };
        let mut locals = Vec::new();
        bounds.iter().zip(&parts).try_for_each(|(bound, part)| self.bind(&bound.pattern, part, &mut locals))?;
        Ok(env.binding(locals))
    }

    pub(super) fn set_of(&mut self, bound: &Bound, env: &Env<'a>) -> Encoded<Operand<'a>> {
        match bound.set {
            Some(set) => self.set(set, env),
            None => {
                self.fail();
                Ok(Term::set(Vec::new()).into())
            }
        }
    }

    /// The candidates for each bound.
    pub(super) fn ranges(
        &mut self,
        bounds: &[Bound],
        env: &Env<'a>,
        mut candidates: impl FnMut(&mut Self, &Operand<'a>) -> Encoded<Candidates>,
    ) -> Encoded<Vec<Candidates>> {
        let range = |bound: &Bound| {
            let set = self.set_of(bound, env)?;
            self.nested(bound.set, |this| candidates(this, &set))
        };
        bounds.iter().map(range).collect()
    }

    /// Visits each combination, with whether it is one. The first bound varies fastest. `visit` works only where the
    /// combination is one and `live` is true, and gives the next `live`.
    pub(super) fn each_combination(
        &mut self,
        bounds: &[Bound],
        ranges: &[Candidates],
        env: &Env<'a>,
        mut visit: impl FnMut(&mut Self, Lit, &Env<'a>, Lit) -> Encoded<ControlFlow<(), Lit>>,
    ) -> Encoded<()> {
        let count = ranges.iter().fold(1u64, |count, range| count.saturating_mul(range.len() as u64));
        let mut live = Lit::TRUE;
        for index in 0..count {
            self.out.spend(4 * ranges.len())?;
            let mut rest = index;
            let mut next = |range: &'_ Candidates| {
                let at = (rest % range.len() as u64) as usize;
                rest /= range.len() as u64;
                range[at].clone()
            };
            let chosen: Vec<_> = ranges.iter().map(&mut next).collect();
            let guard = self.out.aig.all(chosen.iter().map(|it| it.0));
            if guard == Lit::FALSE {
                continue;
            }
            let flow = self.under(&[guard, live], |this| {
                let mut locals = Vec::with_capacity(bounds.len());
                bounds.iter().zip(&chosen).try_for_each(|(bound, it)| this.bind(&bound.pattern, &it.1, &mut locals))?;
                visit(this, guard, &env.binding(locals), live)
            })?;
            match flow {
                ControlFlow::Continue(next) if next != Lit::FALSE => live = next,
                _ => break,
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn quantified(&mut self, forall: bool, bounds: &[Bound], body: ExprId, env: &Env<'a>) -> Encoded<Lit> {
        let (ranges, mut undecided) = (self.ranges(bounds, env, Self::candidates)?, Lit::TRUE);
        self.each_combination(bounds, &ranges, env, |this, guard, inner, _| {
            let truth = this.boolean(body, inner)?;
            let decides = this.out.aig.and(guard, truth.negated_if(forall));
            undecided = this.out.aig.and(undecided, !decides);
            Ok(ControlFlow::Continue(undecided))
        })?;
        Ok(undecided.negated_if(!forall))
    }

    #[inline(never)]
    pub(super) fn choose(&mut self, bound: &Bound, body: ExprId, env: &Env<'a>) -> Encoded<Term> {
        let set = self.set_of(bound, env)?;
        let (mut choices, mut none) = (Vec::new(), Lit::TRUE);
        for (element, is_member) in self.list(&set)? {
            let (element, is_tried) = (Term::Known(element), self.out.aig.and(none, is_member));
            if is_tried != Lit::FALSE {
                let fits = self.under(&[is_tried], |this| {
                    let inner = this.bind_argument(slice::from_ref(bound), &element, env)?;
                    this.boolean(body, &inner)
                })?;
                let is_fit = self.out.aig.and(is_member, fits);
                choices.push((self.out.aig.and(none, is_fit), element));
                none = self.out.aig.and(none, !is_fit);
            }
        }
        self.out.fail_if(none);
        self.out.select(choices)
    }

    /// The value of `body` for each combination.
    pub(super) fn images<T>(
        &mut self,
        bounds: &[Bound],
        env: &Env<'a>,
        mut image: impl FnMut(&mut Self, &Env<'a>) -> Encoded<T>,
    ) -> Encoded<Vec<(Lit, T)>> {
        let (ranges, mut images) = (self.ranges(bounds, env, Self::candidates)?, Vec::new());
        self.each_combination(bounds, &ranges, env, |this, guard, inner, live| {
            images.push((guard, image(this, inner)?));
            this.check_count(images.len() as u64)?;
            Ok(ControlFlow::Continue(live))
        })?;
        Ok(images)
    }

    #[inline(never)]
    pub(super) fn map(&mut self, bounds: &[Bound], body: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let images = self.images(bounds, env, |this, inner| this.settled(body, inner))?;
        let set = self.enumerated(images)?;
        // Unlike `{a, b}`, it is an error at once if the elements are not distinct.
        if set.is_at_hand() { self.settle(set).map(Operand::Term) } else { Ok(set) }
    }

    #[inline(never)]
    pub(super) fn fold(&mut self, operator: ExprId, base: ExprId, set: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let (mut so_far, set) = (self.eval(base, env)?, self.set(set, env)?);
        let members: Vec<(Value, Lit)> = self.list(&set)?;
        for (element, is_member) in members {
            let operands = Vec::from([Term::Known(element).into(), so_far.clone()]);
            let next = self.under(&[is_member], |this| match this.call_with(operator, operands, env)? {
                // Rules that refer to rules would be followed by recursion, as deep as the set is large.
                rule @ Operand::Rule(_) => this.settle(rule).map(Operand::Term),
                operand => Ok(operand),
            })?;
            so_far = if is_member == Lit::TRUE {
                next
            } else {
                self.select(Vec::from([(is_member, next), (!is_member, so_far)]))?
            };
        }
        Ok(so_far)
    }
}
