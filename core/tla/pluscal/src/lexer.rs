//! Text to tokens. Any text may follow an algorithm, so nothing here is an error.

use alloc::string::String;

use ravel_base::Span;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub line: u32,
    /// From 0, with a tab stop every eight.
    pub column: u32,
    pub span: Span,
    /// For a token of a macro's argument, the parameter that it replaced. Otherwise its span.
    pub site: Span,
    /// Whether the translator wrote it, and not the user.
    pub generated: bool,
}

impl Token {
    pub fn is_name(&self) -> bool {
        self.text.bytes().all(is_word_byte) && self.text.bytes().any(|byte| byte.is_ascii_alphabetic())
    }

    /// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
    pub fn bracket(&self) -> i32 {
        match &*self.text {
            "(" | "[" | "{" | "<<" | "⟨" => 1,
            ")" | "]" | "]_" | "}" | ">>" | ">>_" | "⟩" | "⟩_" => -1,
            _ => 0,
        }
    }

    pub fn end_column(&self) -> u32 {
        self.column + self.text.encode_utf16().count() as u32
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of the string literal that starts the text, or of the rest of the line if it is not closed.
pub fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text[at..] {
            [b'"', ..] => return at + 1,
            [] | [b'\n', ..] => return at,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// Where the comment ends that is open at the start of the text.
pub fn comment_end(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 0);
    while depth > 0 {
        match text[at..] {
            [b'(', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b')', ..] => (depth, at) = (depth - 1, at + 2),
            [_, ..] => at += 1,
            [] => return None,
        }
    }
    Some(at)
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    span: Span,
    at: usize,
    line: u32,
    column: u32,
}

impl<'a> Lexer<'a> {
    /// Reads `text` from the start of `span`.
    pub fn new(text: &'a str, span: Span) -> Self {
        let mut lexer = Self { text, span, at: 0, line: 1, column: 0 };
        lexer.advance(span.start as usize);
        lexer
    }

    fn advance(&mut self, length: usize) {
        for c in self.text[self.at..self.at + length].chars() {
            match c {
                '\n' => (self.line, self.column) = (self.line + 1, 0),
                '\t' => self.column += 8 - self.column % 8,
                _ => self.column += c.len_utf16() as u32,
            }
        }
        self.at += length;
    }

    /// At the end of the text, or of the comment around the algorithm, the token is empty.
    pub fn token(&mut self) -> Token {
        let length = loop {
            let rest = &self.text[self.at..];
            let bytes = rest.as_bytes();
            self.advance(match bytes {
                [] | [b'*', b')', ..] | [b'*', b'*', b')' | b'*', ..] => break 0,
                [b' ' | b'\t' | b'\n', ..] => 1,
                [b'\\', b'*', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'(', b'*', inner @ ..] => 2 + comment_end(inner).unwrap_or(inner.len()),
                [b'"', ..] => break string_length(bytes),
                [first, ..] if is_word_byte(*first) => break bytes.iter().take_while(|&&it| is_word_byte(it)).count(),
                _ => break ravel_tla_syntax::symbol_length(rest).unwrap_or(rest.ceil_char_boundary(1)),
            });
        };
        let span = Span { start: self.at as u32, end: (self.at + length) as u32, ..self.span };
        let text = self.text[self.at..self.at + length].into();
        let token = Token { text, line: self.line, column: self.column, span, site: span, generated: false };
        self.advance(length);
        token
    }
}
