//! A value is one word. Its low three bits are a tag:
//!
//! | Tag | The other 61 bits |
//! |---|---|
//! | 0 | the address of an immutable [`Object`] |
//! | 1, 2, 3 | an integer, the rank of a string, the rank of a model value |
//! | 4 | a boolean, or a marker that stands in a slot and never in a value |
//! | 5, 6, 7 | a set of values with tag 1, 2 or 3 and payloads below 61, as a bit mask |
//!
//! Every value but a symbolic one has exactly one form, so equal values have equal words or equal hashes.

mod arena;
mod hash;
mod object;
mod order;

use core::num::NonZeroU64;

pub(crate) use arena::Arena;
pub(crate) use hash::Hash;
pub(crate) use object::{Draft, Facts, Kind, Object, Space, copy_values, offsets};
pub(crate) use order::{distinct, order};

pub(crate) const INT: u64 = 1;
const STRING: u64 = 2;
const MODEL: u64 = 3;
const SPECIAL: u64 = 4;
/// A mask's tag is that of its elements plus this.
pub(crate) const MASK: u64 = 4;
pub(crate) const MASK_BITS: u64 = 61;

const BOOL: u64 = SPECIAL;
pub(crate) const PENDING: u64 = SPECIAL | 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, core::hash::Hash)]
#[repr(transparent)]
pub struct Value(NonZeroU64);

/// The kinds of value, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Model,
    Bool,
    Int,
    String,
    Set,
    SymbolicSet,
    Function,
    Rule,
}

impl Value {
    pub(crate) const FALSE: Value = Value::from_bits(BOOL);
    pub(crate) const TRUE: Value = Value::from_bits(BOOL | 32);
    pub(crate) const EMPTY: Value = Value::from_bits(INT + MASK);

    /// Every tag but that of an address has a bit set, so the fallback is never taken and compiles to nothing.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u64) -> Value {
        match NonZeroU64::new(bits) {
            Some(bits) => Value(bits),
            None => Value(NonZeroU64::MIN),
        }
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    fn tag(self) -> u64 {
        self.bits() & 7
    }

    #[inline(always)]
    fn payload(self) -> u64 {
        self.bits() >> 3
    }

    #[inline(always)]
    pub(crate) fn bool(value: bool) -> Value {
        Value::from_bits(BOOL | u64::from(value) << 5)
    }

    #[inline(always)]
    pub(crate) fn as_bool(self) -> Option<bool> {
        (self.bits() & !32 == BOOL).then_some(self == Value::TRUE)
    }

    /// An integer that fits a word.
    #[inline(always)]
    pub(crate) fn small(value: i64) -> Option<Value> {
        (value << 3 >> 3 == value).then(|| Value::from_bits((value << 3) as u64 | INT))
    }

    /// A length, an index or an address.
    #[inline(always)]
    pub(crate) fn count(value: usize) -> Value {
        Value::from_bits((value as u64) << 3 | INT)
    }

    #[inline(always)]
    pub(crate) fn as_count(self) -> usize {
        self.payload() as usize
    }

    #[inline(always)]
    pub(crate) fn as_small(self) -> Option<i64> {
        (self.tag() == INT).then_some(self.bits() as i64 >> 3)
    }

    #[inline(always)]
    pub(crate) fn as_int(self) -> Option<i64> {
        self.as_small().or_else(|| self.as_wide())
    }

    #[cold]
    fn as_wide(self) -> Option<i64> {
        let halves = self.of_kind(Kind::Wide)?.items();
        Some(halves[0].as_small()? << 32 | halves[1].as_small()?)
    }

    pub(crate) fn string(rank: u32) -> Value {
        Value::from_bits(u64::from(rank) << 3 | STRING)
    }

    pub(crate) fn as_string(self) -> Option<u32> {
        (self.tag() == STRING).then_some(self.payload() as u32)
    }

    pub(crate) fn model(rank: u32) -> Value {
        Value::from_bits(u64::from(rank) << 3 | MODEL)
    }

    #[inline(always)]
    pub(crate) fn as_model(self) -> Option<u32> {
        (self.tag() == MODEL).then_some(self.payload() as u32)
    }

    /// Marks a slot whose value has not been computed yet.
    #[inline(always)]
    pub(crate) fn pending(note: usize) -> Value {
        Value::from_bits((note as u64) << 5 | PENDING)
    }

    #[inline(always)]
    pub(crate) fn as_pending(self) -> Option<usize> {
        (self.bits() & 31 == PENDING).then_some((self.bits() >> 5) as usize)
    }

    #[inline(always)]
    pub(crate) fn is_inline(self) -> bool {
        self.tag() != 0
    }

    /// Whether the words alone show that two values can be compared, and whether they are equal.
    #[inline(always)]
    pub(crate) fn alike(self, other: Value) -> bool {
        self.tag() == other.tag() && self.is_inline()
    }

    #[inline(always)]
    pub(crate) fn of_kind(self, kind: Kind) -> Option<Object> {
        self.object().filter(|object| object.kind() == kind)
    }

