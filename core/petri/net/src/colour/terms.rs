//! Terms with their names resolved, and their values under a binding.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::limits;

/// In a binding, for a variable that has no value yet.
pub(super) const UNBOUND: u64 = u64::MAX;

/// A colour of a basic sort. Truth is 1.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Constant(u64),
    Variable(usize),
    /// Adds `by`, and wraps at `size`.
    Shift {
        of: Box<Value>,
        by: u64,
        size: u64,
    },
    Part(Box<Value>, Rc<[u64]>),
    Not(Box<Value>),
    /// A conjunction, or else a disjunction.
    Junction {
        all: bool,
        parts: Vec<Value>,
    },
    /// Whether the first, plus an offset, compares with the second in this way.
    Compare(Box<[Value; 2]>, i64, Ordering),
}

impl Value {
    /// `None` if the variables that are bound do not decide it.
    pub fn get(&self, binding: &[u64]) -> Option<u64> {
        match self {
            Value::Constant(colour) => Some(*colour),
            Value::Variable(at) => Some(binding[*at]).filter(|&colour| colour != UNBOUND),
            Value::Shift { of, by, size } => Some((of.get(binding)? + by) % size),
            Value::Part(of, parts) => Some(parts[of.get(binding)? as usize]),
            Value::Not(inner) => Some(1 - inner.get(binding)?),
            Value::Junction { all, parts } => {
                let mut result = Some(u64::from(*all));
                for part in parts {
                    match part.get(binding) {
                        Some(truth) if truth != u64::from(*all) => return Some(truth),
                        Some(_) => {}
                        None => result = None,
                    }
                }
                result
            }
            Value::Compare(sides, offset, order) => {
                let (left, right) = (sides[0].get(binding)? as i64, sides[1].get(binding)? as i64);
                Some(u64::from((left + offset).cmp(&right) == *order))
            }
        }
    }

    /// Adds the variables that it reads, and returns its size.
    pub fn variables(&self, found: &mut Vec<usize>) -> usize {
        1 + match self {
            Value::Constant(_) => 0,
            Value::Variable(at) => {
                found.extend((!found.contains(at)).then_some(*at));
                0
            }
            Value::Shift { of, .. } | Value::Part(of, _) | Value::Not(of) => of.variables(found),
            Value::Junction { parts, .. } => parts.iter().map(|part| part.variables(found)).sum(),
            Value::Compare(sides, ..) => sides.iter().map(|side| side.variables(found)).sum(),
        }
    }

    pub fn negated(self) -> Value {
        Value::Not(Box::new(self))
    }
}

/// The components of one colour, each with the size of its sort.
pub(super) type Tuple = Vec<(Value, u64)>;

/// A multiset of colours.
#[derive(Clone, Debug)]
pub(super) enum Bag {
    One(Tuple),
    /// One of each colour of a sort of this size.
    All(u64),
    /// Times a positive number.
    Scaled(i64, Box<Bag>),
    Sum(Vec<Bag>),
    /// A count that would be below zero is zero.
    Difference(Box<[Bag; 2]>),
    /// Every way to join a colour of each, which comes with the size of its sort.
    Product(Vec<(Bag, u64)>),
}

/// Why a multiset was not listed.
pub(super) enum Excess {
    Colours,
    Tokens,
}

/// Lists multisets.
#[derive(Default)]
pub(super) struct Lister {
    /// Colours with their counts.
    list: Vec<(u64, i64)>,
    /// How many entries have been made, including those of operands.
    pub work: usize,
}

impl Lister {
    /// In ascending order of colours, with positive counts. Every variable must be bound.
    pub fn list(&mut self, bag: &Bag, binding: &[u64]) -> Result<&[(u64, i64)], Excess> {
        self.list.clear();
        self.work = 0;
        self.add_merged(bag, binding)?;
        Ok(&self.list)
    }

    fn make_room(&mut self, entries: u64) -> Result<(), Excess> {
        self.work = self.work.saturating_add(usize::try_from(entries).unwrap_or(usize::MAX));
        if self.work > limits::LISTED { Err(Excess::Colours) } else { Ok(()) }
    }

    fn add_merged(&mut self, bag: &Bag, binding: &[u64]) -> Result<(), Excess> {
        let start = self.list.len();
        self.add(bag, binding)?;
        self.list[start..].sort_unstable();
        let mut end = start;
        for at in start..self.list.len() {
            let (colour, count) = self.list[at];
            if end > start && self.list[end - 1].0 == colour {
                self.list[end - 1].1 = within_limit(self.list[end - 1].1 + count)?;
            } else if count > 0 {
                self.list[end] = (colour, count);
                end += 1;
            }
        }
        self.list.truncate(end);
        Ok(())
    }

    fn add(&mut self, bag: &Bag, binding: &[u64]) -> Result<(), Excess> {
        let start = self.list.len();
        self.make_room(1)?;
        match bag {
            Bag::One(tuple) => self.list.push((colour(tuple, binding), 1)),
            Bag::All(size) => {
                self.make_room(*size)?;
                self.list.extend((0..*size).map(|colour| (colour, 1)));
            }
            Bag::Scaled(factor, inner) => {
                self.add(inner, binding)?;
                for entry in &mut self.list[start..] {
                    entry.1 = within_limit(entry.1.saturating_mul(*factor))?;
                }
            }
            Bag::Sum(parts) => parts.iter().try_for_each(|part| self.add(part, binding))?,
            Bag::Difference(sides) => {
                self.add_merged(&sides[0], binding)?;
                let middle = self.list.len();
                self.add(&sides[1], binding)?;
                let (kept, removed) = self.list[start..].split_at_mut(middle - start);
                for &mut (colour, count) in removed {
                    if let Ok(at) = kept.binary_search_by_key(&colour, |entry| entry.0) {
                        kept[at].1 = (kept[at].1 - count).max(0);
                    }
                }
                self.list.truncate(middle);
            }
            Bag::Product(factors) => {
                self.list.push((0, 1));
                for (factor, size) in factors {
                    let middle = self.list.len();
                    self.add_merged(factor, binding)?;
                    let end = self.list.len();
                    self.make_room((middle - start) as u64 * (end - middle) as u64)?;
                    for (left, right) in (start..middle).flat_map(|left| (middle..end).map(move |right| (left, right)))
                    {
                        let (left, right) = (self.list[left], self.list[right]);
                        self.list.push((left.0 * size + right.0, within_limit(left.1.saturating_mul(right.1))?));
                    }
                    self.list.drain(start..end);
                }
            }
        }
        Ok(())
    }
}

fn within_limit(count: i64) -> Result<i64, Excess> {
    if count > limits::TOKENS { Err(Excess::Tokens) } else { Ok(count) }
}

fn colour(tuple: &Tuple, binding: &[u64]) -> u64 {
    tuple.iter().fold(0, |colour, (value, size)| colour * size + value.get(binding).unwrap_or(0))
}

impl Bag {
    /// Adds tuples that are in it under every binding.
    pub fn sure_tuples<'a>(&'a self, found: &mut Vec<&'a Tuple>) {
        match self {
            Bag::One(tuple) => found.push(tuple),
            Bag::Scaled(_, inner) => inner.sure_tuples(found),
            Bag::Sum(parts) => parts.iter().for_each(|part| part.sure_tuples(found)),
            Bag::All(_) | Bag::Difference(_) | Bag::Product(_) => {}
        }
    }
}
