//! Text to tokens. As in SANY the longest spelling wins, so `\inS` is `\in S`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Span, pasted};

use crate::ERRORS;
use crate::file::{config_header, header_length};
use crate::token::{Kind, Op, Token};

pub struct Lexed {
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub words: Vec<Span>,
    pub errors: Vec<Diagnostic>,
    /// Whether an error kept the lexer from reading on, so that whatever is missing at the end is no news.
    pub cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// The `====` that matches the header at the start.
    Footer,
    End,
}

pub fn lex(text: &str, span: Span, until: Until) -> Lexed {
    let text = &text[..text.floor_char_boundary(span.end as usize)];
    let at = text.floor_char_boundary(span.start as usize);
    let out = Lexed { tokens: Vec::new(), words: Vec::new(), errors: Vec::new(), cut_short: false };
    let measured = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let mut lexer = Lexer { text, span, at, measured, width: 0, letterless: 0, odd_space: false, out };
    let mut open_modules = 0;
    while lexer.skip_blanks() {
        let (kind, length) = lexer.token();
        if until == Until::Footer && kind == Kind::Separator && config_header(&text[lexer.at..]).is_some() {
            break;
        }
        lexer.push(kind, length);
        open_modules += i32::from(kind == Kind::Header) - i32::from(kind == Kind::Footer);
        lexer.out.cut_short |= lexer.out.errors.len() >= ERRORS;
        if (until == Until::Footer && open_modules <= 0) || lexer.out.cut_short {
            break;
        }
    }
    lexer.push(Kind::End, 0);
    lexer.out
}

/// The value of a string literal, given with its quotes.
pub fn string_value(literal: &str) -> String {
    let mut chars = literal.chars();
    chars.next();
    chars.next_back();
    let mut value = String::with_capacity(literal.len());
    while let Some(c) = chars.next() {
        value.push(if c == '\\' { chars.next().and_then(escaped).unwrap_or(c) } else { c });
    }
    value
}

fn escaped(c: char) -> Option<char> {
    match c {
        '"' | '\\' => Some(c),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'f' => Some('\x0c'),
        _ => None,
    }
}

