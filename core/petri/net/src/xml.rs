//! A compact tree of XML elements over `xmlparser`'s tokens. Nothing here recurses, and no entity is expanded.
//!
//! Names are local names, as editors disagree about namespaces.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{FileId, Sources, Span, Stop, pasted};
use xmlparser::{ElementEnd, Reference, Stream, Token, Tokenizer};

use crate::failure::{Failure, Result, quoted};
use crate::limits;

/// The elements in document order.
pub(crate) struct Document<'a> {
    file: FileId,
    items: Vec<Item<'a>>,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
    texts: Vec<Cow<'a, str>>,
}

struct Item<'a> {
    name: &'a str,
    name_start: u32,
    /// The first element that is not inside this one.
    after: u32,
    first_attribute: u32,
    text: u32,
}

const NO_TEXT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    document: &'a Document<'a>,
    at: u32,
}

impl<'a> Document<'a> {
    /// `keep` is told the bytes that each part of the tree takes.
    pub fn parse(
        sources: &'a Sources,
        file: FileId,
        mut keep: impl FnMut(usize) -> core::result::Result<(), Stop>,
    ) -> Result<Document<'a>> {
        let whole = sources[file].text.as_str();
        if whole.len() > limits::FILE_BYTES {
            return Err(Failure::past(Span { file, start: 0, end: 0 }, limits::FILE_BYTES, "bytes in a file"));
        }
        let text = whole.trim_start();
        let skipped = whole.len() - text.len();
        let point = |at: usize| Span { file, start: (skipped + at) as u32, end: (skipped + at) as u32 };
        let malformed = |at: usize, message: String| Failure::syntax("malformed-xml", point(at), message);
        let unescaped = |raw: xmlparser::StrSpan<'a>| {
            unescape(raw.as_str()).map_err(|at| {
                malformed(raw.start() + at, "this `&` starts no character or predefined entity".into())
                    .hint("write `&amp;` for an ampersand")
            })
        };

        let mut document = Document { file, items: Vec::new(), attributes: Vec::new(), texts: Vec::new() };
        let mut open: Vec<(usize, &str)> = Vec::new();
        for token in Tokenizer::from(text) {
            let token = token.map_err(|error| {
                let message = format!("{error}");
                let cause = message.split(" at ").next().unwrap_or_default();
                let remark = pasted::remark_on_line(text, error.pos().row as usize);
                malformed(offset(text, error.pos()), format!("this is not well-formed XML: {cause}{remark}"))
            })?;
            match token {
                Token::ElementStart { prefix, local, span } => {
                    if open.len() >= limits::ELEMENT_DEPTH {
                        let message = format!("elements are nested more than {} deep", limits::ELEMENT_DEPTH);
                        return Err(Failure::syntax("too-deeply-nested", point(span.start()), message));
                    }
                    keep(size_of::<Item>() * 3 / 2)?;
                    open.push((document.items.len(), prefix.as_str()));
                    document.items.push(Item {
                        name: local.as_str(),
                        name_start: point(local.start()).start,
                        after: 0,
                        first_attribute: document.attributes.len() as u32,
                        text: NO_TEXT,
                    });
                }
                // An attribute with a prefix belongs to another vocabulary.
                Token::Attribute { prefix, local, value, .. } if prefix.is_empty() => {
                    keep(size_of::<(&str, Cow<str>)>() * 3 / 2)?;
                    document.attributes.push((local.as_str(), unescaped(value)?));
                }
                Token::ElementEnd { end, span } => {
                    let Some(&(at, opened_prefix)) = open.last() else { continue };
                    let (name, first) = (document.items[at].name, document.items[at].first_attribute as usize);
                    if let ElementEnd::Close(prefix, local) = end {
                        if (prefix.as_str(), local.as_str()) != (opened_prefix, name) {
                            let line = sources[file].position(document.items[at].name_start).line;
                            let message = format!("expected the end of {}, which starts on line {line}", quoted(name));
                            return Err(malformed(span.start(), message));
                        }
                    } else {
                        let own = &mut document.attributes[first..];
                        own.sort_unstable_by_key(|attribute| attribute.0);
                        if let Some(pair) = own.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                            return Err(malformed(span.start(), format!("{} is given twice", quoted(pair[0].0))));
                        }
                    }
                    if end != ElementEnd::Open {
                        document.items[at].after = document.items.len() as u32;
                        open.pop();
                    }
                }
                Token::Text { text } => keep(document.add_text(open.last(), unescaped(text)?))?,
                Token::Cdata { text, .. } => keep(document.add_text(open.last(), text.as_str().into()))?,
                Token::EntityDeclaration { span, .. } => {
                    let failure = Failure::syntax("xml-entity", point(span.start()), "entities are not expanded");
                    return Err(failure.hint("remove the declaration, and write its text where it is used"));
                }
                _ => {}
            }
        }
        let end = text.trim_end().len();
        match open.last() {
            Some(&(at, _)) => Err(malformed(end, format!("the file ends inside {}", quoted(document.items[at].name)))),
            None if document.items.is_empty() => Err(malformed(end, "the file has no XML element".into())),
            None => Ok(document),
        }
    }

    /// Returns the bytes that it takes.
    fn add_text(&mut self, within: Option<&(usize, &str)>, text: Cow<'a, str>) -> usize {
        let Some(&(at, _)) = within else { return 0 };
        if let Some(earlier) = self.texts.get_mut(self.items[at].text as usize) {
            earlier.to_mut().push_str(&text);
            text.len()
        } else if text.trim_ascii_start().is_empty() {
            0
        } else {
            self.items[at].text = self.texts.len() as u32;
            self.texts.push(text);
            size_of::<Cow<str>>() * 3 / 2
        }
    }

    pub fn root(&'a self) -> Element<'a> {
        Element { document: self, at: 0 }
    }
}

