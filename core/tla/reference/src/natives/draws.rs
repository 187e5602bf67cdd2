//! Random draws. From a set that is small enough to list, a draw picks a place in ascending order, so that the result is
//! the same whether or not the set is listed.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::limits::LISTED;

use super::sets::check_count;
use super::{Caller, concrete, digest, mix, natural, wrong};
use crate::guard::Growing;
use crate::problem::{Fallible, Fault};
use crate::size::Size;
use crate::steps::{subset, too_many};
use crate::{Evaluator, Items, Symbolic, Value};

/// How many of its elements stand for a set when draws are told apart.
const SAMPLES: u64 = 8;

/// A set to draw from: a `Range` of two integers, the `Powerset` of a listed set, or `Records` with keys of any kind.
pub fn unlisted(form: Symbolic, parts: Vec<Value>) -> Value {
    Value::symbolic(form, parts)
}

impl Evaluator<'_> {
    /// The set in one of the forms of [`unlisted`], or else listed.
    pub(crate) fn drawable(&mut self, set: &Value) -> Fallible<Value> {
        let Value::Symbolic(parts, form) = set else { return Ok(set.clone()) };
        let choices: Vec<(Value, &Value)> = match form {
            _ if Size::of(set).is_infinite() => return Err(too_many(set, LISTED)),
            _ if Size::of(set).most == 0 => return Ok(Value::set(Vec::new())),
            Symbolic::Range => return Ok(set.clone()),
            Symbolic::Powerset => return Ok(unlisted(*form, Vec::from([Value::Set(self.list(&parts[0])?)]))),
            Symbolic::Functions => self.list(&parts[0])?.iter().map(|key| (key.clone(), &parts[1])).collect(),
            Symbolic::Records => parts.as_chunks().0.iter().map(|[name, set]| (name.clone(), set)).collect(),
            Symbolic::Product => (1..).map(Value::Int).zip(parts.iter()).collect(),
            _ => return Ok(Value::Set(self.list(set)?)),
        };
        let mut parts = Vec::with_capacity(2 * choices.len());
        for (key, set) in choices {
            parts.extend([key, self.nested(|this| this.drawable(set))?]);
        }
        Ok(unlisted(Symbolic::Records, parts))
    }
}

/// The number of elements, if a draw goes by their places.
fn places(set: &Value) -> Option<u64> {
    Size::of(set).count().filter(|&count| count <= LISTED.into()).map(|count| count as u64)
}

fn nth(set: &Value, mut index: u64) -> Value {
    match set {
        Value::Set(elements) => elements[index as usize].clone(),
        Value::Symbolic(parts, _) => match &parts[..] {
            [Value::Int(low), Value::Int(_)] => Value::Int(low + index as i64),
            [Value::Set(elements)] => subset(elements, index),
            // The last key varies fastest.
            _ => Value::function(Vec::from_iter(parts.as_chunks().0.iter().rev().map(|[key, set]| {
                let count = places(set).unwrap_or(1);
                let place = index % count;
                index /= count;
                (key.clone(), nth(set, place))
            }))),
        },
        _ => set.clone(),
    }
}

/// The set is not empty.
fn pick(set: &Value, dice: &mut Rng) -> Value {
    match (places(set), set) {
        (None, Value::Symbolic(parts, _)) => match &parts[..] {
            [Value::Int(low), Value::Int(high)] => Value::Int(dice.i64(*low..=*high)),
            [Value::Set(elements)] => {
                Value::Set(Items::values(elements.iter().filter(|_| dice.bool()).cloned().collect()))
            }
            _ => Value::function(parts.as_chunks().0.iter().map(|[key, set]| (key.clone(), pick(set, dice))).collect()),
        },
        (count, _) => nth(set, dice.u64(..count.unwrap_or(1))),
    }
}

impl Caller<'_> {
    fn dice(&mut self, numbers: &[u64], set: &Value) -> Rng {
        let elements = match places(set) {
            Some(count) => {
                let samples = count.min(SAMPLES);
                (1..=samples).map(|at| digest(&nth(set, at * count / samples - 1))).fold(count, mix)
            }
            None => digest(&pick(set, &mut Rng::with_seed(0))),
        };
        self.context.dice(numbers.iter().copied().fold(elements, mix))
    }

    pub(super) fn random_element(&mut self, set: &Value) -> Fallible<Value> {
        if places(set) == Some(0) {
            let message = "there is no element to draw, since the set is empty".into();
            return Err(Fault::error("nothing-to-choose", message, "test first that the set is not empty"));
        }
        concrete(&pick(set, &mut self.dice(&[], set))).cloned()
    }

    /// All of the set, if it has fewer than `size` elements.
    pub(super) fn random_subset(&mut self, size: &Value, set: &Value) -> Fallible<Value> {
        let size = natural(size)?;
        let (mut dice, mut chosen) = (self.dice(&[size], set), Growing::default());
        if let Some(count) = places(set) {
            // Floyd's method.
            let mut taken = BTreeSet::new();
            for last in count.saturating_sub(size)..count {
                if !taken.insert(dice.u64(..=last)) {
                    taken.insert(last);
                }
            }
            taken.into_iter().try_for_each(|place| self.add(&mut chosen, nth(set, place)))?;
        } else {
            check_count(Some(size.into()))?;
            let mut taken = BTreeSet::new();
            while (taken.len() as u64) < size {
                let element = pick(set, &mut dice);
                if taken.insert(digest(&element)) {
                    self.add(&mut chosen, element)?;
                }
            }
        }
        concrete(&Value::set(chosen.values)).cloned()
    }

    /// `count` subsets with `size` elements on average. Some of them may be the same.
    pub(super) fn random_subsets(&mut self, count: &Value, size: &Value, set: &Value) -> Fallible<Value> {
        let (picks, mean, total) = (natural(count)?, natural(size)?, places(set).ok_or_else(|| too_many(set, LISTED))?);
        if mean > total {
            return Err(wrong("a size that is at most that of the set", size));
        }
        if total < 63 && picks > 1 << total {
            return Err(wrong("a count that is at most the number of subsets", count));
        }
        check_count(Some(picks.into()))?;
        let (mut dice, mut subsets) = (self.dice(&[picks, mean], set), Growing::default());
        for _ in 0..picks {
            self.meter.poll()?;
            let elements = (0..total).filter(|_| dice.u64(..total) < mean).map(|place| nth(set, place));
            self.add(&mut subsets, Value::Set(Items::values(elements.collect())))?;
        }
        concrete(&Value::set(subsets.values)).cloned()
    }
}
