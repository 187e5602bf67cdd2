//! Sequences, and strings where they act as sequences.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Machine, Res};
use crate::value::{Class, Draft, Kind, Object, Value};

impl Machine {
    #[inline(always)]
    fn draft_sequence(&mut self, count: usize) -> Res<Draft> {
        let mut draft = self.draft_list(count)?;
        draft.push(Value::small_range(1, count as i64).unwrap_or(Value::EMPTY));
        Ok(draft)
    }

    pub(crate) fn sequence(&mut self, values: &[Value]) -> Res {
        let mut draft = self.draft_sequence(values.len())?;
        draft.extend(values);
        self.seal_function(draft, Kind::Sequence)
    }

    /// The sequence of the values on the stack from `base` on, which it takes off.
    pub(crate) fn pop_sequence(&mut self, base: usize) -> Res {
        let mut draft = self.draft_sequence(self.stack.len() - base)?;
        draft.extend(&self.stack[base..]);
        self.stack.truncate(base);
        self.seal_function(draft, Kind::Sequence)
    }

    #[inline(always)]
    pub(crate) fn need_sequence(&mut self, value: Value) -> Res<Object> {
        self.need(value.of_kind(Kind::Sequence))
    }

    #[inline(always)]
    pub(crate) fn len(&mut self, sequence: Value) -> Res {
        match sequence.of_kind(Kind::Sequence) {
            Some(sequence) => Ok(Value::count(sequence.values().len())),
            None => Ok(Value::count(self.characters(sequence)?.len())),
        }
    }

    #[inline(always)]
    pub(crate) fn head(&mut self, sequence: Value) -> Res {
        let first = self.need_sequence(sequence)?.values().first().copied();
        self.need(first)
    }

    pub(crate) fn tail(&mut self, sequence: Value) -> Res {
        let len = self.len(sequence)?;
        if len == Value::count(0) { self.error() } else { self.sub_sequence(sequence, Value::count(2), len) }
    }

    pub(crate) fn append(&mut self, sequence: Value, last: Value) -> Res {
        let sequence = self.need_sequence(sequence)?;
        let count = sequence.values().len();
        let mut draft = self.draft_sequence(count + 1)?;
        draft.extend(sequence.values());
        draft.push(last);
        let mut facts = sequence.facts();
        facts.add(last);
        self.seal_as(draft, Kind::Sequence, facts, sequence.hash() + last.hash().term(count + 2))
    }

    pub(crate) fn concat(&mut self, a: Value, b: Value) -> Res {
        let (Some(first), Some(second)) = (a.of_kind(Kind::Sequence), b.of_kind(Kind::Sequence)) else {
            let characters = [self.characters(a)?, self.characters(b)?].concat();
            return self.string(&characters.into_iter().collect::<String>());
        };
        let mut draft = self.draft_sequence(first.values().len() + second.values().len())?;
        draft.extend(first.values());
        draft.extend(second.values());
        self.seal_function(draft, Kind::Sequence)
    }

    pub(crate) fn sub_sequence(&mut self, sequence: Value, from: Value, to: Value) -> Res {
        let (from, to, len) = (self.number(from)?, self.number(to)?, self.len(sequence)?.as_count());
        let range = match (from > to, from >= 1 && to <= len as i64) {
            (true, _) => 0..0,
            (false, true) => from as usize - 1..to as usize,
            (false, false) => return self.error(),
        };
        match sequence.of_kind(Kind::Sequence) {
            Some(sequence) => self.sequence(&sequence.values()[range]),
            None => {
                let text: String = self.characters(sequence)?[range].iter().collect();
                self.string(&text)
            }
        }
    }

    #[cold]
    fn characters(&mut self, string: Value) -> Res<Vec<char>> {
        if string.class() == Class::String { Ok(self.text(string).chars().collect()) } else { self.error() }
    }

    pub(crate) fn text(&self, string: Value) -> String {
        match (string.as_string(), string.object()) {
            (Some(rank), _) => self.names.spec.strings[rank as usize].clone(),
            (_, text) => {
                text.into_iter().flat_map(Object::items).filter_map(|c| char::from_u32(c.as_count() as u32)).collect()
            }
        }
    }

    pub(crate) fn string(&mut self, text: &str) -> Res {
        if text.len() as u64 > ravel_base::limits::LISTED {
            return self.too_large();
        }
        self.spend(text.len())?;
        match self.names.ranks.get(text) {
            Some(&rank) => Ok(Value::string(rank)),
            None => self.make(Kind::Text, &text.chars().map(|c| Value::count(c as usize)).collect::<Vec<_>>()),
        }
    }
}
