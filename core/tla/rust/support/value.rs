//! Untyped TLA+ values. Traces are read into them, and they have TLA+'s order.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::convert::{MODEL_VALUES, STRINGS};

/// A string or a model value is its position among those of the spec.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Model(usize),
    Bool(bool),
    Int(i64),
    Str(usize),
    Set(Elements),
    /// The keys, and the value of each. Sequences, tuples and records are functions.
    Function(Elements, Vec<Value>),
}

/// They ascend. Of two sets, the one with fewer elements is the lesser.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Elements(pub Vec<Value>);

impl Ord for Elements {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Elements {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Value {
    pub fn set(elements: impl IntoIterator<Item = Value>) -> Value {
        let sorted: BTreeSet<_> = elements.into_iter().collect();
        Value::Set(Elements(sorted.into_iter().collect()))
    }

    pub fn function(pairs: impl IntoIterator<Item = (Value, Value)>) -> Value {
        let sorted: BTreeMap<_, _> = pairs.into_iter().collect();
        let (keys, values) = sorted.into_iter().unzip();
        Value::Function(Elements(keys), values)
    }

    pub fn sequence(items: impl IntoIterator<Item = Value>) -> Value {
        Value::function((1..).map(Value::Int).zip(items))
    }

    pub fn record(fields: impl IntoIterator<Item = (usize, Value)>) -> Value {
        Value::function(fields.into_iter().map(|(name, it)| (Value::Str(name), it)))
    }

    pub fn read<T: Tla>(&self) -> Option<T> {
        T::from_value(self)
    }

    pub fn is_model(&self, position: usize) -> bool {
        *self == Value::Model(position)
    }

    /// The items of a sequence.
    pub fn items(&self) -> Option<&[Value]> {
        let Value::Function(keys, values) = self else {
            return None;
        };
        let counts = (1..).zip(&keys.0).all(|(at, key)| *key == Value::Int(at));
        counts.then_some(values)
    }

    /// The values of a record that has just these fields.
    pub fn fields(&self, names: &[usize]) -> Option<&[Value]> {
        let Value::Function(keys, values) = self else {
            return None;
        };
        let names = names.iter().map(|&name| Value::Str(name));
        keys.0.iter().cloned().eq(names).then_some(values)
    }

    /// With each model value replaced by its image.
    pub fn permuted(&self, images: &[usize]) -> Value {
        let permute = |value: &Value| value.permuted(images);
        match self {
            Value::Model(position) => Value::Model(images[*position]),
            Value::Set(elements) => Value::set(elements.0.iter().map(permute)),
            Value::Function(keys, values) => {
                Value::function(keys.0.iter().map(permute).zip(values.iter().map(permute)))
            }
            _ => self.clone(),
        }
    }
}

/// In TLA+ syntax.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = |all: &[Value]| all.iter().map(Value::to_string).collect::<Vec<_>>();
        match self {
            Value::Model(position) => f.write_str(MODEL_VALUES[*position]),
            Value::Bool(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Value::Int(number) => write!(f, "{number}"),
            Value::Str(position) => write!(f, "{:?}", STRINGS[*position]),
            Value::Set(elements) => write!(f, "{{{}}}", texts(&elements.0).join(", ")),
            Value::Function(_, values) if self.items().is_some() => {
                write!(f, "<<{}>>", texts(values).join(", "))
            }
            Value::Function(keys, values) => {
                let pairs = || keys.0.iter().zip(values);
                let field = |(key, value): (&Value, &Value)| match key {
                    Value::Str(name) => {
                        Some(format!("{} |-> {value}", STRINGS[*name].escape_debug()))
                    }
                    _ => None,
                };
                if let Some(fields) = pairs().map(field).collect::<Option<Vec<_>>>() {
                    return write!(f, "[{}]", fields.join(", "));
                }
                let pairs: Vec<_> = pairs().map(|(key, it)| format!("{key} :> {it}")).collect();
                write!(f, "({})", pairs.join(" @@ "))
            }
        }
    }
}

/// A type that holds TLA+ values.
pub trait Tla: Sized {
    fn to_value(&self) -> Value;

    /// `None` if the type does not have this value.
    fn from_value(value: &Value) -> Option<Self>;
}

/// The type of the elements of a set that is always empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nothing(());

impl Tla for Nothing {
    fn to_value(&self) -> Value {
        unreachable!("there is no such value")
    }

    fn from_value(_: &Value) -> Option<Self> {
        None
    }
}

macro_rules! scalar {
    ($type:ty, $variant:ident) => {
        impl Tla for $type {
            fn to_value(&self) -> Value {
                Value::$variant(*self)
            }

            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant(it) => Some(*it),
                    _ => None,
                }
            }
        }
    };
}

scalar!(bool, Bool);
scalar!(i64, Int);

impl<T: Tla + Ord> Tla for BTreeSet<T> {
    fn to_value(&self) -> Value {
        Value::set(self.iter().map(T::to_value))
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Set(elements) => elements.0.iter().map(Value::read).collect(),
            _ => None,
        }
    }
}

impl<T: Tla> Tla for Vec<T> {
    fn to_value(&self) -> Value {
        Value::sequence(self.iter().map(T::to_value))
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.items()?.iter().map(Value::read).collect()
    }
}

impl<K: Tla + Ord, V: Tla> Tla for BTreeMap<K, V> {
    fn to_value(&self) -> Value {
        Value::function(self.iter().map(|(key, it)| (key.to_value(), it.to_value())))
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Function(keys, values) = value else {
            return None;
        };
        let read = |(key, it): (&Value, &Value)| Some((key.read()?, it.read()?));
        keys.0.iter().zip(values).map(read).collect()
    }
}

macro_rules! tuples {
    ($($type:ident $item:ident)*) => {
        impl<$($type: Tla),*> Tla for ($($type,)*) {
            fn to_value(&self) -> Value {
                let ($($item,)*) = self;
                Value::sequence([$($item.to_value()),*])
            }

            fn from_value(value: &Value) -> Option<Self> {
                match value.items()? {
                    [$($item),*] => Some(($($item.read()?,)*)),
                    _ => None,
                }
            }
        }
        shorter_tuples!($($type $item)*);
    };
}

macro_rules! shorter_tuples {
    () => {};
    ($type:ident $item:ident $($rest:ident)*) => {
        tuples!($($rest)*);
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
