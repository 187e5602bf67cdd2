//! The elements of a set, one at a time and in ascending order. Each is computed from its index, so that stepping
//! through a symbolic set holds only one of them in memory.

use alloc::vec::Vec;

use ravel_base::limits::{LISTED, STEPPED};
use ravel_tla_resolve::ExprId;

use crate::compare::check_distinct;
use crate::guard::Growing;
use crate::problem::{Fallible, Fault, Problem};
use crate::scope::Env;
use crate::size::Size;
use crate::{Evaluator, Items, Symbolic, Value};

pub struct Steps {
    candidates: Listing,
    /// The set itself, if some candidates may be outside it.
    only: Option<Value>,
}

#[derive(Clone)]
enum Listing {
    Elements(Items<Value>),
    Range {
        low: i64,
        len: u64,
    },
    Subsets(Items<Value>),
    /// Each key, with the values that it can have.
    Functions(Vec<(Value, Listing)>),
}

impl Steps {
    /// How many indices there are.
    pub fn len(&self) -> u64 {
        self.candidates.len()
    }
}

impl Listing {
    fn of(elements: Vec<Value>) -> Listing {
        Listing::Elements(Items::values(elements))
    }

    fn len(&self) -> u64 {
        match self {
            Listing::Elements(elements) => elements.len() as u64,
            Listing::Range { len, .. } => *len,
            Listing::Subsets(elements) => 2u64.saturating_pow(elements.len() as u32),
            Listing::Functions(keys) => keys.iter().fold(1, |count, (_, values)| count.saturating_mul(values.len())),
        }
    }

    fn get(&self, mut index: u64) -> Value {
        match self {
            Listing::Elements(elements) => elements[index as usize].clone(),
            Listing::Range { low, .. } => Value::Int(low + index as i64),
            Listing::Subsets(elements) => subset(elements, index),
            Listing::Functions(keys) => {
                // The last key varies fastest.
                let mut pairs = Vec::with_capacity(keys.len());
                for (key, values) in keys.iter().rev() {
                    let count = values.len();
                    pairs.push((key.clone(), values.get(index % count)));
                    index /= count;
                }
                pairs.reverse();
                Value::Function(Items::pairs(pairs))
            }
        }
    }
}

/// Smaller subsets come first, and among those of one size, those with the least elements.
pub fn subset(elements: &[Value], mut index: u64) -> Value {
    let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) as u64 / (i as u64 + 1));
    let mut size = 0;
    while index >= choose(elements.len(), size) {
        index -= choose(elements.len(), size);
        size += 1;
    }
    let mut chosen = Vec::with_capacity(size);
    for (position, element) in elements.iter().enumerate() {
        if chosen.len() == size {
            break;
        }
        let with_element = choose(elements.len() - position - 1, size - chosen.len() - 1);
        if index < with_element {
            chosen.push(element.clone());
        } else {
            index -= with_element;
        }
    }
    Value::Set(Items::values(chosen))
}

#[cold]
pub fn too_many(set: &Value, limit: u64) -> Fault {
    let size = Size::of(set);
    if size.is_infinite() {
        return Problem::Infinite(set.clone()).into();
    }
    Problem::TooMany { set: Some(set.clone()), count: size.count(), limit }.into()
}