fn offset(text: &str, position: xmlparser::TextPos) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.row.saturating_sub(1) as usize).map(str::len).sum();
    start + text[start..].chars().take(position.col.saturating_sub(1) as usize).map(char::len_utf8).sum::<usize>()
}

/// The error is the offset of a bad reference.
fn unescape(raw: &str) -> core::result::Result<Cow<'_, str>, usize> {
    if !raw.contains('&') {
        return Ok(raw.into());
    }
    let mut pieces = raw.split('&');
    let mut text = String::from(pieces.next().unwrap_or_default());
    let mut at = text.len();
    for piece in pieces {
        let reference = &raw[at..=at + piece.len()];
        let mut stream = Stream::from(reference);
        let Ok(Reference::Char(character)) = stream.consume_reference() else { return Err(at) };
        text.push(character);
        text.push_str(&reference[stream.pos()..]);
        at += reference.len();
    }
    Ok(text.into())
}

impl<'a> Element<'a> {
    fn item(self) -> &'a Item<'a> {
        &self.document.items[self.at as usize]
    }

    pub fn name(self) -> &'a str {
        self.item().name
    }

    pub fn span(self) -> Span {
        let start = self.item().name_start;
        Span { file: self.document.file, start, end: start + self.name().len() as u32 }
    }

    pub fn text(self) -> &'a str {
        self.document.texts.get(self.item().text as usize).map_or("", |text| text.trim())
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let Document { items, attributes, .. } = self.document;
        let end = items.get(self.at as usize + 1).map_or(attributes.len(), |next| next.first_attribute as usize);
        attributes[self.item().first_attribute as usize..end].iter().map(|(name, value)| (*name, &**value))
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.0 == name).map(|attribute| attribute.1)
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        let inside = move |at: u32| (at < self.item().after).then_some(Element { at, ..self });
        core::iter::successors(inside(self.at + 1), move |child| inside(child.item().after))
    }

    /// Itself and all that is inside it.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Element<'a>> {
        (self.at..self.item().after).map(move |at| Element { at, ..self })
    }

    /// Its children, with each that `opens` accepts replaced by its own children, and so on.
    pub fn children_through(self, opens: impl Fn(Element<'a>) -> bool) -> impl Iterator<Item = Element<'a>> {
        let mut at = self.at + 1;
        core::iter::from_fn(move || {
            while at < self.item().after {
                let element = Element { at, ..self };
                if !opens(element) {
                    at = element.item().after;
                    return Some(element);
                }
                at += 1;
            }
            None
        })
    }

    pub fn named(self, name: &'static str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &'static str) -> Option<Element<'a>> {
        self.named(name).next()
    }

    /// A child that would be ambiguous if there were two.
    pub fn single(self, name: &'static str) -> Result<Option<Element<'a>>> {
        match self.named(name).nth(1) {
            Some(second) => Err(second.invalid(format!("{} has more than one `{name}`", quoted(self.name())))),
            None => Ok(self.child(name)),
        }
    }

    pub fn required(self, name: &'static str) -> Result<Element<'a>> {
        self.single(name)?.ok_or_else(|| self.invalid(format!("{} has no `{name}`", quoted(self.name()))))
    }

    pub fn required_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.invalid(format!("{} has no attribute `{name}`", quoted(self.name()))))
    }

    pub fn only_child(self) -> Result<Element<'a>> {
        self.exactly(self.children()).map(|[child]| child)
    }

    pub fn exactly<const N: usize>(self, parts: impl Iterator<Item = Element<'a>>) -> Result<[Element<'a>; N]> {
        let parts: Vec<_> = parts.collect();
        let found = parts.len();
        let plural = if N == 1 { "" } else { "s" };
        parts
            .try_into()
            .map_err(|_| self.invalid(format!("{} takes {N} operand{plural}, not {found}", quoted(self.name()))))
    }

    /// A whole number of at most `most` without its sign, which this element has as `text`.
    pub fn integer(self, text: &str, most: i64, what: &str) -> Result<i64> {
        use core::num::IntErrorKind::{NegOverflow, PosOverflow};
        match text.trim().parse::<i64>() {
            Ok(number) if (-most..=most).contains(&number) => Ok(number),
            Err(error) if !matches!(error.kind(), PosOverflow | NegOverflow) => {
                Err(self.invalid(format!("expected a whole number, found {}", quoted(text))))
            }
            _ => Err(Failure::past(self.span(), most, what)),
        }
    }

    pub fn tokens(self, text: &str) -> Result<i64> {
        if text.trim_start().starts_with('-') {
            return Err(self.invalid(format!("a number of tokens cannot be negative, as {} is", quoted(text))));
        }
        self.integer(text, limits::TOKENS, "tokens")
    }

    pub fn invalid(self, message: impl Into<String>) -> Failure {
        Failure::semantic("invalid-element", self.span(), message)
    }

    /// `what` is a plural.
    pub fn unsupported(self, what: &str) -> Failure {
        Failure::semantic("unsupported-net", self.span(), format!("{what} are not supported"))
    }
}
