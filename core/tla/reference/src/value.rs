//! Values, and the order in which sets hold them.
//!
//! `==` and `<` here compare how two values are built. That is total, unlike the `=` of TLA+.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Deref;

use ravel_tla_resolve::{ModelValueId, Spec, StringId};

use crate::Text;

#[derive(Clone, Debug)]
pub enum Value {
    Model {
        id: ModelValueId,
        name: Text,
    },
    Bool(bool),
    Int(i64),
    String {
        /// Absent for a text that appears nowhere in the spec.
        rank: Option<StringId>,
        text: Text,
    },
    /// The elements, ascending.
    Set(Items<Value>),
    /// A set that is not listed. Never part of a state.
    Symbolic(Items<Value>, Symbolic),
    /// Keys with their values, ascending by key. Tuples, sequences and records are functions too.
    Function(Items<(Value, Value)>),
    /// A function whose domain cannot be listed. Never part of a state.
    Rule(Arc<Rule>),
}

/// How a set that is not listed is made from its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbolic {
    Nat,
    Int,
    Strings,
    Any,
    /// Two integers, the first not above the second.
    Range,
    Seq,
    Powerset,
    /// The domain and the range.
    Functions,
    /// Each field's name followed by its set, ascending by name.
    Records,
    Product,
    Union,
    Intersection,
    Difference,
    /// The elements of the one part that satisfy a condition.
    Filter(RuleId),
}

/// An expression that the evaluator keeps, with its scope, until the call that made it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(pub(crate) u64);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub(crate) id: RuleId,
    pub(crate) domain: Value,
    /// What EXCEPT has changed, ascending by key.
    pub(crate) changes: Items<(Value, Value)>,
}

/// The shared contents of a set or function. It reads as a slice.
#[derive(Clone, Debug)]
pub struct Items<T>(Arc<Contents<T>>);

#[derive(Debug)]
struct Contents<T> {
    items: Vec<T>,
    depth: u32,
    concrete: bool,
}

impl Items<Value> {
    pub(crate) fn values(items: Vec<Value>) -> Self {
        let depth = 1 + items.iter().map(Value::depth).max().unwrap_or(0);
        let concrete = items.iter().all(Value::is_concrete);
        Self(Arc::new(Contents { items, depth, concrete }))
    }
}

impl Items<(Value, Value)> {
    pub(crate) fn pairs(items: Vec<(Value, Value)>) -> Self {
        let depth = 1 + items.iter().map(|(key, value)| key.depth().max(value.depth())).max().unwrap_or(0);
        let concrete = items.iter().all(|(key, value)| key.is_concrete() && value.is_concrete());
        Self(Arc::new(Contents { items, depth, concrete }))
    }

    pub fn at(&self, key: &Value) -> Option<&Value> {
        self.binary_search_by(|pair| pair.0.cmp(key)).ok().map(|index| &self[index].1)
    }

    pub fn domain(&self) -> Value {
        Value::Set(Items::values(self.iter().map(|pair| pair.0.clone()).collect()))
    }

    /// Whether the keys are `1..n`.
    pub fn is_sequence(&self) -> bool {
        // The keys ascend, so the two ends decide.
        match (self.first(), self.last()) {
            (Some((Value::Int(1), _)), Some((Value::Int(last), _))) => *last == self.len() as i64,
            _ => self.is_empty(),
        }
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0.items
    }
}

impl Value {
    pub fn string(spec: &Spec, text: &str) -> Value {
        let ranked = &spec.strings[..spec.strings.len() - spec.unranked];
        let rank = ranked.iter().position(|known| known == text).map(|rank| StringId(rank as u32));
        Value::String { rank, text: text.into() }
    }

    pub fn literal(spec: &Spec, id: StringId) -> Value {
        let is_ranked = (id.0 as usize) < spec.strings.len() - spec.unranked;
        Value::String { rank: is_ranked.then_some(id), text: spec[id].as_str().into() }
    }

    pub fn model(spec: &Spec, id: ModelValueId) -> Value {
        Value::Model { id, name: spec[id].as_str().into() }
    }

    /// Sorts the elements and drops repeats.
    pub fn set(mut elements: Vec<Value>) -> Value {
        elements.sort();
        elements.dedup();
        Value::Set(Items::values(elements))
    }