    /// A function that is tabulated.
    #[inline(always)]
    pub(crate) fn as_function(self) -> Option<Object> {
        self.object().filter(|object| matches!(object.kind(), Kind::Sequence | Kind::Function))
    }

    #[inline(always)]
    pub(crate) fn is_symbolic(self) -> bool {
        self.object().is_some_and(|object| object.kind() >= Kind::Range)
    }

    #[inline(always)]
    pub(crate) fn hash(self) -> Hash {
        self.object().map_or(Hash(self.bits(), self.bits()), Object::hash)
    }

    /// Equality, without the check that the two can be compared.
    #[inline(always)]
    pub(crate) fn same(self, other: Value) -> bool {
        self == other || matches!((self.object(), other.object()), (Some(a), Some(b)) if a.hash() == b.hash())
    }

    pub(crate) fn class(self) -> Class {
        match self.object().map(Object::kind) {
            None => match self.tag() {
                INT => Class::Int,
                STRING => Class::String,
                MODEL => Class::Model,
                SPECIAL => Class::Bool,
                _ => Class::Set,
            },
            Some(Kind::Wide) => Class::Int,
            Some(Kind::Text) => Class::String,
            Some(Kind::Set) => Class::Set,
            Some(Kind::Sequence | Kind::Function) => Class::Function,
            Some(Kind::Rule) => Class::Rule,
            Some(_) => Class::SymbolicSet,
        }
    }

    pub(crate) fn is_set(self) -> bool {
        matches!(self.class(), Class::Set | Class::SymbolicSet)
    }

    /// The bits of a set that is a mask.
    #[inline(always)]
    pub(crate) fn as_mask(self) -> Option<u64> {
        (self.tag() > SPECIAL).then_some(self.payload())
    }

    /// A mask with the same kind of element as this one.
    #[inline(always)]
    pub(crate) fn with_mask(self, bits: u64) -> Value {
        if bits == 0 { Value::EMPTY } else { Value::from_bits(bits << 3 | self.tag()) }
    }

    /// The element that a bit of this mask stands for.
    #[cfg(feature = "disk")]
    pub(crate) fn mask_element(self, bit: u32) -> Value {
        Value::from_bits(u64::from(bit) << 3 | (self.tag() - MASK))
    }

    /// `{self}`, if that is a mask.
    #[inline(always)]
    pub(crate) fn as_singleton(self) -> Option<Value> {
        let fits = (INT..=MODEL).contains(&self.tag()) && self.payload() < MASK_BITS;
        fits.then(|| Value::from_bits(8 << self.payload() | (self.tag() + MASK)))
    }

    /// The bit that stands for `element`, if this is a mask that could hold it. An address is too large to pass.
    #[inline(always)]
    pub(crate) fn bit_for(self, element: Value) -> Option<u64> {
        (self.tag() == element.tag() + MASK && element.payload() < MASK_BITS).then(|| 8 << element.payload())
    }

    /// The place of `element` in this set, if this is a mask that has it.
    #[inline(always)]
    pub(crate) fn place_in_mask(self, element: Value) -> Option<usize> {
        let bit = self.bit_for(element).filter(|bit| self.bits() & bit != 0)?;
        Some(((self.bits() & (bit - 1)) >> 3).count_ones() as usize)
    }

    /// `low..high`, if that is a mask.
    #[inline(always)]
    pub(crate) fn small_range(low: i64, high: i64) -> Option<Value> {
        if low > high {
            return Some(Value::EMPTY);
        }
        (low >= 0 && high < MASK_BITS as i64).then(|| Value::EMPTY.with_mask((2 << high) - (1 << low)))
    }

    /// The elements of a listed set, ascending.
    #[inline(always)]
    pub(crate) fn elements(self) -> Option<Elements> {
        match self.as_mask() {
            Some(bits) => Some(Elements::Mask { bits, tag: self.tag() - MASK }),
            None => Some(Elements::List(self.of_kind(Kind::Set)?.items())),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Elements {
    Mask {
        bits: u64,
        tag: u64,
    },
    List(&'static [Value]),
    /// Consecutive natural numbers.
    Run {
        next: usize,
        end: usize,
    },
}

impl Iterator for Elements {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        match self {
            Elements::Mask { bits: 0, .. } => None,
            Elements::Mask { bits, tag } => {
                let element = Value::from_bits(u64::from(bits.trailing_zeros()) << 3 | *tag);
                *bits &= *bits - 1;
                Some(element)
            }
            Elements::List(list) => list.split_off_first().copied(),
            Elements::Run { next, end } => (next < end).then(|| Value::count(core::mem::replace(next, *next + 1))),
        }
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = match self {
            Elements::Mask { bits, .. } => bits.count_ones() as usize,
            Elements::List(list) => list.len(),
            Elements::Run { next, end } => end - next,
        };
        (len, Some(len))
    }
}

impl ExactSizeIterator for Elements {}
