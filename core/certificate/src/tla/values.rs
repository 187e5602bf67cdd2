//! A table of values, each held once, as bytes that name its parts by their numbers in the table.
//!
//! Strings and model values are written as text, and parts in the order of their numbers. So nothing here depends on
//! how a release orders or hashes values. Two values are equal exactly if their bytes are.

use alloc::format;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use ravel_base::Meter;
use ravel_base::limits::VALUE_DEPTH;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ModelValueId, Spec};

use super::Account;
use super::subject::Subject;
use crate::Refusal;
use crate::bytes::{Reader, Writer, malformed};

const FALSE: u64 = 0;
const TRUE: u64 = 1;
const INT: u64 = 2;
const STRING: u64 = 3;
const MODEL: u64 = 4;
const SET: u64 = 5;
const FUNCTION: u64 = 6;

/// The most parts that a value may have when nothing in it is shared. A few bytes could otherwise stand for a value
/// that takes years to compare.
const PARTS: u32 = 1 << 28;

/// How much memory a worker spends on values that it may need again.
const KEPT_BYTES: usize = 8 << 20;

/// What an entry takes besides its bytes, with room for the tables to grow.
const ENTRY_BYTES: usize = 40;

enum Entry<'a> {
    Bool(bool),
    Int(i64),
    String(&'a str),
    Model(&'a str),
    Set(Vec<u32>),
    /// Each key, followed by its value.
    Function(Vec<u32>),
}

impl<'a> Entry<'a> {
    /// The entry with this number. Its parts come before it.
    fn read(bytes: &'a [u8], number: usize) -> Result<Self, Refusal> {
        let mut reader = Reader::new(bytes);
        let entry = match reader.number()? {
            tag @ (FALSE | TRUE) => Entry::Bool(tag == TRUE),
            INT => Entry::Int(reader.signed()?),
            STRING => Entry::String(reader.text()?),
            MODEL => Entry::Model(reader.text()?),
            tag @ (SET | FUNCTION) => {
                let (mut parts, mut least) = (Vec::new(), 0);
                for _ in 0..reader.count()? {
                    least += reader.below(number - least, "a part of a value")? + 1;
                    parts.push(least as u32 - 1);
                    if tag == FUNCTION {
                        parts.push(reader.below(number, "a part of a value")? as u32);
                    }
                }
                if tag == SET { Entry::Set(parts) } else { Entry::Function(parts) }
            }
            tag => return Err(malformed(format!("this release does not know values of kind {tag}"))),
        };
        reader.end().map(|()| entry)
    }
}

/// The bytes of a value, if it is concrete and each of its parts has a number.
fn encode(value: &Value, number: &mut dyn FnMut(&Value) -> Option<u32>) -> Option<Vec<u8>> {
    let mut out = Writer::default();
    let mut parts: Vec<(u32, Option<u32>)> = Vec::new();
    let tag = match value {
        Value::Set(elements) => {
            parts.reserve(elements.len());
            for element in elements.iter() {
                parts.push((number(element)?, None));
            }
            SET
        }
        Value::Function(pairs) => {
            parts.reserve(pairs.len());
            for (key, value) in pairs.iter() {
                parts.push((number(key)?, Some(number(value)?)));
            }
            FUNCTION
        }
        Value::Bool(truth) => return Some(Vec::from([if *truth { TRUE } else { FALSE } as u8])),
        Value::Int(integer) => {
            out.number(INT);
            out.signed(*integer);
            return Some(out.0);
        }
        Value::String { text, .. } | Value::Model { name: text, .. } => {
            out.number(if matches!(value, Value::Model { .. }) { MODEL } else { STRING });
            out.bytes(text.as_bytes());
            return Some(out.0);
        }
        Value::Symbolic(..) | Value::Rule(_) => return None,
    };
    parts.sort_unstable();
    out.0.reserve(4 + 4 * parts.len());
    out.number(tag);
    out.count(parts.len());
    let mut least = 0;
    for (key, value) in parts {
        out.number((key - least).into());
        least = key + 1;
        if let Some(value) = value {
            out.number(value.into());
        }
    }
    Some(out.0)
}

#[derive(Default)]
pub struct Table {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

fn slice<'a>(bytes: &'a [u8], ends: &[usize], number: u32) -> &'a [u8] {
    let number = number as usize;
    &bytes[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}

impl Table {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// An estimate of the memory that it takes.
    pub fn memory(&self) -> usize {
        self.bytes.capacity() + self.count() * ENTRY_BYTES
    }

    fn get(&self, number: u32) -> &[u8] {
        slice(&self.bytes, &self.ends, number)
    }

    fn find(&self, entry: &[u8]) -> Option<u32> {
        self.index.find(self.hasher.hash_one(entry), |&number| self.get(number) == entry).copied()
    }

    fn push(&mut self, entry: &[u8]) -> Option<u32> {
        let Table { bytes, ends, index, hasher } = self;
        let number = u32::try_from(ends.len()).ok().filter(|&number| number < u32::MAX)?;
        bytes.extend_from_slice(entry);
        ends.push(bytes.len());
        index.insert_unique(hasher.hash_one(entry), number, |&number| hasher.hash_one(slice(bytes, ends, number)));
        Some(number)
    }

    /// The number of a value, which is added if it is new. Fails if it is not concrete, or the table is full.
    pub fn add(&mut self, value: &Value) -> Option<u32> {
        let entry = encode(value, &mut |part| self.add(part))?;
        self.find(&entry).or_else(|| self.push(&entry))
    }

    pub fn write(&self, out: &mut Writer) {
        out.count(self.count());
        (0..self.count() as u32).for_each(|number| out.bytes(self.get(number)));
    }

    pub fn read(reader: &mut Reader, spec: &Spec, meter: &Meter, account: &mut Account) -> Result<Table, Refusal> {
        let (mut table, mut measures) = (Table::default(), Vec::<(u32, u32)>::new());
        for number in 0..reader.count()? {
            if number % 4096 == 0 {
                meter.poll()?;
            }
            let bytes = reader.bytes()?;
            account.add(2 * bytes.len() + ENTRY_BYTES)?;
            let (depth, size) = match Entry::read(bytes, number)? {
                Entry::Model(name) if !spec.model_values.iter().any(|known| known == name) => {
                    return Err(Refusal::Unproved(format!(
                        "its evidence has a model value {name}, and the spec has none"
                    )));
                }
                Entry::Set(parts) | Entry::Function(parts) => {
                    let measures = parts.iter().map(|&part| measures[part as usize]);
                    measures.fold((1, 1u32), |(depth, size), part| (depth.max(part.0 + 1), size.saturating_add(part.1)))
                }
                _ => (0, 1),
            };
            if depth > VALUE_DEPTH || size > PARTS {
                return Err(Refusal::Undecided("a value in its evidence is too large or too deep".into()));
            }
            measures.push((depth, size));
            if table.find(bytes).is_some() || table.push(bytes).is_none() {
                return Err(malformed("its evidence holds a value twice"));
            }
        }
        Ok(table)
    }
}

/// What tells a value from all others at a glance.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Int(i64),
    String(u32),
    Model(u32),
    /// Of the contents of a set or function.
    Address(usize),
}

