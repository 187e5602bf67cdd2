//! Reads back the text of a value that a state can hold. It evaluates nothing, so the text may be anyone's.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use ravel_base::limits::VALUE_DEPTH;
use ravel_tla_resolve::{ModelValueId, Spec, StringId};

use crate::Value;

/// Knows the strings and model values of one spec.
pub struct ValueReader<'a> {
    strings: BTreeMap<&'a str, Value>,
    model_values: BTreeMap<&'a str, Value>,
    /// The model values that are not words, as `TLCModelValue` can make them. The longest come first.
    odd_names: Vec<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Counts characters, from 1.
    pub column: usize,
    pub expected: &'static str,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "expected {} at character {}", self.expected, self.column)
    }
}

/// An error is what was expected at the start of the rest.
type Read<T> = Result<T, &'static str>;

fn in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

impl<'a> ValueReader<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let mut reader = ValueReader { strings: BTreeMap::new(), model_values: BTreeMap::new(), odd_names: Vec::new() };
        for (id, text) in (0..).zip(&spec.strings) {
            reader.strings.insert(text, Value::literal(spec, StringId(id)));
        }
        for (id, name) in (0..).zip(&spec.model_values) {
            reader.model_values.insert(name, Value::model(spec, ModelValueId(id)));
            if !name.chars().all(in_word) {
                let at = reader.odd_names.partition_point(|other| other.len() > name.len());
                reader.odd_names.insert(at, name);
            }
        }
        reader
    }

    /// The inverse of `Display`. Spaces and the order of elements do not matter.
    pub fn read(&self, text: &str) -> Result<Value, Unreadable> {
        let mut cursor = Cursor { names: self, rest: text };
        let value = cursor.value(0).and_then(|value| {
            cursor.rest = cursor.rest.trim_start();
            if cursor.rest.is_empty() { Ok(value) } else { Err("the end of the value") }
        });
        let column = || text[..text.len() - cursor.rest.len()].chars().count() + 1;
        value.map_err(|expected| Unreadable { column: column(), expected })
    }

    fn string(&self, text: &str) -> Value {
        self.strings.get(text).cloned().unwrap_or_else(|| Value::String { rank: None, text: text.into() })
    }
}

struct Cursor<'r> {
    names: &'r ValueReader<'r>,
    rest: &'r str,
}

impl<'r> Cursor<'r> {
    fn take(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// `sign` is in backquotes.
    fn expect(&mut self, sign: &'static str) -> Read<()> {
        if self.take(sign.trim_matches('`')) { Ok(()) } else { Err(sign) }
    }

    /// `depth` is how many sets and functions lie around it.
    fn value(&mut self, depth: u32) -> Read<Value> {
        let Some(open) = ["{", "<<", "[", "("].into_iter().find(|open| self.take(open)) else { return self.scalar() };
        if depth >= VALUE_DEPTH {
            return Err("a value that is less deeply nested");
        }
        match open {
            "{" => self.elements("`}`", depth + 1).map(Value::set),
            "<<" => self.elements("`>>`", depth + 1).map(Value::tuple),
            _ => self.function(open == "[", depth + 1),
        }
    }

    fn elements(&mut self, close: &'static str, depth: u32) -> Read<Vec<Value>> {
        let mut elements = Vec::new();
        if self.expect(close).is_ok() {
            return Ok(elements);
        }
        loop {
            elements.push(self.value(depth)?);
            if !self.take(",") {
                return self.expect(close).map(|()| elements);
            }
        }
    }

    fn function(&mut self, record: bool, depth: u32) -> Read<Value> {
        let (arrow, between, close) = if record { ("`|->`", ",", "`]`") } else { ("`:>`", "@@", "`)`") };
        let mut pairs = Vec::new();
        loop {
            let key = if record { self.field()? } else { self.value(depth)? };
            self.expect(arrow)?;
            pairs.push((key, self.value(depth)?));
            if !self.take(between) {
                break;
            }
        }
        let given = pairs.len();
        match Value::function(pairs) {
            Value::Function(pairs) if pairs.len() < given => Err("each key only once"),
            function => self.expect(close).map(|()| function),
        }
    }

    fn field(&mut self) -> Read<Value> {
        self.rest = self.rest.trim_start();
        let (name, rest) = self.word(0);
        self.rest = rest;
        if name.is_empty() { Err("the name of a field") } else { Ok(self.names.string(name)) }
    }

    /// The next word, of which the first `sign` bytes may be anything, and what follows it.
    fn word(&self, sign: usize) -> (&'r str, &'r str) {
        self.rest.split_at(self.rest[sign..].find(|c| !in_word(c)).map_or(self.rest.len(), |end| sign + end))
    }

    fn scalar(&mut self) -> Read<Value> {
        if self.take("\"") {
            return self.string();
        }
        let odd = self.names.odd_names.iter().find(|name| self.rest.starts_with(**name));
        let (word, rest) = match odd {
            Some(name) => self.rest.split_at(name.len()),
            None => self.word(self.rest.starts_with('-').into()),
        };
        let value = match (word, word.parse()) {
            ("TRUE" | "FALSE", _) => Value::Bool(word == "TRUE"),
            (_, Ok(number)) => Value::Int(number),
            _ => self.names.model_values.get(word).cloned().ok_or(match word.chars().next() {
                None => "a value",
                Some('-' | '0'..='9') => "a 64-bit integer",
                Some(_) => "a model value of the configuration",
            })?,
        };
        self.rest = rest;
        Ok(value)
    }

    /// After the opening quote.
    fn string(&mut self) -> Read<Value> {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        loop {
            self.rest = chars.as_str();
            text.push(match chars.next().ok_or("a closing quote")? {
                '"' => break,
                '\\' => match chars.next() {
                    Some(c @ ('"' | '\\')) => c,
                    Some('t') => '\t',
                    Some('n') => '\n',
                    Some('f') => '\u{c}',
                    Some('r') => '\r',
                    _ => return Err("an escape that TLA+ has"),
                },
                c => c,
            });
        }
        self.rest = chars.as_str();
        Ok(self.names.string(&text))
    }
}
