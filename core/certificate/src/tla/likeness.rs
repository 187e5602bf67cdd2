//! When VIEW and SYMMETRY take two states for one: a permutation of the group maps what is seen of one to what is seen
//! of the other. Hashes only guide the search for it. Whole values decide.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use ravel_base::Stop;
use ravel_tla_reference::{Evaluator, Permutation, Value, listed_group};
use ravel_tla_resolve::ModelValueId;

use super::subject::Subject;
use crate::Refusal;

/// The largest group that is not a product of symmetric groups.
const LISTED: usize = 1 << 14;

pub struct Likeness<'a> {
    subject: &'a Subject,
    /// For each model value, the least one that the group can map it to.
    orbits: Vec<u32>,
    /// The model values that the group moves.
    moved: Vec<usize>,
    /// Absent if the group has every permutation that keeps each model value in its orbit.
    listed: Option<Vec<Permutation>>,
    hasher: DefaultHashBuilder,
}

fn orbits<'p>(values: usize, generators: impl Iterator<Item = &'p Permutation>) -> Vec<u32> {
    let mut orbits: Vec<u32> = (0..values as u32).collect();
    for (from, &to) in generators.flat_map(|images| images.iter().enumerate()) {
        let (one, other) = (orbits[from], orbits[to as usize]);
        if one != other {
            orbits.iter_mut().filter(|orbit| **orbit == one.max(other)).for_each(|orbit| *orbit = one.min(other));
        }
    }
    orbits
}

impl<'a> Likeness<'a> {
    /// `None` if the model tells all states apart.
    pub fn new(subject: &'a Subject) -> Result<Option<Self>, Refusal> {
        let (model, values) = (&subject.model, subject.model.spec.model_values.len());
        let generators = match &model.symmetry {
            None if model.view.is_none() => return Ok(None),
            None => Vec::new(),
            Some(symmetry) => {
                let generators =
                    subject.evaluator().generators(symmetry.expr).map_err(|error| subject.failed(error))?;
                generators.map_err(|_| Refusal::Unproved(format!("{} is no set of permutations", symmetry.name)))?
            }
        };
        let is_swap = |images: &&Permutation| (0..).zip(*images).filter(|&(from, &to)| from != to).count() == 2;
        let (all, swapped) = (orbits(values, generators.iter()), orbits(values, generators.iter().filter(is_swap)));
        // Swaps that connect an orbit generate all its permutations.
        let listed = (all != swapped).then(|| {
            listed_group(values, &generators, LISTED)
                .ok_or_else(|| Refusal::Undecided("its SYMMETRY is too large".into()))
        });
        let moved = (0..values).filter(|&at| all.iter().filter(|&&orbit| orbit == all[at]).count() > 1).collect();
        Ok(Some(Likeness { subject, orbits: all, moved, listed: listed.transpose()?, hasher: Default::default() }))
    }

    /// What is seen of a state.
    pub fn seen(&self, evaluator: &mut Evaluator, state: &[Value]) -> Result<Value, Refusal> {
        match &self.subject.model.view {
            Some(view) => evaluator.view(view.expr, state).map_err(|error| self.subject.failed(error)),
            None => Ok(Value::tuple(state.iter().cloned())),
        }
    }

    /// A hash of the value with a colour in place of each model value. It ignores the order of elements and keys.
    fn hash(&self, value: &Value, colours: &[u32]) -> u64 {
        let mix = |kind: u8, first: u64, second: u64| self.hasher.hash_one((kind, first, second));
        match value {
            Value::Model { id, .. } => mix(0, colours[id.0 as usize].into(), 0),
            Value::Bool(truth) => mix(1, (*truth).into(), 0),
            Value::Int(integer) => mix(2, *integer as u64, 0),
            Value::String { text, .. } => self.hasher.hash_one(&**text),
            Value::Set(elements) => {
                elements.iter().map(|element| mix(3, self.hash(element, colours), 0)).fold(3, u64::wrapping_add)
            }
            Value::Function(pairs) => {
                let pair = |(key, value): &(Value, Value)| mix(4, self.hash(key, colours), self.hash(value, colours));
                pairs.iter().map(pair).fold(4, u64::wrapping_add)
            }
            Value::Symbolic(..) | Value::Rule(_) => 0,
        }
    }

    /// A number that is the same for values that are alike: it sums up the part that each model value plays.
    pub fn key(&self, seen: &Value) -> u64 {
        let mut colours = self.orbits.clone();
        self.moved.iter().fold(self.hash(seen, &self.orbits), |key, &marked| {
            colours[marked] = u32::MAX;
            let part = self.hasher.hash_one(self.hash(seen, &colours));
            colours[marked] = self.orbits[marked];
            key.wrapping_add(part)
        })
    }

    pub fn are_alike(&self, one: &Value, other: &Value) -> Result<bool, Stop> {
        let identity: Permutation = (0..self.orbits.len() as u32).collect();
        let Some(listed) = &self.listed else { return self.search(one, other, identity) };
        let wanted = self.hash(other, &identity);
        for images in listed {
            self.subject.meter.poll()?;
            if self.hash(one, images) == wanted && self.permuted(one, images) == *other {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Chooses an image for each moved value in turn. A value and its image get a colour of their own, and a choice
    /// is taken back when the two sides then hash differently.
    fn search(&self, one: &Value, other: &Value, mut images: Permutation) -> Result<bool, Stop> {
        let (mut left, mut right) = (self.orbits.clone(), self.orbits.clone());
        // For each value so far, how many images it has tried.
        let mut tried = vec![0];
        while let Some(count) = tried.pop() {
            let Some(&from) = self.moved.get(tried.len()) else {
                if self.permuted(one, &images) == *other {
                    return Ok(true);
                }
                continue;
            };
            self.subject.meter.poll()?;
            let (orbit, colour) = (self.orbits[from], (self.orbits.len() + from) as u32);
            right.iter_mut().filter(|old| **old == colour).for_each(|old| *old = orbit);
            left[from] = orbit;
            let Some(next) = (count..self.moved.len()).find(|&at| right[self.moved[at]] == orbit) else { continue };
            let to = self.moved[next];
            (left[from], right[to], images[from]) = (colour, colour, to as u32);
            tried.push(next + 1);
            if self.hash(one, &left) == self.hash(other, &right) {
                tried.push(0);
            }
        }
        Ok(false)
    }

    fn permuted(&self, value: &Value, images: &[u32]) -> Value {
        match value {
            Value::Model { id, .. } => Value::model(&self.subject.model.spec, ModelValueId(images[id.0 as usize])),
            Value::Set(elements) => Value::set(elements.iter().map(|element| self.permuted(element, images)).collect()),
            Value::Function(pairs) => Value::function(
                pairs.iter().map(|(key, value)| (self.permuted(key, images), self.permuted(value, images))).collect(),
            ),
            _ => value.clone(),
        }
    }
}
