//! States as bytes, for the disk and for other processes. Checkpoints hold these bytes, so their form is fixed.
//!
//! Each value starts with a number. An inline value is its own word. Otherwise the tag is 0, and above it is either a kind,
//! followed by a count and the items, or how far back the same object was written.

use alloc::boxed::Box;
use alloc::vec::Vec;

use hashbrown::HashTable;
use ravel_base::Stop;
use ravel_base::limits::VALUE_DEPTH;
use ravel_explicit::disk::bytes::{Garbled, Put, Reader};
use ravel_explicit::{Model, Portable};

use crate::runtime::{Fault, Machine, Res, Trouble, kind_for};
use crate::system::{System, Worker};
use crate::value::{Class, Hash, Kind, Value};

/// The kinds that a state can hold, each with its number of items if that is fixed. A kind is written as its place here.
const KINDS: [(Kind, Option<usize>); 17] = [
    (Kind::Sequence, None),
    (Kind::Function, None),
    (Kind::Set, None),
    (Kind::Wide, Some(2)),
    (Kind::Text, None),
    (Kind::Range, Some(2)),
    (Kind::Nat, Some(0)),
    (Kind::Int, Some(0)),
    (Kind::Strings, Some(0)),
    (Kind::Any, Some(0)),
    (Kind::Sequences, Some(1)),
    (Kind::Subsets, Some(1)),
    (Kind::Functions, Some(2)),
    (Kind::Choices, None),
    (Kind::Union, None),
    (Kind::Intersection, None),
    (Kind::Difference, None),
];

const EARLIER: u64 = 8;

struct Packer<'a> {
    out: &'a mut Vec<u8>,
    /// The objects so far, numbered in the order in which they were finished.
    written: HashTable<(Hash, usize)>,
}

impl Packer<'_> {
    #[inline(always)]
    fn value(&mut self, value: Value) {
        if value.is_inline() { self.out.number(value.bits()) } else { self.object(value) }
    }

    fn object(&mut self, value: Value) {
        let Some(object) = value.object() else { return };
        let hash = object.hash();
        if let Some(&(_, number)) = self.written.find(hash.0, |entry| entry.0 == hash) {
            return self.out.number(((self.written.len() - 1 - number) as u64) << 4 | EARLIER);
        }
        let place = KINDS.iter().position(|kind| kind.0 == object.kind()).unwrap_or(KINDS.len());
        self.out.number((place as u64) << 4);
        self.out.number(object.items().len() as u64);
        object.items().iter().for_each(|&item| self.value(item));
        self.written.insert_unique(hash.0, (hash, self.written.len()), |entry| entry.0.0);
    }
}

struct Unpacker<'a> {
    m: &'a mut Machine,
    reader: Reader<'a>,
    read: Vec<Value>,
}

impl Unpacker<'_> {
    #[inline(always)]
    fn value(&mut self, depth: u32) -> Res {
        let number = self.m.need(self.reader.number().ok())?;
        let value = match number & 15 {
            0 => return self.object(number >> 4, depth),
            EARLIER => usize::try_from(number >> 4).ok().and_then(|back| self.read.iter().rev().nth(back)).copied(),
            _ => Some(Value::from_bits(number)).filter(|&value| self.is_known(value)),
        };
        self.m.need(value)
    }

    /// Whether an inline word is a value of this spec.
    #[inline(always)]
    fn is_known(&self, value: Value) -> bool {
        let spec = &self.m.names.spec;
        let last = value.as_mask().map_or(value, |bits| value.mask_element(bits.checked_ilog2().unwrap_or(0)));
        match last.class() {
            Class::String => last.as_count() < spec.strings.len(),
            Class::Model => last.as_count() < spec.model_values.len(),
            Class::Bool => last.as_bool().is_some(),
            _ => true,
        }
    }

    fn object(&mut self, place: u64, depth: u32) -> Res {
        let (kind, arity) = self.m.need(usize::try_from(place).ok().and_then(|place| KINDS.get(place)).copied())?;
        // A text or a wide integer may lie just inside the deepest container.
        let fits = |&count: &usize| arity.is_none_or(|arity| arity == count) && depth <= VALUE_DEPTH;
        let count = self.m.need(self.reader.count().ok().filter(fits))?;
        let mut draft = self.m.draft(count)?;
        for _ in 0..count {
            draft.push(self.value(depth + 1)?);
        }
        let made = match kind {
            Kind::Sequence | Kind::Function if has_its_domain(kind, draft.items()) => self.m.seal_function(draft, kind),
            Kind::Sequence | Kind::Function => self.m.error(),
            Kind::Set => self.m.seal_set(draft),
            _ => self.m.make(kind, draft.items()),
        };
        let kept = self.m.keep(made?)?;
        self.read.push(kept);
        Ok(kept)
    }
}

/// Generated code indexes a function by its domain, without a look at its length.
#[inline(always)]
fn has_its_domain(kind: Kind, items: &[Value]) -> bool {
    let Some((&domain, values)) = items.split_first() else { return false };
    match kind {
        Kind::Sequence => domain == Value::small_range(1, values.len() as i64).unwrap_or(Value::EMPTY),
        _ => domain.elements().is_some_and(|keys| keys.len() == values.len()) && kind_for(domain, values.len()) == kind,
    }
}

impl Portable for System {
    fn pack(&self, states: &[Value], out: &mut Vec<u8>) {
        let mut packer = Packer { out, written: HashTable::with_capacity(states.len() / 2) };
        states.iter().for_each(|&value| packer.value(value));
    }

    fn unpack(
        &self,
        worker: &mut Box<Worker>,
        bytes: &[u8],
        out: &mut Vec<Value>,
    ) -> Result<Result<(), Garbled>, Stop> {
        let mut unpacker = Unpacker { m: &mut worker.machine, reader: Reader(bytes), read: Vec::new() };
        let mut outcome = Ok(());
        while outcome.is_ok() && !unpacker.reader.0.is_empty() {
            outcome = unpacker.value(0).map(|value| out.push(value));
        }
        self.release(worker);
        match (outcome, worker.machine.trouble) {
            (Err(Fault), Trouble::Stopped(stop)) => Err(stop),
            _ => Ok(outcome.map_err(|Fault| Garbled)),
        }
    }

    fn tallies(&self, worker: &Box<Worker>) -> Vec<u64> {
        let ever = (0..self.atoms().unwrap_or(0)).map(|atom| worker.ever[atom / 64] >> (atom % 64) & 1);
        let counts = [&worker.machine.taken, &worker.machine.evaluated, &worker.witnessed];
        counts.into_iter().flatten().copied().chain(ever).collect()
    }

    fn set_tallies(&self, worker: &mut Box<Worker>, tallies: &[u64]) {
        let (worker, mut tallies) = (&mut **worker, tallies.iter());
        let counts = [&mut worker.machine.taken, &mut worker.machine.evaluated, &mut worker.witnessed];
        counts.into_iter().flatten().zip(&mut tallies).for_each(|(count, &tally)| *count = tally);
        worker.ever.fill(0);
        tallies.enumerate().for_each(|(atom, &tally)| worker.ever[atom / 64] |= u64::from(tally > 0) << (atom % 64));
    }
}
