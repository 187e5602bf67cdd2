//! The words and signs of a formula.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{FileId, Span, pasted};

use crate::failure::{Failure, Result, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    Quoted(String),
    Sign(&'static str),
    End,
}

/// Each spelling with the sign that it stands for, longer ones first.
const SIGNS: &[(&str, &str)] = &[
    ("->", "->"),
    ("=>", "->"),
    ("&&", "&&"),
    ("/\\", "&&"),
    ("||", "||"),
    ("\\/", "||"),
    ("<=", "<="),
    (">=", ">="),
    ("==", "="),
    ("!=", "!="),
    ("&", "&&"),
    ("|", "||"),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("!", "!"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    (",", ","),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    ("¬", "!"),
    ("∧", "&&"),
    ("∨", "||"),
    ("→", "->"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
];

/// The last is [`Token::End`].
pub(super) fn tokens(text: &str, file: FileId) -> Result<Vec<(Token<'_>, Span)>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let start = text.len() - rest.len();
        let span = |length: usize| Span { file, start: start as u32, end: (start + length) as u32 };
        let Some(first) = rest.chars().next() else {
            let end = text.trim_end().len() as u32;
            tokens.push((Token::End, Span { file, start: end, end }));
            return Ok(tokens);
        };
        let word = rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(rest.len());
        let (token, length) = if word > 0 {
            let token = match &rest[..word] {
                "and" => Token::Sign("&&"),
                "or" => Token::Sign("||"),
                "not" => Token::Sign("!"),
                word => Token::Word(word),
            };
            (token, word)
        } else if first == '"' || first == '\'' {
            name(rest, first).ok_or_else(|| Failure::syntax("formula-syntax", span(1), "this quote is never closed"))?
        } else if let Some((spelling, sign)) = SIGNS.iter().find(|sign| rest.starts_with(sign.0)) {
            (Token::Sign(sign), spelling.len())
        } else {
            let shown = &rest[..first.len_utf8()];
            let message = format!("{} has no meaning in a formula{}", quoted(shown), pasted::remark(shown));
            let failure = Failure::syntax("formula-syntax", span(first.len_utf8()), message);
            return Err(failure.hint("if it is part of a name, put the name in quotes"));
        };
        tokens.push((token, span(length)));
        rest = &rest[length..];
    }
}

/// A name in quotes, and its length. A backslash takes the next character as it is.
fn name(text: &str, quote: char) -> Option<(Token<'static>, usize)> {
    let mut name = String::new();
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (at, c) if c == quote => return Some((Token::Quoted(name), at + 1)),
            (_, '\\') => name.push(characters.next()?.1),
            (_, c) => name.push(c),
        }
    }
}