    /// Sorts the pairs. Of several with one key, the first counts.
    pub fn function(mut pairs: Vec<(Value, Value)>) -> Value {
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        Value::Function(Items::pairs(pairs))
    }

    pub fn tuple(elements: impl IntoIterator<Item = Value>) -> Value {
        Value::Function(Items::pairs((1..).map(Value::Int).zip(elements).collect()))
    }

    /// Zero for a scalar, and for any other value one more than its deepest element, key or part.
    pub fn depth(&self) -> u32 {
        match self {
            Value::Model { .. } | Value::Bool(_) | Value::Int(_) | Value::String { .. } => 0,
            Value::Set(items) | Value::Symbolic(items, _) => items.0.depth,
            Value::Function(pairs) => pairs.0.depth,
            Value::Rule(rule) => rule.changes.0.depth.max(1 + rule.domain.depth()),
        }
    }

    /// Whether every set in it is listed and every function tabulated, so that a state can hold it.
    pub fn is_concrete(&self) -> bool {
        match self {
            Value::Model { .. } | Value::Bool(_) | Value::Int(_) | Value::String { .. } => true,
            Value::Set(elements) => elements.0.concrete,
            Value::Function(pairs) => pairs.0.concrete,
            Value::Symbolic(..) | Value::Rule(_) => false,
        }
    }

    /// The memory that dropping this value would free, not counting what its elements hold.
    pub(crate) fn unshared_bytes(&self) -> usize {
        match self {
            Value::String { text, .. } => text.unshared_bytes(),
            Value::Set(elements) if Arc::strong_count(&elements.0) == 1 => size_of_val(&**elements),
            Value::Function(pairs) if Arc::strong_count(&pairs.0) == 1 => size_of_val(&**pairs),
            _ => 0,
        }
    }

    pub(crate) fn symbolic(form: Symbolic, parts: Vec<Value>) -> Value {
        Value::Symbolic(Items::values(parts), form)
    }

    fn kind_rank(&self) -> u8 {
        match self {
            Value::Model { .. } => 0,
            Value::Bool(_) => 1,
            Value::Int(_) => 2,
            Value::String { rank: Some(_), .. } => 3,
            Value::String { rank: None, .. } => 4,
            Value::Set(_) => 5,
            Value::Symbolic(..) => 6,
            Value::Function(_) => 7,
            Value::Rule(_) => 8,
        }
    }
}

impl Ord for Value {
    // WebAssembly is built for size.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Model { id: a, .. }, Value::Model { id: b, .. }) => a.cmp(b),
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::String { rank: Some(a), .. }, Value::String { rank: Some(b), .. }) => a.cmp(b),
            _ => self.cmp_otherwise(other),
        }
    }
}

impl Value {
    /// Apart from `cmp`, so that the usual keys and elements are compared without a call.
    #[inline(never)]
    fn cmp_otherwise(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::String { rank: None, text: a }, Value::String { rank: None, text: b }) => str::cmp(a, b),
            (Value::Set(a), Value::Set(b)) => a.cmp(b),
            (Value::Symbolic(a, a_form), Value::Symbolic(b, b_form)) => a_form.cmp(b_form).then_with(|| a.cmp(b)),
            (Value::Function(a), Value::Function(b)) => a.cmp(b),
            (Value::Rule(a), Value::Rule(b)) => a.cmp(b),
            _ => self.kind_rank().cmp(&other.kind_rank()),
        }
    }
}

impl Ord for Items<Value> {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.len().cmp(&other.len()).then_with(|| self[..].cmp(other))
    }
}

impl Ord for Items<(Value, Value)> {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        let pairs = || self.iter().zip(other.iter());
        let keys = || pairs().map(|(a, b)| a.0.cmp(&b.0)).find(|order| order.is_ne());
        let values = || pairs().map(|(a, b)| a.1.cmp(&b.1)).find(|order| order.is_ne());
        self.len().cmp(&other.len()).then_with(|| keys().or_else(values).unwrap_or(Ordering::Equal))
    }
}

macro_rules! ordered_by_cmp {
    ($($type:ty),*) => {$(
        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $type {}
    )*};
}

ordered_by_cmp!(Value, Items<Value>, Items<(Value, Value)>);
