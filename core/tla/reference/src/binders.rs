//! The forms that bind identifiers to the elements of sets: quantifiers, CHOOSE and set comprehensions.

use alloc::vec::Vec;
use core::slice;

use ravel_base::limits::LISTED;
use ravel_tla_resolve::{Bound, ExprId, LocalId, Pattern};

use crate::compare::check_distinct;
use crate::guard::Growing;
use crate::problem::{Fallible, Need, Problem};
use crate::scope::{Binding, Env};
use crate::size::Size;
use crate::steps::Steps;
use crate::{Evaluator, Items, Symbolic, Value};

/// The combinations of elements that the bounds of a binder can stand for. The first bound varies fastest.
pub struct Combinations<'a>(Vec<(&'a Pattern, Steps)>);

impl Combinations<'_> {
    /// How many indices there are.
    pub fn len(&self) -> u64 {
        self.0.iter().fold(1, |count, (_, steps)| count.saturating_mul(steps.len()))
    }

    /// The first bound that has no index at all.
    pub fn empty_bound(&self) -> Option<usize> {
        self.0.iter().position(|(_, steps)| steps.len() == 0)
    }
}

fn components(value: &Value, count: usize) -> Fallible<impl Iterator<Item = &Value>> {
    match value {
        Value::Function(pairs) if pairs.is_sequence() && pairs.len() == count => Ok(pairs.iter().map(|pair| &pair.1)),
        _ => Err(Problem::Mismatch(Need::Tuple(count), value.clone()).into()),
    }
}

fn bind(pattern: &Pattern, value: &Value, locals: &mut Vec<(LocalId, Binding)>) -> Fallible<()> {
    match pattern {
        Pattern::One(local) => locals.push((*local, Binding::Value(value.clone()))),
        Pattern::Tuple(names) => {
            locals.extend(names.iter().copied().zip(components(value, names.len())?.cloned().map(Binding::Value)));
        }
    }
    Ok(())
}

/// Lets one bound stand for `argument`, or several for its components.
#[inline(never)]
pub fn bind_argument(bounds: &[Bound], argument: &Value, env: &Env) -> Fallible<Env> {
    let mut locals = Vec::new();
    if let [bound] = bounds {
        bind(&bound.pattern, argument, &mut locals)?;
    } else {
        for (bound, component) in bounds.iter().zip(components(argument, bounds.len())?) {
            bind(&bound.pattern, component, &mut locals)?;
        }
    }
    Ok(env.within(env.scope.binding(locals)))
}

pub fn set_of(bound: &Bound) -> Fallible<ExprId> {
    Ok(bound.set.ok_or(Problem::Unbounded)?)
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(crate) fn combinations(&mut self, bounds: &'a [Bound], env: &Env) -> Fallible<Combinations<'a>> {
        let mut all = Vec::with_capacity(bounds.len());
        for bound in bounds {
            all.push((&bound.pattern, self.steps_of(set_of(bound)?, env)?));
        }
        Ok(Combinations(all))
    }

    /// The combination at an index. Some indices may have none.
    #[inline(never)]
    pub(crate) fn combination(&mut self, all: &Combinations, mut index: u64, env: &Env) -> Fallible<Option<Env>> {
        let mut locals = Vec::with_capacity(all.0.len());
        for (pattern, steps) in &all.0 {
            let Some(element) = self.step(steps, index % steps.len())? else { return Ok(None) };
            bind(pattern, &element, &mut locals)?;
            index /= steps.len();
        }
        Ok(Some(env.within(env.scope.binding(locals))))
    }

    #[inline(never)]
    pub(crate) fn quantified(&mut self, forall: bool, bounds: &'a [Bound], body: ExprId, env: &Env) -> Fallible<Value> {
        let all = self.combinations(bounds, env)?;
        for index in 0..all.len() {
            if let Some(inner) = self.combination(&all, index, env)?
                && self.boolean(body, &inner)? != forall
            {
                return Ok(Value::Bool(!forall));
            }
        }
        Ok(Value::Bool(forall))
    }

    #[inline(never)]
    pub(crate) fn choose(&mut self, bound: &Bound, body: ExprId, env: &Env) -> Fallible<Value> {
        let expr = set_of(bound)?;
        let set = self.set(expr, env)?;
        let steps = self.steps(&set).map_err(|fault| fault.at(expr, &env.scope))?;
        for index in 0..steps.len() {
            if let Some(element) = self.step(&steps, index)?
                && self.boolean(body, &bind_argument(slice::from_ref(bound), &element, env)?)?
            {
                return Ok(element);
            }
        }
        Err(Problem::NoChoice(set).into())
    }

    #[inline(never)]
    pub(crate) fn filter(&mut self, bound: &'a Bound, body: ExprId, env: &Env) -> Fallible<Value> {
        let bounds = slice::from_ref(bound);
        let set = self.set(set_of(bound)?, env)?;
        let Some(steps) = self.steps_if_listable(&set)? else {
            let rule = self.keep(bounds, body, env);
            return self.built(Value::symbolic(Symbolic::Filter(rule), Vec::from([set])));
        };
        let mut kept = Growing::default();
        for index in 0..steps.len() {
            if let Some(element) = self.step(&steps, index)?
                && self.boolean(body, &bind_argument(bounds, &element, env)?)?
            {
                kept.push(element, &self.meter)?;
            }
        }
        self.built(Value::Set(Items::values(kept.values)))
    }

    /// Nothing for a set that is infinite or too large, or whose elements are not distinct.
    #[inline(never)]
    pub(crate) fn steps_if_listable(&mut self, set: &Value) -> Fallible<Option<Steps>> {
        if !Size::of(set).can_be_listed() {
            return Ok(None);
        }
        self.steps(set).map(Some).or_else(|fault| if fault.is_mixed() { Ok(None) } else { Err(fault) })
    }

    #[inline(never)]
    pub(crate) fn map(&mut self, bounds: &'a [Bound], body: ExprId, env: &Env) -> Fallible<Value> {
        let mut elements = Growing::default();
        for image in self.images(bounds, body, env)? {
            elements.push(self.settle(image)?, &self.meter)?;
        }
        let mut elements = elements.values;
        elements.sort();
        elements.dedup();
        check_distinct(&elements)?;
        self.built(Value::Set(Items::values(elements)))
    }

    /// The value of `body` for each combination.
    #[inline(never)]
    pub(crate) fn images(&mut self, bounds: &'a [Bound], body: ExprId, env: &Env) -> Fallible<Vec<Value>> {
        let all = self.combinations(bounds, env)?;
        if all.len() > LISTED {
            let count = (all.len() < u64::MAX).then_some(all.len().into());
            return Err(Problem::TooMany { set: None, count, limit: LISTED }.into());
        }
        let mut images = Growing::default();
        for index in 0..all.len() {
            if let Some(inner) = self.combination(&all, index, env)? {
                images.push(self.eval(body, &inner)?, &self.meter)?;
            }
        }
        Ok(images.values)
    }
}
