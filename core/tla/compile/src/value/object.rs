//! Values that do not fit a word: a header and a run of values, in an [`Arena`].
//!
//! The compiler does not track how long an object lives; its [`Space`] does. Whoever holds a [`Value`] must not use it
//! after its arena is reset. `Value` has no public method, so that duty stays inside this crate and the search.

#![allow(unsafe_code)]

use core::num::NonZeroU64;
use core::ptr::{self, NonNull};

use ravel_base::Stop;

use super::{Arena, Hash, Value};

/// The comments give each kind's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, core::hash::Hash)]
#[repr(u8)]
pub(crate) enum Kind {
    /// A function on `1..n`: the domain if it is a mask and else the empty set, then the values.
    Sequence,
    /// Any other function: the domain, then the values in its order.
    Function,
    /// The elements, ascending.
    Set,
    /// An integer beyond 61 bits: the high and the low half.
    Wide,
    /// A string that appears nowhere in the spec: its characters.
    Text,

    /// Low, high. This kind and the rest are symbolic.
    Range,
    Nat,
    Int,
    Strings,
    Any,
    /// `Seq(S)`: `S`.
    Sequences,
    /// `SUBSET S`: `S`.
    Subsets,
    /// `[S -> T]`: `S`, `T`.
    Functions,
    /// A product or a set of records: the domain, then a set for each key.
    Choices,
    /// The parts.
    Union,
    Intersection,
    Difference,
    /// `{x \in S : P}`: `S`, the code of `P`, its frame, a serial number.
    Filter,
    /// `[x \in S |-> e]`, with items as for a filter.
    Rule,
}

/// How long an object lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Space {
    /// Until its worker releases its temporaries.
    Temporary,
    /// As long as the program.
    Constant,
    /// Until the end of the next compaction. The two generations alternate.
    Even,
    Odd,
}

/// What is true of an object or of anything inside it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Facts {
    /// At least the true depth of nesting.
    pub depth: u8,
    pub flags: u8,
}

impl Facts {
    pub const SYMBOLIC: u8 = 1;
    /// It refers to a frame, and so cannot outlive the evaluation that made it.
    pub const FRAMED: u8 = 2;

    /// Takes one more item into account.
    #[inline(always)]
    pub fn add(&mut self, item: Value) {
        let inner = item.facts();
        self.depth = self.depth.max(inner.depth + 1);
        self.flags |= inner.flags;
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Header {
    kind: Kind,
    space: Space,
    facts: Facts,
    len: u32,
    hash: Hash,
}

const HEADER_WORDS: usize = size_of::<Header>() / 8;

/// Where the parts of an object are, for generated code.
pub(crate) mod offsets {
    use core::mem::offset_of;

    use super::{Facts, Header};

    pub const KIND: usize = offset_of!(Header, kind);
    pub const FLAGS: usize = offset_of!(Header, facts) + offset_of!(Facts, flags);
    pub const LEN: usize = offset_of!(Header, len);
    pub const ITEMS: usize = size_of::<Header>();
}

#[derive(Clone, Copy)]
pub(crate) struct Object(NonNull<Header>);

impl Value {
    #[inline(always)]
    pub(crate) fn object(self) -> Option<Object> {
        // SAFETY: a word with tag 0 was made from a header's address by `Draft::finish`, and no word is zero.
        (!self.is_inline())
            .then(|| Object(unsafe { NonNull::new_unchecked(ptr::with_exposed_provenance_mut(self.bits() as usize)) }))
    }

    #[inline(always)]
    pub(crate) fn facts(self) -> Facts {
        match self.object() {
            Some(object) => object.header().facts,
            None => Facts { depth: u8::from(self.as_mask().is_some()), flags: 0 },
        }
    }
}

impl Object {
    #[inline(always)]
    fn header(self) -> &'static Header {
        // SAFETY: the object is alive (see the head of this file), and nothing changes it once it is finished.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.header().kind
    }

    #[inline(always)]
    pub fn space(self) -> Space {
        self.header().space
    }

    #[inline(always)]
    pub fn facts(self) -> Facts {
        self.header().facts
    }

    #[inline(always)]
    pub fn hash(self) -> Hash {
        self.header().hash
    }

    #[inline(always)]
    pub fn items(self) -> &'static [Value] {
        // SAFETY: `len` initialised values follow the header.
        unsafe { core::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), self.header().len as usize) }
    }

    /// The first item and the rest: for a function, its domain and its values.
    #[inline(always)]
    pub fn split(self) -> (Value, &'static [Value]) {
        self.items().split_first().map_or((Value::EMPTY, &[]), |(&first, rest)| (first, rest))
    }

    #[inline(always)]
    pub fn values(self) -> &'static [Value] {
        self.split().1
    }
}

/// Copies a few values without calling `memcpy`, which costs more than they do, above all on WebAssembly.
///
/// # Safety
/// There must be room for them at `to`, apart from `values`.
#[inline(always)]
pub(crate) unsafe fn copy_values(values: &[Value], to: *mut Value) {
    // SAFETY: as the caller promises. Volatile writes keep the compiler from turning the loop into that call.
    unsafe {
        match values.len() {
            0 => {}
            1 => to.write(values[0]),
            2..=16 => values.iter().enumerate().for_each(|(at, &value)| to.add(at).write_volatile(value)),
            len => to.copy_from_nonoverlapping(values.as_ptr(), len),
        }
    }
}

/// An object whose items are still being written.
pub(crate) struct Draft {
    header: NonNull<Header>,
    room: usize,
    len: usize,
}

impl Draft {
    #[inline(always)]
    pub fn new(arena: &mut Arena, room: usize) -> Result<Draft, Stop> {
        Ok(Draft { header: arena.take(HEADER_WORDS + room)?.cast(), room, len: 0 })
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        self.extend(&[item]);
    }

    #[inline(always)]
    pub fn extend(&mut self, items: &[Value]) {
        assert!(items.len() <= self.room - self.len);
        // SAFETY: there is room, as just checked, in memory that nothing else refers to yet.
        unsafe { copy_values(items, self.header.add(1).cast::<Value>().add(self.len).as_ptr()) };
        self.len += items.len();
    }

    #[inline(always)]
    pub fn items(&mut self) -> &mut [Value] {
        // SAFETY: `len` items have been written.
        unsafe { core::slice::from_raw_parts_mut(self.header.add(1).cast().as_ptr(), self.len) }
    }

    #[inline(always)]
    pub fn finish(self, kind: Kind, space: Space, facts: Facts, hash: Hash) -> Value {
        // SAFETY: the header's words were reserved by `new`, and an address is never zero.
        unsafe {
            self.header.write(Header { kind, space, facts, len: self.len as u32, hash });
            Value(NonZeroU64::new_unchecked(self.header.as_ptr().expose_provenance() as u64))
        }
    }
}