/// The radix that the letter after a backslash gives to a number.
pub fn radix(letter: u8) -> Option<u32> {
    match letter.to_ascii_lowercase() {
        b'b' => Some(2),
        b'o' => Some(8),
        b'h' => Some(16),
        _ => None,
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// How many bytes at the start of `bytes` pass the test.
pub fn run(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}

/// `<1>`, `<*>` or `<+>`, then perhaps a name or a `*` or `-`, then any dots.
fn step(rest: &[u8]) -> Option<(Kind, usize)> {
    let level = if matches!(rest.get(1)?, b'*' | b'+') { 1 } else { run(&rest[1..], |byte| byte.is_ascii_digit()) };
    if level == 0 || rest.get(level + 1) != Some(&b'>') {
        return None;
    }
    let name = run(&rest[level + 2..], is_word_byte);
    let length = level + 2 + if matches!(rest.get(level + 2), Some(b'*' | b'-')) { 1 } else { name };
    let dots = run(&rest[length..], |byte| byte == b'.');
    Some((if name > 0 && dots == 0 { Kind::StepName } else { Kind::StepStart }, length + dots))
}

struct Lexer<'a> {
    text: &'a str,
    span: Span,
    at: usize,
    /// The text before this offset fills `width` columns of its line.
    measured: usize,
    width: u32,
    /// The end of a run of digits and underscores, kept so that the run is searched for a letter only once.
    letterless: usize,
    /// One paste brings many odd spaces. Only the first is reported.
    odd_space: bool,
    out: Lexed,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn span(&self, start: usize, length: usize) -> Span {
        Span { start: start as u32, end: (start + length) as u32, ..self.span }
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.out.errors.push(Diagnostic::error(Phase::Syntax, code, span, message).hint(hint));
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let mut passed = &self.text.as_bytes()[self.measured..self.at];
        let newline = passed.iter().rposition(|&byte| byte == b'\n');
        if let Some(newline) = newline {
            (passed, self.width) = (&passed[newline + 1..], 0);
        }
        for &byte in passed {
            self.width += match byte {
                b'\t' => 8 - self.width % 8,
                0x80..0xc0 => 0,
                0xf0.. => 2,
                _ => 1,
            };
        }
        let span = self.span(self.at, length);
        let starts_line = newline.is_some() || self.out.tokens.is_empty();
        let column = self.width + 1;
        self.out.tokens.push(Token { kind, start: span.start, end: span.end, column, starts_line, head: false });
        if matches!(kind, Kind::Identifier | Kind::String) || (length > 0 && self.rest()[0].is_ascii_uppercase()) {
            self.out.words.push(span);
        }
        self.measured = self.at;
        self.at += length;
    }

    /// Skips spaces and comments, and says whether a token follows.
    fn skip_blanks(&mut self) -> bool {
        loop {
            self.at += match self.rest() {
                [] => return false,
                rest @ [b' ' | b'\n' | b'\t' | b'\r', ..] => run(rest, |b| matches!(b, b' ' | b'\n' | b'\t' | b'\r')),
                rest @ [b'\\', b'*', ..] => run(rest, |byte| byte != b'\n'),
                [b'(', b'*', ..] => self.comment(),
                [b'!'..=b'~', ..] => return true,
                _ => match self.odd_space() {
                    Some(length) => length,
                    None => return true,
                },
            };
        }
    }

    fn comment(&mut self) -> usize {
        let rest = self.rest();
        let (mut depth, mut at) = (1, 2);
        while depth > 0 {
            at += run(&rest[at..], |byte| byte != b'(' && byte != b'*');
            match rest[at..] {
                [b'(', b'*', ..] => (depth, at) = (depth + 1, at + 2),
                [b'*', b')', ..] => (depth, at) = (depth - 1, at + 2),
                [_, ..] => at += 1,
                [] => {
                    let hint = "end it with `*)`; comments nest, so each `(*` inside it needs a `*)` of its own";
                    self.error("unclosed-comment", self.span(self.at, 2), "this comment is never closed", hint);
                    self.out.cut_short = true;
                    break;
                }
            }
        }
        at
    }

    fn odd_space(&mut self) -> Option<usize> {
        let invisible = |c: &char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
        let c = self.text[self.at..].chars().next().filter(invisible)?;
        if !core::mem::replace(&mut self.odd_space, true) {
            let what = pasted::name(c).unwrap_or("an invisible character");
            let message = format!("this is {what} (U+{:04X}), which TLA+ does not take for a space", c as u32);
            let hint = "replace it with an ordinary space, here and wherever else the file has one";
            self.error("invalid-character", self.span(self.at, c.len_utf8()), message, hint);
        }
        Some(c.len_utf8())
    }

    fn token(&mut self) -> (Kind, usize) {
        let rest = self.rest();
        let special = match *rest {
            [b'W' | b'S', b'F', b'_', ..] => None,
            [byte, ..] if is_word_byte(byte) => self.word(),
            [b'"', ..] => Some(self.string()),
            [b'<', ..] => step(rest),
            [b'-', b'-', b'-', ..] | [b'=', b'=', b'=', ..] => self.line(),
            [b'\\', letter, ..] => radix(letter).and_then(|radix| {
                let digits = run(&rest[2..], |byte| char::from(byte).is_digit(radix));
                (digits > 0).then_some((Kind::Number, digits + 2))
            }),
            _ => None,
        };
        special.or_else(|| Kind::longest_at(rest)).unwrap_or_else(|| self.stray())
    }

    /// An identifier has a letter somewhere: `1a` and `_a` are identifiers, and `1_1` is three tokens.
    fn word(&mut self) -> Option<(Kind, usize)> {
        let rest = self.rest();
        if self.at >= self.letterless {
            let word = &rest[..run(rest, is_word_byte)];
            if word.iter().any(u8::is_ascii_alphabetic) {
                return Some((Kind::of_word(word), word.len()));
            }
            self.letterless = self.at + word.len();
        }
        rest[0].is_ascii_digit().then(|| (Kind::Number, run(rest, |byte| byte.is_ascii_digit())))
    }

    fn string(&mut self) -> (Kind, usize) {
        let rest = self.rest();
        let (mut at, mut unknown) = (1, None);
        loop {
            at += run(&rest[at..], |byte| !matches!(byte, b'"' | b'\\' | b'\n'));
            match rest[at..] {
                [b'"', ..] => break,
                [b'\\', next, ..] if escaped(next.into()).is_some() => at += 2,
                [b'\\', ..] => (unknown, at) = (unknown.or(Some(at)), at + 1),
                _ => {
                    let (span, hint) = (self.span(self.at, at), "end it with `\"`; a string cannot span lines");
                    self.error("unclosed-string", span, "this string is not closed on its line", hint);
                    return (Kind::Error, at);
                }
            }
        }
        if let Some(unknown) = unknown {
            let start = self.at + unknown;
            let escape = &self.text[start..self.text.ceil_char_boundary(start + 2)];
            let hint = r#"write `\\` for a backslash; the other escapes are `\"`, `\n`, `\r`, `\t` and `\f`"#;
            let message = format!("`{escape}` is not an escape that a string can hold");
            self.error("invalid-escape", self.span(start, escape.len()), message, hint);
        }
        (Kind::String, at + 1)
    }

    /// Three or more dashes or equals signs.
    fn line(&mut self) -> Option<(Kind, usize)> {
        let rest = self.rest();
        let length = run(rest, |byte| byte == rest[0]);
        let kind = if rest[0] == b'-' { Kind::Separator } else { Kind::Footer };
        if length > 3 {
            return Some(header_length(rest).map_or((kind, length), |length| (Kind::Header, length)));
        }
        let (before, after) = (&self.text[..self.at], &self.text[self.at + 3..]);
        let alone = before.trim_end_matches([' ', '\t']).ends_with('\n')
            && after.trim_start_matches([' ', '\t']).bytes().next().is_none_or(|byte| byte == b'\n');
        let span = self.span(self.at, 3);
        if alone {
            let hint = format!("write at least four: `{}`", &self.text[self.at..=self.at].repeat(4));
            self.error("short-line", span, "three characters are too few for this line", hint);
            Some((kind, 3))
        } else if kind == Kind::Footer {
            let hint = "write `=` to compare two values, or `==` to define a name";
            self.error("foreign-syntax", span, "TLA+ has no operator `===`", hint);
            Some((Kind::Error, 3))
        } else {
            None
        }
    }

    /// Reports a character that starts no token, and reads it as what was probably meant.
    fn stray(&mut self) -> (Kind, usize) {
        let rest = &self.text[self.at..];
        let c = rest.chars().next().unwrap_or_default();
        let width = c.len_utf8();
        let quoted = |closing: &[char]| {
            let (end, last) =
                rest[width..].char_indices().take(200).find(|(_, c)| *c == '\n' || closing.contains(c))?;
            (last != '\n').then_some((Kind::String, width + end + last.len_utf8()))
        };
        let skipped = (Kind::Error, width);
        let straight = "write strings between straight double quotes: \"text\"";
        let (token, what, hint) = match c {
            '“' | '”' | '„' => (quoted(&['“', '”', '"']).unwrap_or(skipped), "is a curly quote", straight),
            '‘' => (quoted(&['’', '\'']).unwrap_or(skipped), "is a curly quote", straight),
            '’' | '′' | '´' => ((Kind::Op(Op::PRIME), width), "is not the prime of TLA+", "write a straight `'`"),
            '–' | '—' | '−' => ((Kind::Op(Op::MINUS), width), "is a typographic dash", "write a plain `-`"),
            '\0' | '\u{fffd}' => (skipped, "comes from a file in another encoding", "save the file as UTF-8"),
            ';' => (skipped, "separates nothing in TLA+", "remove it, or write `/\\` between formulas that both hold"),
            '?' => (skipped, "is not an operator of TLA+", "write a choice as `IF condition THEN a ELSE b`"),
            _ if c.is_alphabetic() => {
                let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
                ((Kind::Error, length), "cannot be part of a name", "use only A to Z, a to z, digits and `_`")
            }
            _ => (skipped, "has no meaning in TLA+", "remove it, or move it into a comment or a string"),
        };
        let shown = if c.is_control() { format!("U+{:04X}", c as u32) } else { format!("`{c}`") };
        let continues = |last: &Token| last.kind == Kind::Error && last.end as usize == self.at;
        if !self.out.tokens.last().is_some_and(continues) {
            self.error("invalid-character", self.span(self.at, width), format!("the character {shown} {what}"), hint);
        }
        token
    }
}
