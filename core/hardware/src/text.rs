//! Lines and words, for all four text formats. A byte order mark, CRLF and tabs make no difference.

use alloc::format;
use alloc::string::String;

use ravel_base::{clean, pasted};

use crate::{Place, Property, ReadError};

pub fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// Whether the header is that of binary AIGER, whose bytes must stay as they are. Any other design is text.
pub fn is_binary(bytes: &[u8]) -> bool {
    clean(&bytes[..bytes.len().min(1024)]).trim_start().starts_with("aig")
}

pub struct Lines<'a> {
    rest: &'a [u8],
    length: usize,
    /// How many lines have been read. Absent once binary data has been.
    count: Option<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: &'a [u8]) -> Lines<'a> {
        Lines { rest: without_mark(bytes), length: bytes.len(), count: Some(0) }
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// Where the next line or byte is.
    pub fn place(&self) -> Place {
        self.count.map_or(self.offset(), |count| Place::Line(count + 1))
    }

    pub fn offset(&self) -> Place {
        Place::Byte(self.length - self.rest.len())
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.count = None;
        self.rest.split_off_first().copied()
    }

    /// The next line, which should be `what`.
    pub fn expect(&mut self, what: &str) -> Result<Line<'a>, ReadError> {
        self.next().ok_or_else(|| self.place().error("truncated-file", format!("the file ends where {what} is due")))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (place, text) = (self.place(), self.rest.split_inclusive(|&byte| byte == b'\n').next()?);
        self.rest = &self.rest[text.len()..];
        self.count = self.count.map(|count| count + 1);
        Some(Line { rest: text.trim_ascii(), place })
    }
}

/// What is left of a line, without the spaces around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub rest: &'a [u8],
    pub place: Place,
}

impl<'a> Line<'a> {
    pub fn word(&mut self) -> Option<&'a [u8]> {
        let end = self.rest.iter().position(u8::is_ascii_whitespace).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest.trim_ascii_start();
        (!word.is_empty()).then_some(word)
    }

    /// The next word, as `parse` reads it. `what` describes the words that it accepts.
    pub fn parse<T>(&mut self, what: &str, parse: impl FnOnce(&'a [u8]) -> Option<T>) -> Result<T, ReadError> {
        let word = self.word();
        word.and_then(parse).ok_or_else(|| {
            let found = word.map_or("the end of the line".into(), quoted);
            let remark = pasted::remark(&String::from_utf8_lossy(word.unwrap_or_default()));
            self.place.error("malformed-line", format!("expected {what}, found {found}{remark}"))
        })
    }

    pub fn number(&mut self, what: &str) -> Result<u64, ReadError> {
        self.parse(what, number)
    }

    pub fn end(mut self) -> Result<(), ReadError> {
        if self.rest.is_empty() { Ok(()) } else { self.parse("the end of the line", |_| None) }
    }

    /// The position of the property whose label comes next.
    pub fn property(&mut self, properties: &[Property]) -> Result<usize, ReadError> {
        self.parse("a property of the design, such as `b0`", |word| {
            // AIGER runs several labels together, as in `b0b1`.
            let digits = word[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            properties.iter().position(|property| property.label().as_bytes() == &word[..=digits])
        })
    }
}

pub fn number(word: &[u8]) -> Option<u64> {
    let digit = |value: u64, byte: &u8| value.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into());
    word.iter().try_fold(0, digit).filter(|_| !word.is_empty())
}

/// A symbol as text that is safe to print.
pub fn name(bytes: &[u8]) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let safe = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() || reorders(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    String::from_utf8_lossy(bytes).chars().map(safe).collect()
}

pub fn quoted(word: &[u8]) -> String {
    if word.len() > 40 { format!("`{}...`", name(&word[..40])) } else { format!("`{}`", name(word)) }
}