/// The set that a filter, a difference or an intersection takes its elements from.
fn source(mut set: &Value) -> &Value {
    loop {
        set = match set {
            Value::Symbolic(parts, Symbolic::Intersection) if Size::of(&parts[1]).most < Size::of(&parts[0]).most => {
                &parts[1]
            }
            Value::Symbolic(parts, Symbolic::Intersection | Symbolic::Difference | Symbolic::Filter(_)) => &parts[0],
            _ => return set,
        };
    }
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(crate) fn steps_of(&mut self, set: ExprId, env: &Env) -> Fallible<Steps> {
        let value = self.set(set, env)?;
        self.steps(&value).map_err(|fault| fault.at(set, &env.scope))
    }

    #[inline(never)]
    pub(crate) fn steps(&mut self, set: &Value) -> Fallible<Steps> {
        let source = source(set);
        Ok(Steps { candidates: self.listing(source)?, only: (!core::ptr::eq(source, set)).then(|| set.clone()) })
    }

    /// The element at an index. Some indices may have none.
    #[inline(never)]
    pub(crate) fn step(&mut self, steps: &Steps, index: u64) -> Fallible<Option<Value>> {
        self.spend(1)?;
        let element = self.built(steps.candidates.get(index))?;
        match &steps.only {
            Some(set) if !self.contains(set, &element)? => Ok(None),
            _ => Ok(Some(element)),
        }
    }

    fn listing(&mut self, set: &Value) -> Fallible<Listing> {
        let Value::Symbolic(parts, form) = set else { return Ok(Listing::Elements(self.list(set)?)) };
        let size = Size::of(set);
        if size.least > STEPPED.into() {
            return Err(too_many(set, STEPPED));
        }
        let listing = self.nested(|this| {
            Ok(match (form, &parts[..]) {
                _ if size.most == 0 => Listing::of(Vec::new()),
                (Symbolic::Range, [Value::Int(low), _]) => Listing::Range { low: *low, len: size.most as u64 },
                (Symbolic::Seq, [elements]) if this.list(elements)?.is_empty() => Listing::Functions(Vec::new()),
                (Symbolic::Seq, _) => return Err(Problem::Infinite(set.clone()).into()),
                (Symbolic::Powerset, [elements]) => Listing::Subsets(this.list(elements)?),
                (Symbolic::Functions, [domain, range]) => {
                    let keys = this.list(domain)?;
                    let values = if keys.is_empty() { Listing::of(Vec::new()) } else { this.listing(range)? };
                    Listing::Functions(keys.iter().map(|key| (key.clone(), values.clone())).collect())
                }
                (Symbolic::Records, _) => {
                    this.functions(parts.as_chunks().0.iter().map(|[name, set]| (name.clone(), set)))?
                }
                (Symbolic::Product, _) => this.functions((1..).map(Value::Int).zip(parts.iter()))?,
                _ => Listing::Elements(this.list(set)?),
            })
        })?;
        if listing.len() > STEPPED { Err(too_many(set, STEPPED)) } else { Ok(listing) }
    }

    fn functions<'v>(&mut self, keys: impl Iterator<Item = (Value, &'v Value)>) -> Fallible<Listing> {
        keys.map(|(key, set)| Ok((key, self.listing(set)?))).collect::<Fallible<_>>().map(Listing::Functions)
    }

    /// All the elements at once.
    #[inline(never)]
    pub(crate) fn list(&mut self, set: &Value) -> Fallible<Items<Value>> {
        if let Value::Set(elements) = set {
            return Ok(elements.clone());
        }
        if Size::of(set).least > LISTED.into() {
            return Err(too_many(set, LISTED));
        }
        let elements = self.nested(|this| match set {
            Value::Symbolic(parts, Symbolic::Union) => this.merged(set, parts),
            _ => this.collected(set),
        })?;
        let elements = Items::values(elements);
        self.built(Value::Set(elements.clone()))?;
        Ok(elements)
    }

    fn merged(&mut self, union: &Value, parts: &[Value]) -> Fallible<Vec<Value>> {
        let mut elements = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let part = self.list(part)?;
            self.spend(part.len())?;
            elements.extend_from_slice(&part);
            if index + 1 == parts.len() || elements.len() as u64 > 2 * LISTED {
                elements.sort();
                elements.dedup();
                if elements.len() as u64 > LISTED {
                    return Err(too_many(union, LISTED));
                }
            }
        }
        check_distinct(&elements)?;
        Ok(elements)
    }

    fn collected(&mut self, set: &Value) -> Fallible<Vec<Value>> {
        let steps = self.steps(set)?;
        let mut growing = Growing::default();
        for index in 0..steps.len() {
            if let Some(element) = self.step(&steps, index)? {
                if growing.values.len() as u64 == LISTED {
                    return Err(too_many(set, LISTED));
                }
                growing.push(element, &self.meter)?;
            }
        }
        Ok(growing.values)
    }
}