impl Identity {
    fn of(value: &Value) -> Option<Identity> {
        match value {
            Value::Int(integer) => Some(Identity::Int(*integer)),
            Value::String { rank, .. } => rank.map(|rank| Identity::String(rank.0)),
            Value::Model { id, .. } => Some(Identity::Model(id.0)),
            Value::Set(elements) => elements.first().map(|_| Identity::Address(elements.as_ptr().addr())),
            Value::Function(pairs) => pairs.first().map(|_| Identity::Address(pairs.as_ptr().addr())),
            _ => None,
        }
    }
}

/// One worker's view of a table that has been read. Workers share no values, since counting references would make them
/// wait for each other.
pub struct Values<'a> {
    table: &'a Table,
    spec: &'a Spec,
    built: HashMap<u32, Value>,
    /// The numbers of the values in `built`, which keeps their addresses from being used again.
    numbers: HashMap<Identity, u32>,
    bytes: usize,
    account: Account,
}

impl<'a> Values<'a> {
    pub fn new(table: &'a Table, subject: &'a Subject) -> Self {
        let (spec, account) = (&subject.model.spec, Account::new(&subject.meter));
        Values { table, spec, built: HashMap::new(), numbers: HashMap::new(), bytes: 0, account }
    }

    /// For a state that is soon dropped.
    pub fn state(&mut self, numbers: &[u32]) -> Result<Vec<Value>, Refusal> {
        if self.bytes > KEPT_BYTES {
            self.numbers.clear();
            self.built.clear();
            (self.bytes, self.account) = (0, Account::new(&self.account.meter));
        }
        self.all(numbers)
    }

    /// Values that stay shared, and counted against the memory limit.
    pub fn all(&mut self, numbers: &[u32]) -> Result<Vec<Value>, Refusal> {
        numbers.iter().map(|&number| self.value(number)).collect()
    }

    fn value(&mut self, number: u32) -> Result<Value, Refusal> {
        if let Some(value) = self.built.get(&number) {
            return Ok(value.clone());
        }
        let (bytes, spec) = (self.table.get(number), self.spec);
        let entry = Entry::read(bytes, number as usize)?;
        let contents = match &entry {
            Entry::Set(parts) | Entry::Function(parts) => parts.len().saturating_mul(size_of::<Value>()),
            _ => bytes.len(),
        };
        let size = contents.saturating_add(4 * size_of::<Value>());
        self.account.add(size)?;
        self.bytes = self.bytes.saturating_add(size);
        let value = match entry {
            Entry::Bool(truth) => Value::Bool(truth),
            Entry::Int(integer) => Value::Int(integer),
            Entry::String(text) => Value::string(spec, text),
            Entry::Model(name) => {
                let rank = spec.model_values.iter().position(|known| known == name);
                Value::model(spec, ModelValueId(rank.ok_or_else(|| malformed("a model value is unknown"))? as u32))
            }
            Entry::Set(parts) => Value::set(self.all(&parts)?),
            Entry::Function(parts) => {
                let pairs = parts.as_chunks().0.iter().map(|&[key, value]| Ok((self.value(key)?, self.value(value)?)));
                Value::function(pairs.collect::<Result<_, Refusal>>()?)
            }
        };
        self.numbers.extend(Identity::of(&value).map(|identity| (identity, number)));
        self.built.insert(number, value.clone());
        Ok(value)
    }

    /// The number of the value, if it is in the table.
    pub fn number(&self, value: &Value) -> Option<u32> {
        let known = Identity::of(value).and_then(|identity| self.numbers.get(&identity).copied());
        known.or_else(|| self.table.find(&encode(value, &mut |part| self.number(part))?))
    }
}
