//! Sets of arrangements and selections, each made in ascending order.

use alloc::vec::Vec;

use ravel_base::limits::LISTED;

use super::{Caller, elements};
use crate::guard::Growing;
use crate::problem::{Fallible, Problem};
use crate::{Items, Value};

const ELEMENTS_PER_POLL: usize = 1024;

pub fn is_a_bag(value: &Value) -> Fallible<Value> {
    Ok(Value::Bool(match value {
        Value::Function(pairs) => pairs.iter().all(|pair| matches!(pair.1, Value::Int(1..))),
        Value::Rule(_) => return Err(Problem::Untabulated(value.clone()).into()),
        _ => false,
    }))
}

/// `count` is absent if it is beyond counting.
pub fn check_count(count: Option<u128>) -> Fallible<()> {
    match count {
        Some(count) if count <= LISTED.into() => Ok(()),
        _ => Err(Problem::TooMany { set: None, count, limit: LISTED }.into()),
    }
}

impl Caller<'_> {
    /// The one-to-one functions from the first of the ascending `keys` onto `set`.
    pub(super) fn arrangements(&self, set: &Value, keys: impl Iterator<Item = Value> + Clone) -> Fallible<Value> {
        let elements = elements(set)?;
        check_count((1..=elements.len() as u128).try_fold(1, u128::checked_mul))?;
        let (mut order, mut all): (Vec<_>, _) = ((0..elements.len()).collect(), Growing::default());
        loop {
            let pairs = keys.clone().zip(order.iter().map(|&at| elements[at].clone()));
            self.add(&mut all, Value::Function(Items::pairs(pairs.collect())))?;
            // The next order raises the last place that can be raised, by as little as possible.
            let Some(place) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else { break };
            let (front, rest) = order.split_at_mut(place + 1);
            rest.reverse();
            let next = rest.partition_point(|&at| at < front[place]);
            core::mem::swap(&mut front[place], &mut rest[next]);
        }
        Ok(Value::Set(Items::values(all.values)))
    }

    pub(super) fn subsets_of_size(&self, size: i64, set: &Value) -> Fallible<Value> {
        let elements = elements(set)?;
        let Some(size) = usize::try_from(size).ok().filter(|&size| size <= elements.len()) else {
            return Ok(Value::set(Vec::new()));
        };
        let (total, spare) = (elements.len() as u128, elements.len() - size);
        check_count(
            (0..size.min(spare) as u128).try_fold(1, |ways, i| Some((total - i).checked_mul(ways)? / (i + 1))),
        )?;
        let (mut chosen, mut all): (Vec<_>, _) = ((0..size).collect(), Growing::default());
        loop {
            self.add(&mut all, Value::Set(Items::values(chosen.iter().map(|&at| elements[at].clone()).collect())))?;
            let Some(place) = (0..size).rfind(|&place| chosen[place] < place + spare) else { break };
            let first = chosen[place] + 1;
            chosen[place..].iter_mut().zip(first..).for_each(|(at, next)| *at = next);
        }
        Ok(Value::Set(Items::values(all.values)))
    }

    /// Adds to a list within the time and the memory of the run.
    pub(super) fn add(&self, list: &mut Growing, value: Value) -> Fallible<()> {
        list.push(value, self.meter)?;
        if list.values.len().is_multiple_of(ELEMENTS_PER_POLL) {
            self.meter.poll()?;
        }
        Ok(())
    }
}
